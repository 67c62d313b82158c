import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { api } from '../support/http.js';
import { run } from '../support/processes.js';

const USER = 'ada';
const PASSWORD = 'Oolong+42';
const basic = `${USER}:${PASSWORD}`;
const OLD_CODE = 'def total(prices):\n    return 0\n';
const NEW_CODE =
  'def total(prices):\n    result = 0\n    for price in prices:\n        result += price\n    return result\n';

/** @param {import('../support/application.js').Site} site */
const settings = ({ data, port, url }) => `
RUN_USER = ${userInfo().username}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = ${data}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
`;

/** @type {import('../support/application.js').Application} */
export default {
  packages: { from: 'conda-forge', pinned: ['gitea=1.25.5'] },
  login: `${USER} / ${PASSWORD}`,

  async start(site) {
    const gitea = join(site.installed, 'bin/gitea');
    const config = join(site.data, 'app.ini');
    const env = { HOME: site.data, GITEA_WORK_DIR: site.data };
    await writeFile(config, settings(site));
    await site.serve(gitea, ['web', '--config', config], { env, ready: '/api/healthz' });
    const account = [
      '--username',
      USER,
      '--password',
      PASSWORD,
      '--email',
      'ada@shop.example',
      '--must-change-password=false',
    ];
    await run(gitea, ['admin', 'user', 'create', '--config', config, ...account], { env });

    await api(`${site.url}/api/v1/user/repos`, {
      basic,
      body: { name: 'shop', auto_init: true, issue_labels: 'Default' },
    });
    await api(`${site.url}/api/v1/repos/${USER}/shop/contents/total.py`, { basic, body: { content: btoa(OLD_CODE) } });
    if (!site.isChanged) return;
    await api(`${site.url}/api/v1/user/repos`, { basic, body: { name: 'shop-old', auto_init: true } });
    const shop = `${site.url}/api/v1/repos/${USER}/shop`;
    await api(`${shop}/contents/subtotal.py`, { basic, body: { content: btoa(OLD_CODE) } });
    await api(`${shop}/labels`, { basic, body: { name: 'bug report', color: '#aa0000' } });
  },

  async task(agent, { url }) {
    await agent.open(`${url}/user/login`);
    await agent.type('Username or Email Address', USER);
    await agent.type('Password', PASSWORD, { press_enter: true });
    await agent.moment('dashboard');

    await agent.click(/"Create…"/);
    await agent.click('New Organization');
    await agent.type('Organization Name', 'kettles');
    await agent.click('Create Organization');
    await agent.click(/"Profile and Settings…"/);
    await agent.click('menuitem "Profile"');
    await agent.click('link "shop"');

    await agent.click(/^link "total\.py"/);
    await agent.click('Edit File');
    await agent.watchFor(/textbox "Editor content/);
    agent.expect('the editor shows its code', /def total\(prices\)/);
    await agent.moment('editor');
    await agent.type(/^textbox "Editor content/, NEW_CODE);
    await agent.click('button "Commit Changes"');

    // The first link of this name lists the issues of all repositories.
    await agent.click(agent.ids(/^link "Issues"/)[1]);
    await agent.click('New Issue');
    await agent.type('Title', 'Totals ignore tax');
    await agent.act({ action: 'select', element: /^combobox .*"Labels"/, value: 'bug' });
    // Gitea can leave aria-expanded set on a closed list, so the list itself is looked for.
    agent.expect('the list of labels is closed again', !/Clear labels|\] listbox/.test(agent.reply));
    await agent.click('Create Issue');
    await agent.watchFor(/Totals ignore tax #1/);
    await agent.act({ action: 'select', element: /^combobox .*"Labels"/, value: ['question', 'wontfix'] });
    await agent.watchFor(/"wontfix" labels/);
    await agent.moment('issue');

    // The "…" menu has no name. It is the last control before the comment's text.
    await agent.click(/\[(el_\d+)\][^[]*No description provided/.exec(agent.reply)?.[1] ?? '…');
    agent.expect('the "…" menu of a comment opens by its id', /Quote Reply/);
  },

  variants: { kettles: 'saucers', result: 'amount', 'ignore tax': 'lack freight' },

  async check({ url }, told) {
    const repository = `${url}/api/v1/repos/${USER}/shop`;
    assert.equal((await api(`${url}/api/v1/orgs/${told('kettles')}`)).name, told('kettles'));
    assert.equal(atob((await api(`${repository}/contents/total.py`)).content), told(NEW_CODE));
    /** @type {{ title: string, labels: { name: string }[] }} */
    const issue = await api(`${repository}/issues/1`);
    assert.deepEqual(
      [issue.title, issue.labels.map(label => label.name)],
      [told('Totals ignore tax'), ['question', 'wontfix']],
    );
  },
};
