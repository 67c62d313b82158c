import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { psql, servePostgres } from '../support/postgres.js';
import { run } from '../support/processes.js';

const EXPIRY = '2027-06-30 14:45:00';
const SEED = `
create table orders (id integer primary key, item text, price numeric);
insert into orders values (1, 'Kettle', 42), (2, 'Teapot', 28.5), (3, 'Cup', 6);
`;
const MORE_DATA = `create table old_orders (like orders); insert into orders values (0, 'Teapot lid', 3)`;

/** @param {import('../support/application.js').Site} site */
const settings = ({ data, port }) => `
SERVER_MODE = False
UPGRADE_CHECK_ENABLED = False
MASTER_PASSWORD_REQUIRED = False
USE_OS_SECRET_STORAGE = False
DATA_DIR = "${data}/pgadmin"
DEFAULT_SERVER = "127.0.0.1"
DEFAULT_SERVER_PORT = ${port}
`;

/** @type {import('../support/application.js').Application} */
export default {
  packages: { from: 'pypi', pinned: ['pgadmin4==9.18'] },

  async start(site) {
    const { installed, data, serve } = site;
    const database = {
      Name: 'Shop',
      Group: 'Servers',
      Host: '127.0.0.1',
      Port: await servePostgres(site),
      MaintenanceDB: 'postgres',
      Username: 'ada',
      // Without a password file, pgAdmin asks for a password that Postgres does not need.
      ConnectionParameters: { passfile: join(data, 'pgpass') },
    };
    await psql(site, SEED);
    if (site.isChanged) await psql(site, MORE_DATA);
    await writeFile(join(data, 'pgpass'), '', { mode: 0o600 });
    await writeFile(join(data, 'config_local.py'), settings(site));
    await writeFile(join(data, 'servers.json'), JSON.stringify({ Servers: { 1: database } }));
    const env = { HOME: data, PYTHONPATH: data };
    await serve(join(installed, 'bin/pgadmin4'), [], { env, ready: '/misc/ping' });
    await run(join(installed, 'bin/pgadmin4-cli'), ['load-servers', 'servers.json'], { cwd: data, env });
  },

  async task(agent, { url }) {
    await agent.open(url);
    await agent.waitFor('Servers');
    await agent.act({ action: 'click', element: 'Servers', count: 2 });
    // The role comes first, while the tree fits its pane: its rows take no press just after a scroll.
    await agent.act(
      { action: 'click', element: 'Login/Group Roles', button: 'right' },
      { action: 'click', element: 'Create' },
      { action: 'click', element: 'Login/Group Role...' },
      { action: 'fill', element: 'Name', value: 'cleo' },
      { action: 'click', element: 'Definition' },
    );
    await agent.type('Account expires', EXPIRY);
    await agent.moment('role');
    await agent.act(
      { action: 'click', element: 'Privileges' },
      { action: 'check', element: 'Can login?' },
      { action: 'click', element: 'button "Save"' },
    );
    // An only child opens with its parent.
    await agent.act(...['Databases', 'Schemas', 'Tables'].map(element => ({ action: 'click', element, count: 2 })));
    await agent.act({ action: 'click', element: 'orders' }, { action: 'click', element: 'All Rows' });
    await agent.waitFor('Teapot');
    await agent.type(/^gridcell "Teapot"/, 'Samovar');
    await agent.moment('rows');
    await agent.click('Save Data Changes');
    await agent.watchFor(/Data saved successfully/);
  },

  reopening: [
    { action: 'click', element: 'Servers', count: 2, timeout_ms: 30_000 },
    { action: 'click', element: 'Login/Group Roles', button: 'right', timeout_ms: 30_000 },
    { action: 'click', element: 'menuitem "Create ❯"' },
    { action: 'click', element: 'Login/Group Role...' },
  ],
  variants: { Samovar: 'Strainer', cleo: 'dan', [EXPIRY]: '2029-11-03 21:07:30' },

  async check(site, told) {
    assert.equal(
      await psql(site, 'select item from orders order by id'),
      told(`${site.isChanged ? 'Teapot lid\n' : ''}Kettle\nSamovar\nCup`),
    );
    const roles = 'select rolname, rolcanlogin, rolvaliduntil::timestamp from pg_roles where rolvaliduntil is not null';
    assert.equal(await psql(site, roles), told(`cleo|t|${EXPIRY}`));
  },
};
