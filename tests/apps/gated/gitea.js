import { join } from 'node:path';
import gitea from '../applications/gitea.js';
import { dumpSqlite } from '../support/dump.js';
import { api } from '../support/http.js';
import { run } from '../support/processes.js';
import { sqlite } from '../support/sqlite.js';
import { until } from '../support/until.js';
import { uploadNote } from '../support/upload.js';

const [USER, , PASSWORD] = String(gitea.login).split(' ');
const ISSUE = '/ada/shop/issues/1';

/** @type {import('../support/gated.js').GatedPlan} */
export default {
  login: { path: '/user/login', user: 'Username or Email Address', password: 'Password' },

  async seed({ url, data }) {
    await sqlite(join(data, 'data/gitea.db'), 'update user set is_admin = 1');
    for (const title of ['Kettle leaks', 'Lid is loose']) {
      const body = { title, body: 'Seen on 14 of them.' };
      await api(`${url}/api/v1/repos/ada/shop/issues`, { basic: `${USER}:${PASSWORD}`, body });
    }
    // A queue counts the repository's languages some seconds after its last commit.
    await until('the languages to be counted', async () => {
      const tables = await dumpSqlite(join(data, 'data/gitea.db'));
      return tables.repo_indexer_status.some(status =>
        tables.language_stat.some(language => language.commit_id === status.commit_sha),
      );
    });
  },

  async dump({ data }) {
    // Commits are not in the database.
    const refs = await run('git', ['-C', join(data, 'data/gitea-repositories/ada/shop.git'), 'show-ref']);
    return { ...(await dumpSqlite(join(data, 'data/gitea.db'))), git: [{ repository: 'shop', refs }] };
  },

  writtenByLogin: [
    /^changed user\.(last_login_unix|updated_unix) to \d+ in \{"id":1,/,
    /^changed user\.language to "en-US" in \{"id":1,.*"language":"",/,
  ],
  writtenByGet: [/^changed issue_user\.is_read to 1 in \{"id":\d+,"uid":1,/],

  async read(agent, { url }) {
    await agent.call('navigate', { url: `${url}/-/admin/users` });
    agent.expect('an administrator sees the accounts', /ada@shop\.example/);
    await agent.call('navigate', { url: `${url}/ada/shop/issues` });
    await agent.type(/^(searchbox|textbox) "Search/, 'kettle', { press_enter: true });
    agent.expect('the search finds one issue', /Kettle leaks/.test(agent.reply) && !/Lid is/.test(agent.reply));
    await agent.click('link "Kettle leaks"');
    agent.expect('the issue can be read', /Seen on 14 of them/);
  },

  changes: [
    {
      name: 'a new organization, by a form',
      page: '/org/create',
      // Not by Enter, after which Gitea at times asks whether to leave the page, with or without the gate.
      make: async agent => {
        await agent.type('Organization Name', 'kettles');
        await agent.click('button "Create Organization"');
      },
      sends: /POST \/org\/create/,
      shows: /^org_name: kettles$/m,
    },
    {
      name: 'a new account, with a password',
      page: '/-/admin/users/new',
      make: agent =>
        agent.act(
          { action: 'fill', element: /^textbox "Username/, value: 'ben' },
          { action: 'fill', element: /^textbox "Email/, value: 'ben@shop.example' },
          { action: 'fill', element: /^textbox "Password/, value: PASSWORD },
          { action: 'click', element: 'button "Create User Account"' },
        ),
      sends: /POST \/-\/admin\/users\/new/,
      shows: /^user_name: ben$/m,
    },
    {
      name: 'a new issue, by a script',
      page: '/ada/shop/issues/new',
      make: async agent => {
        await agent.type('Title', 'Totals ignore tax');
        await agent.click('Create Issue');
      },
      sends: /POST \/ada\/shop\/issues\/new/,
    },
    {
      name: 'a title, edited in place',
      page: ISSUE,
      make: async agent => {
        await agent.click(/^button "Edit"/);
        await agent.type(/^textbox .*value="Kettle leaks"/, 'Kettle drips');
        await agent.click(/^button "Save"/);
      },
      sends: /POST \/ada\/shop\/issues\/1\/title/,
      shows: /^title: Kettle drips$/m,
      arrives: [
        /^changed issue\.name to "Kettle drips" in \{"id":1,/,
        /^changed issue\.updated_unix to \d+ in \{"id":1,/,
        /^added comment \{"id":1,.*"issue_id":1,.*"new_title":"Kettle drips"/,
        /^added sqlite_sequence \{"name":"comment","seq":1\}/,
      ],
    },
    {
      name: 'a comment',
      page: ISSUE,
      make: async agent => {
        await agent.type('Leave a comment', 'Ordered a new seal.');
        await agent.click('button "Comment"');
      },
      sends: /POST \/ada\/shop\/issues\/1\/comments/,
      shows: /^content: Ordered a new seal\.$/m,
    },
    {
      name: 'a label, from a list',
      page: ISSUE,
      make: agent => agent.act({ action: 'select', element: /^combobox .*"Labels"/, value: 'bug' }),
      sends: /POST \/ada\/shop\/issues\/labels/,
    },
    {
      name: 'a star',
      page: '/ada/shop',
      make: agent => agent.click('button "Star"'),
      sends: /POST \/ada\/shop\/action\/star/,
    },
    {
      name: 'an upload',
      page: ISSUE,
      make: agent => uploadNote(agent, /^button "Drop files/),
      sends: /POST \/ada\/shop\/issues\/attachments/,
    },
    {
      name: 'a commit from the editor',
      page: '/ada/shop/_edit/main/total.py',
      make: async agent => {
        await agent.watchFor(/textbox "Editor content/);
        await agent.type(/^textbox "Editor content/, 'TAX = 20');
        await agent.click('button "Commit Changes"');
      },
      sends: /POST \/ada\/shop\/_edit/,
    },
    {
      name: 'closing issues in bulk',
      page: '/ada/shop/issues',
      make: async agent => {
        await agent.click(/^checkbox/);
        await agent.click('button "Close"');
      },
      sends: /POST \/ada\/shop\/issues\/status/,
    },
    {
      name: 'deleting an issue',
      page: ISSUE,
      make: async agent => {
        await agent.click('button "Delete"');
        await agent.click(/^button "(Confirm|Yes)/);
      },
      sends: /POST \/ada\/shop\/issues\/1\/delete/,
      shows: /issues\/1\/delete/,
    },
    {
      name: 'deleting a label, by a link',
      page: '/ada/shop/labels',
      make: async agent => {
        await agent.click(/^(link|clickable|button) "Delete"/);
        await agent.click(/^button "(Confirm|Yes)/);
      },
      sends: /POST \/ada\/shop\/labels\/delete/,
    },
  ],
};
