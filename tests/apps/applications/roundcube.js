import assert from 'node:assert/strict';
import { copyFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { inboxFlags, sentMail, serveMail } from '../support/mail.js';

const USER = 'ada@shop.example';
const PASSWORD = 'Oolong+42';
const BODY = 'We taste the new oolong at six.\n\nBring your own cup.';
const INBOX = [
  { from: 'Ben Okri <ben@shop.example>', subject: 'Lids are in', isRead: true },
  { from: 'Cleo Laine <cleo@shop.example>', subject: 'Price of kettles', isRead: false },
  { from: 'Dan Dare <dan@shop.example>', subject: 'Van is late', isRead: true },
];
const MORE_MAIL = { from: 'Dan Dare <dan@shop.example>', subject: 'Van is late again', isRead: true };

/**
 * @param {string} data
 * @param {{ imap: number, smtp: number }} ports
 */
const settings = (data, { imap, smtp }) => `<?php
$config = [
  'db_dsnw' => 'sqlite:///${data}/roundcube.db',
  'imap_host' => '127.0.0.1:${imap}',
  'smtp_host' => '127.0.0.1:${smtp}',
  'smtp_user' => '',
  'smtp_pass' => '',
  'create_default_folders' => true,
  'enable_spellcheck' => false,
  'log_driver' => 'stdout',
  'temp_dir' => '${data}',
  'plugins' => [],
];
`;

/** @type {import('../support/application.js').Application} */
export default {
  packages: { from: 'debian', pinned: ['roundcube-core', 'roundcube-sqlite3', 'dovecot-imapd'] },
  login: `${USER} / ${PASSWORD}`,

  async start(site) {
    const { data, port, serve } = site;
    await writeFile(
      join(data, 'config.inc.php'),
      settings(data, await serveMail(site, PASSWORD, site.isChanged ? [...INBOX, MORE_MAIL] : INBOX)),
    );
    for (const file of ['defaults.inc.php', 'mimetypes.php'])
      await copyFile(join('/etc/roundcube', file), join(data, file));
    await serve('php', ['-S', `127.0.0.1:${port}`, '-t', '/var/lib/roundcube/public_html'], {
      env: { ROUNDCUBE_CONFIG_DIR: data, PHP_CLI_SERVER_WORKERS: '3' },
    });
  },

  async task(agent, { url }) {
    await agent.open(url);
    await agent.type('Username', USER);
    await agent.type('Password', PASSWORD, { press_enter: true });
    await agent.moment('inbox');
    await agent.act({ action: 'click', element: 'unflagged', within: 'Van is late' });
    await agent.click('Compose');
    await agent.click('HTML');
    await agent.act(
      { action: 'fill', element: 'To', value: 'ben@shop.example, cleo@shop.example' },
      { action: 'fill', element: 'Subject', value: 'Tasting on Friday' },
      { action: 'fill', element: /^iframe "Rich Text Area/, value: BODY },
    );
    await agent.moment('draft');
    await agent.click('Send');
  },

  variants: { 'cleo@': 'dan@', Friday: 'Monday', oolong: 'sencha' },

  async check(site, told) {
    const mails = await sentMail(site);
    assert.deepEqual(
      mails.map(({ recipients, subject, text }) => [recipients, subject, text.trim()]),
      [[['ben@shop.example', told('cleo@shop.example')], told('Tasting on Friday'), told(BODY)]],
    );
    assert.deepEqual(await inboxFlags(site), {
      'Lids are in': 'S',
      'Price of kettles': '',
      'Van is late': 'FS',
      ...(site.isChanged && { [MORE_MAIL.subject]: 'S' }),
    });
  },
};
