import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fixture } from '../support/application.js';

const RULE = 'def ok(n):\n    return n > 1\n';

/** @type {import('../support/application.js').Application} */
export default {
  packages: { from: 'pypi', pinned: ['gradio==6.34.0'] },

  start: ({ installed, port, serve }) =>
    serve(join(installed, 'bin/python'), [fixture('order.py')], {
      env: {
        GRADIO_SERVER_NAME: '127.0.0.1',
        GRADIO_SERVER_PORT: String(port),
        GRADIO_ANALYTICS_ENABLED: 'False',
        HF_HUB_OFFLINE: '1',
      },
    }),

  async task(agent, { url }) {
    await agent.open(url);
    await agent.watchFor(/Save order/);
    await agent.act(
      { action: 'fill', element: 'Customer', value: 'Zoë' },
      { action: 'select', element: 'Size', value: 'Large' },
      { action: 'select', element: 'Extras', value: ['Lid', 'Cosy'] },
      { action: 'fill', element: /^slider/, value: '17' },
      { action: 'click', element: 'More options' },
      { action: 'check', element: 'Wrapped' },
    );
    await agent.moment('order');
    await agent.click('Stock');
    await agent.watchFor(/Teapot[^]*textbox "Code input/);
    await agent.type(/^gridcell "9"/, '12');
    await agent.type('Code input', RULE);
    await agent.moment('stock');
    await agent.click('Save order');
    await agent.waitFor('Order saved');
  },

  variants: { Zoë: 'Noor', 12: '31', 'n > 1': 'n < 5' },

  async check({ data }, told) {
    const stock = [
      ['Kettle', 4],
      ['Teapot', told('12')],
    ];
    const order = {
      customer: told('Zoë'),
      size: 'Large',
      extras: ['Lid', 'Cosy'],
      count: 17,
      gift: 'Wrapped',
      stock,
      script: told(RULE),
    };
    assert.deepEqual(JSON.parse(await readFile(join(data, 'order.json'), 'utf8')), order);
  },
};
