import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { copyFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fixture } from '../support/application.js';
import { run } from '../support/processes.js';
import { sqlite } from '../support/sqlite.js';

const USER = 'ada';
const PASSWORD = 'Oolong+42';

/** @param {string} data */
const settings = data => `
SECRET_KEY = "only for a test on this machine"
SQLALCHEMY_DATABASE_URI = "sqlite:///${data}/superset.db?check_same_thread=false"
PREVENT_UNSAFE_DB_CONNECTIONS = False
RATELIMIT_ENABLED = False
`;

/**
 * Superset's migrations take minutes, so the empty database that they make is kept with the packages.
 * @param {import('../support/application.js').Site} site
 * @param {Record<string, string>} env
 */
async function makeDatabase({ installed, data }, env) {
  const [kept, database] = [join(installed, 'empty.db'), join(data, 'superset.db')];
  if (existsSync(kept)) return copyFile(kept, database);
  const account = [
    '--username',
    USER,
    '--password',
    PASSWORD,
    '--firstname',
    'Ada',
    '--lastname',
    'Byron',
    '--email',
    'ada@shop.example',
  ];
  for (const command of [['db', 'upgrade'], ['fab', 'create-admin', ...account], ['init']]) {
    await run(join(installed, 'bin/superset'), command, { cwd: data, env });
  }
  await sqlite(database, `vacuum into '${kept}.part'`);
  await rename(`${kept}.part`, kept);
}

/** @type {import('../support/application.js').Application} */
export default {
  packages: {
    from: 'pypi',
    pinned: [
      'apache-superset==6.1.0',
      'rich',
      'cachetools',
      'flask-caching==2.3.1',
      'flask==2.3.3',
      'flask-appbuilder==5.0.2',
      'flask-limiter<4',
    ],
  },
  login: `${USER} / ${PASSWORD}`,

  async start(site) {
    const { installed, data, port, serve } = site;
    const env = { HOME: data, SUPERSET_CONFIG_PATH: join(data, 'superset_config.py') };
    await writeFile(env.SUPERSET_CONFIG_PATH, settings(data));
    await makeDatabase(site, env);
    await run(join(installed, 'bin/python'), [fixture('superset_seed.py'), ...(site.isChanged ? ['old_orders'] : [])], {
      cwd: data,
      env,
    });
    await serve(join(installed, 'bin/superset'), ['run', '--host=127.0.0.1', `--port=${port}`, '--with-threads'], {
      env,
      ready: '/health',
    });
  },

  async task(agent, { url }) {
    // Superset's tracking pixel cannot be turned off.
    await agent.open(`${url}/login/?next=/chart/add`, { allowed_domains: ['127.0.0.1'] });
    await agent.waitFor('Username');
    await agent.type('Username', USER);
    await agent.type('Password', PASSWORD, { press_enter: true });
    await agent.waitFor('Choose a dataset');
    await agent.act(
      { action: 'select', element: 'Dataset', value: 'orders' },
      // In the last row, the tile is hidden by the details that its press opens.
      { action: 'fill', element: 'Search all charts', value: 'Table' },
      { action: 'click', element: 'Table Table' },
      { action: 'click', element: 'Create new chart' },
    );
    await agent.waitFor('Row limit');
    await agent.act(
      { action: 'click', element: 'Drop columns here or click' },
      { action: 'select', element: 'Columns and metrics', value: 'string type icon city' },
      { action: 'click', element: 'button "Save"' },
    );
    await agent.type('Row limit', '100');
    await agent.type('Chart title', 'Orders by city');
    await agent.click('Create chart');
    await agent.waitFor('Porto');
    await agent.moment('chart');
    await agent.click('button "Save"');
    await agent.click('button "Save"');
    await agent.watchFor(/has been saved/);
  },

  variants: { 'Orders by city': 'Where we sell', 100: '250' },

  async check({ data }, told) {
    const charts = await sqlite(
      join(data, 'superset.db'),
      `select slice_name, viz_type, table_name, json_extract(slices.params, '$.groupby'), json_extract(slices.params, '$.row_limit')
       from slices join tables on tables.id = datasource_id`,
    );
    assert.deepEqual(charts, [[told('Orders by city'), 'table', 'orders', '["city"]', Number(told('100'))]]);
  },
};
