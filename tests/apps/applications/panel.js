import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fixture } from '../support/application.js';

/** @type {import('../support/application.js').Application} */
export default {
  packages: { from: 'pypi', pinned: ['panel==1.9.6', 'linkify-it-py==2.0.3'] },

  start: ({ installed, port, url, serve }) =>
    serve(
      join(installed, 'bin/panel'),
      [
        'serve',
        fixture('shipment.py'),
        '--address=127.0.0.1',
        `--port=${port}`,
        `--allow-websocket-origin=${new URL(url).host}`,
      ],
      { env: { BOKEH_RESOURCES: 'server' }, ready: '/shipment' },
    ),

  async task(agent, { url }) {
    await agent.open(`${url}/shipment`);
    await agent.watchFor(/Sender/);
    await agent.type('Sender', 'Ada');
    await agent.type('Port', 'Li');
    await agent.click(/^clickable "Lima"/);
    await agent.act(
      { action: 'select', element: 'Goods', value: ['Tea', 'Spoons'] },
      { action: 'fill', element: 'Crates', value: '137' },
      { action: 'fill', element: 'Weight', value: '2.5' },
      { action: 'click', element: 'Fast' },
      { action: 'check', element: 'Insured' },
      { action: 'click', element: /readonly/ },
      { action: 'fill', element: 'Year', value: '2031' },
      { action: 'select', element: 'Month', value: 'April' },
    );
    await agent.moment('form');
    await agent.act(
      { action: 'click', element: 'April 17, 2031' },
      { action: 'click', element: 'Ship' },
      { action: 'waitfor', text: 'Shipment saved' },
    );
  },

  variants: { Ada: 'Noor', 137: '58' },

  async check({ data }, told) {
    assert.deepEqual(JSON.parse(await readFile(join(data, 'shipment.json'), 'utf8')), {
      sender: told('Ada'),
      port: 'Lima',
      goods: ['Tea', 'Spoons'],
      crates: Number(told('137')),
      weight: 2.5,
      speed: 'Fast',
      insured: true,
      day: '2031-04-17',
    });
  },
};
