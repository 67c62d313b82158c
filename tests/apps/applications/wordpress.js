import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { fixture } from '../support/application.js';
import { run } from '../support/processes.js';

/** @typedef {import('../support/application.js').Site} Site */

const USER = 'ada';
const PASSWORD = 'Oolong+42';
const PARAGRAPHS = ['We taste the new oolong at six.', 'Bring your own cup.'];

/** @param {Site} site */
const settings = ({ data, url }) => `<?php
define('DB_HOST', 'localhost:${data}/mariadb.sock');
define('DB_NAME', 'club');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', '${url}');
define('WP_SITEURL', '${url}');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
`;

/**
 * @param {Site} site
 * @param {string} statement
 */
export const sql = async ({ data }, statement) =>
  (
    await run('mariadb', [
      '--no-defaults',
      `--socket=${data}/mariadb.sock`,
      '--user=root',
      '--default-character-set=utf8mb4',
      '--raw',
      '-BNe',
      statement,
    ])
  ).trim();

/** @param {Site} site */
async function serveDatabase(site) {
  const { data, serve } = site;
  const options = ['--no-defaults', `--datadir=${data}/mariadb`, `--user=${userInfo().username}`];
  await run('mariadb-install-db', [
    ...options,
    '--auth-root-authentication-method=normal',
    '--skip-test-db',
    '--skip-name-resolve',
  ]);
  await serve('/usr/sbin/mariadbd', [...options, '--skip-networking', `--socket=${data}/mariadb.sock`], {
    ready: () => sql(site, 'select 1'),
  });
  await sql(site, 'create database club');
}

/** @type {import('../support/application.js').Application} */
export default {
  packages: {
    from: 'debian',
    pinned: [
      'wordpress',
      'wordpress-theme-twentytwentythree',
      'mariadb-server-core',
      'mariadb-client-core',
      'php-cli',
      'php-mysql',
      'php-gd',
    ],
  },
  login: `${USER} / ${PASSWORD} at /wp-admin/`,

  async start(site) {
    const { data, port, serve } = site;
    const copy = join(data, 'wordpress');
    await run('cp', ['-rL', '/usr/share/wordpress', copy]);
    await writeFile(join(copy, 'wp-config.php'), settings(site));
    await serveDatabase(site);
    await run('php', [fixture('wordpress_seed.php')], {
      cwd: copy,
      env: { PASSWORD, CHANGED: site.isChanged ? '1' : '' },
    });
    await serve('php', ['-d', 'opcache.enable_cli=1', '-S', `127.0.0.1:${port}`, '-t', copy], {
      env: { PHP_CLI_SERVER_WORKERS: '3' },
      ready: '/wp-login.php',
    });
  },

  async task(agent, { url }) {
    await agent.open(`${url}/wp-admin/edit.php`);
    await agent.type('Username or Email Address', USER);
    await agent.type('Password', PASSWORD, { press_enter: true });
    await agent.act(
      { action: 'click', element: 'Quick Edit', within: 'Old prices' },
      { action: 'fill', element: 'textbox "Title"', value: 'Winter prices' },
      { action: 'check', element: 'checkbox "Events"' },
      { action: 'click', element: 'button "Update"' },
    );
    await agent.moment('posts');
    await agent.call('navigate', { url: `${url}/wp-admin/post-new.php` });
    await agent.click('Close dialog');
    await agent.act(
      { action: 'fill', element: 'Add title', value: 'Tasting on Friday' },
      { action: 'click', element: 'Add default block' },
      { action: 'fill', element: 'Empty block', value: PARAGRAPHS.join('\n\n') },
    );
    await agent.moment('editor');
    await agent.click('button "Publish"');
    // The panel that asks first has a button of the same name.
    await agent.click(/^button "Publish" focused/);
  },

  variants: { Winter: 'Summer', Friday: 'Monday', oolong: 'sencha' },

  async check(site, told) {
    const content = await sql(
      site,
      `select post_content from club.wp_posts where post_status = 'publish' and post_title = '${told('Tasting on Friday')}'`,
    );
    assert.equal(
      content,
      PARAGRAPHS.map(text => `<!-- wp:paragraph -->\n<p>${told(text)}</p>\n<!-- /wp:paragraph -->`).join('\n\n'),
    );
    const events = await sql(
      site,
      `select post_name, post_title from club.wp_posts
       join club.wp_term_relationships on object_id = ID
       join club.wp_term_taxonomy using (term_taxonomy_id)
       join club.wp_terms using (term_id) where name = 'Events'`,
    );
    assert.equal(events, `old-prices\t${told('Winter prices')}`);
  },
};
