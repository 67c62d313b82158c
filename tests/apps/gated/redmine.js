import { join } from 'node:path';
import redmine from '../applications/redmine.js';
import { dumpSqlite } from '../support/dump.js';
import { uploadNote } from '../support/upload.js';

const [, , PASSWORD] = String(redmine.login).split(' ');
const LIST = '/projects/shop/issues';
// Redmine keeps the list's last filter in the session.
const UNFILTERED_LIST = `${LIST}?set_filter=1`;

/** @param {import('../support/agent.js').Agent} agent */
async function openMenuOfAll(agent) {
  await agent.click('Check all/Uncheck all');
  await agent.click(/^link "Actions"/);
}

/** @type {import('../support/gated.js').GatedPlan} */
export default {
  login: { path: '/login', user: 'Login', password: 'Password' },
  dump: ({ data }) => dumpSqlite(join(data, 'redmine.db')),

  writtenByLogin: [
    /^changed users\.last_login_on to "[^"]+" in \{"id":1,/,
    /^added tokens \{"id":\d+,"user_id":1,"action":"session",/,
    // SQLite's counter of ids. The rows that take them are compared.
    /^(added|changed) sqlite_sequence\b.*"name":"tokens"/,
  ],
  writtenByGet: [
    /^changed tokens\.updated_on to "[^"]+" in \{"id":\d+,"user_id":1,"action":"session",/,
    // The first page with a link to a feed makes its key.
    /^added tokens \{"id":2,"user_id":1,"action":"feeds",/,
    // "My page" stores the default preferences, and a project's page adds only itself to them.
    /^added user_preferences \{"id":1,"user_id":1,.*:my_page_settings: \{\}\\n","hide_mail":1,"time_zone":""\}$/,
    /^changed user_preferences\.others to "(.*):recently_used_project_ids: '1'\\n" in \{"id":1,"user_id":1,"others":"\1",/,
  ],

  async read(agent, { url }) {
    await agent.call('navigate', { url: `${url}/users` });
    agent.expect('an administrator sees the accounts', /ben@shop\.example/);
    await agent.type('textbox "Search:"', 'kettle', { press_enter: true });
    agent.expect('the search finds one issue', /Results \(1\)/);
    await agent.click(/^link "Bug #1/);
    agent.expect('the issue can be read', /### Kettle leaks/);
    await agent.call('navigate', { url: url + LIST });
    await agent.act({ action: 'select', element: /^combobox .*op\[status_id\]/, value: 'closed' });
    await agent.click('link "Apply"');
    agent.expect('the list can be filtered', /No data to display/);
  },

  changes: [
    {
      name: 'a new issue, by a form',
      page: `${LIST}/new`,
      make: agent => agent.type('Subject', 'Sell tea cosies', { press_enter: true }),
      sends: /POST \/projects\/shop\/issues/,
      shows: /^issue\[subject\]: Sell tea cosies$/m,
    },
    {
      name: 'a new account, with a password',
      page: '/users/new',
      make: agent =>
        agent.act(
          { action: 'fill', element: /^textbox "Login/, value: 'cleo' },
          { action: 'fill', element: /^textbox "First name/, value: 'Cleo' },
          { action: 'fill', element: /^textbox "Last name/, value: 'Laine' },
          { action: 'fill', element: /^textbox "Email/, value: 'cleo@shop.example' },
          { action: 'fill', element: /^textbox "Password/, value: PASSWORD },
          { action: 'fill', element: /^textbox "Confirmation/, value: PASSWORD },
          { action: 'click', element: /^button "Create"/ },
        ),
      sends: /POST \/users/,
      shows: /^user\[login\]: cleo$/m,
    },
    {
      name: 'a note, by a form',
      page: '/issues/1/edit',
      make: async agent => {
        await agent.type('issue[notes]', 'Ordered a new seal & a lid.');
        await agent.click('Submit');
      },
      sends: /POST \/issues\/1/,
      shows: /^issue\[notes\]: Ordered a new seal & a lid\.$/m,
      arrives: [
        /^added journals \{"id":1,"journalized_id":1,.*"notes":"Ordered a new seal & a lid\."/,
        /^changed issues\.lock_version to 2 in \{"id":1,/,
        /^changed issues\.updated_on to "[^"]+" in \{"id":1,/,
        // The form also sends its empty description and its unchecked "Paid", which had no value.
        /^changed issues\.description to "" in \{"id":1,.*"description":null,/,
        /^changed custom_values\.value to "0" in .*"customized_id":1,"custom_field_id":1,"value":null\}/,
        /^added journal_details \{"id":1,"journal_id":1,"property":"cf","prop_key":"1","old_value":null,"value":"0"\}/,
        // Whoever adds a note watches the issue.
        /^added watchers \{"id":1,"watchable_type":"Issue","watchable_id":1,"user_id":1\}/,
        /^changed sqlite_sequence\.seq to 1 in \{"name":"watchers",/,
      ],
    },
    {
      name: 'watching, by a data-remote link',
      page: '/issues/2',
      make: agent => agent.click(/^link "Watch"/),
      sends: /POST \/watchers\/watch/,
      shows: /object_id=2/,
    },
    {
      name: 'locking an account, by a data-method link',
      page: '/users',
      make: agent => agent.click(/^link "Lock"/),
      sends: /POST \/users\/\d+/,
    },
    {
      name: 'deleting an issue, by a data-method link',
      page: '/issues/3',
      make: async agent => {
        await agent.click(/^clickable "Actions"/);
        await agent.click(/^link "Delete/);
        await agent.call('dialog', { accept: true });
      },
      sends: /POST \/issues\/3/,
      shows: /^_method: delete$/m,
    },
    {
      name: 'a priority, from the context menu',
      page: UNFILTERED_LIST,
      make: async agent => {
        await agent.act({ action: 'click', element: /^link "Actions"/ });
        await agent.act({ action: 'hover', element: agent.ids(/^link "Priority"/).at(-1) });
        await agent.click('link "Urgent"');
      },
      sends: /POST \/issues\/(bulk_update|\d+)/,
    },
    {
      name: 'deleting in bulk, from the context menu',
      page: UNFILTERED_LIST,
      make: async agent => {
        await openMenuOfAll(agent);
        await agent.click(/^link "Delete/);
        await agent.call('dialog', { accept: true });
      },
      sends: /POST \/issues/,
    },
    {
      name: 'editing in bulk',
      page: '/issues/bulk_edit?ids[]=1&ids[]=2',
      make: agent =>
        agent.act({ action: 'select', element: 'Priority', value: 'High' }, { action: 'click', element: 'Submit' }),
      sends: /POST \/issues\/bulk_update/,
    },
    {
      name: 'an upload',
      page: '/issues/1/edit',
      make: agent => uploadNote(agent, /type=file/),
      sends: /POST \/uploads\.js/,
    },
    {
      name: 'a setting',
      page: '/settings',
      make: agent => agent.type('Application title', 'Tea shop', { press_enter: true }),
      sends: /POST \/settings\/edit/,
    },
  ],
};
