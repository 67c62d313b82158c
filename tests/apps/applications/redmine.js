import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fixture } from '../support/application.js';
import { api } from '../support/http.js';
import { run } from '../support/processes.js';

const USER = 'ada';
const PASSWORD = 'Oolong+42';
const DESCRIPTION = 'Two kinds:\n\n* wool\n* felt';
const basic = `${USER}:${PASSWORD}`;
const DEBIAN = '/usr/share/redmine';
// Not its `instances` or `config/database.yml`, which lead to the machine's own Redmine.
const PROGRAM = ['Gemfile', 'Rakefile', 'config.ru', 'app', 'bin', 'config', 'db', 'lib', 'public'];

/** @type {import('../support/application.js').Application} */
export default {
  packages: { from: 'debian', pinned: ['redmine', 'redmine-sqlite', 'ruby-webrick'] },
  login: `${USER} / ${PASSWORD}`,

  async start({ data, port, isChanged, serve }) {
    await run('sh', ['-c', `tar -C ${DEBIAN} -ch --exclude=database.yml ${PROGRAM.join(' ')} | tar -x`], { cwd: data });
    const instance = join(data, 'instances/default');
    for (const folder of ['config', 'files', 'log', 'tmp']) await mkdir(join(instance, folder), { recursive: true });
    const database = { adapter: 'sqlite3', database: join(data, 'redmine.db'), timeout: 30_000 };
    await writeFile(join(instance, 'config/database.yml'), JSON.stringify({ production: database }));
    await writeFile(join(instance, 'config/secret_key.txt'), randomBytes(32).toString('hex'));
    // The Gemfile asks for SQLite itself only if it may read the machine's own settings.
    await writeFile(
      join(data, 'Gemfile.local'),
      "gem 'webrick'\ngem 'sqlite3' if dependencies.none? { |gem| gem.name == 'sqlite3' }\n",
    );

    const env = {
      HOME: data,
      RAILS_ENV: 'production',
      RAILS_SERVE_STATIC_FILES: '1',
      PASSWORD,
      CHANGED: isChanged ? '1' : '',
    };
    await run('ruby', ['bin/rails', 'runner', fixture('redmine_seed.rb')], { cwd: data, env });
    await serve('ruby', ['bin/rails', 'server', '-u', 'webrick', '-b', '127.0.0.1', '-p', String(port)], { env });
  },

  async task(agent, { url }) {
    await agent.open(`${url}/login`);
    await agent.type('Login', USER);
    await agent.type('Password', PASSWORD, { press_enter: true });
    await agent.call('navigate', { url: `${url}/projects/shop/issues` });
    await agent.click('New issue');
    await agent.act(
      { action: 'fill', element: 'Subject', value: 'Sell tea cosies' },
      // The server draws the form again for another tracker.
      { action: 'select', element: 'Tracker', value: 'Feature' },
      { action: 'fill', element: 'Description', value: DESCRIPTION },
      { action: 'select', element: 'Assignee', value: 'Ben Okri' },
      { action: 'fill', element: 'Due date', value: '2099-04-17' },
      { action: 'fill', element: 'Estimated time', value: '1.5' },
      { action: 'check', element: 'Paid' },
    );
    await agent.moment('form');
    await agent.click('button "Create"');
    // The same link is above and below the issue.
    await agent.click(/^link "Edit"/);
    await agent.act(
      { action: 'select', element: 'Status', value: 'In Progress' },
      { action: 'fill', element: 'issue[notes]', value: 'The wool is ordered.' },
      { action: 'click', element: 'Submit' },
    );
    await agent.moment('issue');
  },

  variants: { cosies: 'towels', wool: 'linen', '2099-04-17': '2098-11-03' },

  async check({ url, isChanged }, told) {
    const { issue } = await api(`${url}/issues/${isChanged ? 5 : 4}.json?include=journals`, { basic });
    assert.deepEqual(
      [issue.tracker.name, issue.subject, issue.description.replaceAll('\r', ''), issue.assigned_to.name],
      ['Feature', told('Sell tea cosies'), told(DESCRIPTION), 'Ben Okri'],
    );
    assert.deepEqual(
      [issue.due_date, issue.estimated_hours, issue.custom_fields[0].value],
      [told('2099-04-17'), 1.5, '1'],
    );
    assert.deepEqual(
      [issue.status.name, issue.journals.length, issue.journals[0].notes],
      ['In Progress', 1, told('The wool is ordered.')],
    );
  },
};
