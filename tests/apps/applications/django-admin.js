import assert from 'node:assert/strict';
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { run } from '../support/processes.js';

const USER = 'ada';
const PASSWORD = 'Oolong+42';
/** Has groups picked with Select2. Permissions keep their two lists. */
const URLS = `
from django.contrib.auth.models import User
users = admin.site.get_model_admin(User)
users.filter_horizontal, users.autocomplete_fields = ["user_permissions"], ["groups"]
`;
const SEED = `
for name in ["Buyers", "Editors", "Packers"]: Group.objects.create(name=name)
for name in ["ben", "cleo", "dan"]: User.objects.create(username=name)
`;
const MORE_USERS = ['cleon', 'dana', 'adan'];

/**
 * @param {import('../support/application.js').Site} site
 * @param {string[]} args
 */
export const manage = ({ installed, data }, ...args) =>
  run(join(installed, 'bin/python'), [join(data, 'manage.py'), ...args], {
    env: { DJANGO_SUPERUSER_PASSWORD: PASSWORD },
  });

/** @type {import('../support/application.js').Application} */
export default {
  packages: { from: 'pypi', pinned: ['django==5.2.20'] },
  login: `${USER} / ${PASSWORD} at /admin/`,

  async start(site) {
    const { installed, data, port, serve } = site;
    await run(join(installed, 'bin/django-admin'), ['startproject', 'shop', data]);
    await appendFile(join(data, 'shop/urls.py'), URLS);
    await manage(site, 'migrate');
    await manage(site, 'createsuperuser', '--noinput', '--username', USER, '--email', 'ada@shop.example');
    await manage(site, 'shell', '--command', SEED);
    if (site.isChanged)
      await manage(
        site,
        'shell',
        '--command',
        `for name in ${JSON.stringify(MORE_USERS)}: User.objects.create(username=name)`,
      );
    await serve(join(installed, 'bin/python'), ['manage.py', 'runserver', '--noreload', `127.0.0.1:${port}`], {
      ready: '/admin/login/',
    });
  },

  async task(agent, { url }) {
    await agent.open(`${url}/admin/`);
    await agent.type('Username', USER);
    await agent.type('Password', PASSWORD, { press_enter: true });
    await agent.click('link "Users"');
    await agent.act(
      { action: 'check', element: 'Select this object', within: 'dan' },
      { action: 'select', element: 'Action', value: 'Delete selected users' },
      { action: 'click', element: 'button "Go"' },
      { action: 'click', element: "Yes, I'm sure" },
    );
    await agent.moment('users');
    await agent.click('link "cleo"');
    await agent.act(
      { action: 'check', element: 'Staff status' },
      { action: 'select', element: /^combobox/, value: ['Buyers', 'Packers'] },
      {
        action: 'select',
        element: 'Available user permissions',
        value: ['Authentication and Authorization | user | Can view user'],
      },
      { action: 'click', element: 'Choose selected' },
      { action: 'fill', element: 'Date', within: 'Date joined', value: '2031-04-17' },
    );
    await agent.moment('user');
    await agent.click('button "Save"');
  },

  unsentFields: /^(Type into this box|Available user permissions|Chosen user permissions|$)/,

  variants: { '2031-04-17': '2029-11-03' },

  async check(site, told) {
    /** @type {{ fields: Record<string, any> }[]} */
    const users = JSON.parse(await manage(site, 'dumpdata', '--natural-foreign', 'auth.User'));
    assert.deepEqual(
      users.map(({ fields }) => fields.username),
      ['ada', 'ben', 'cleo', ...(site.isChanged ? MORE_USERS : [])],
    );
    const { is_staff, groups, user_permissions, date_joined } = users[2].fields;
    assert.deepEqual(
      [is_staff, groups, user_permissions],
      [true, [['Buyers'], ['Packers']], [['view_user', 'auth', 'user']]],
    );
    assert.equal(date_joined.slice(0, 10), told('2031-04-17'));
  },
};
