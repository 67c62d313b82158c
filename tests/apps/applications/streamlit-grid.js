import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { streamlitApp } from '../support/streamlit.js';

/** @type {import('../support/application.js').Application} */
export default {
  ...streamlitApp('stock.py'),

  async task(agent, { url }) {
    await agent.open(url);
    await agent.watchFor(/Teapot/);
    await agent.call('snapshot', { boxes: true });
    await agent.moment('grid');

    // The picture shows a header and three rows, all equally high.
    const [, , width, height] = agent.box(/^canvas/);
    const cell = (/** @type {number} */ across, /** @type {number} */ row) => ({
      element: /^canvas/,
      at: [width * across, (height * (row + 0.5)) / 4],
    });
    await agent.act(
      { action: 'click', ...cell(0.8, 2) },
      { action: 'type', value: '125\n' },
      { action: 'click', ...cell(0.2, 3) },
      { action: 'type', value: 'Tea strainer\n' },
    );
    await agent.click('Save stock');
    await agent.waitFor('Stock saved');
  },

  variants: { strainer: 'caddy', 125: '77' },

  async check({ data }, told) {
    const stock = JSON.parse(await readFile(join(data, 'stock.json'), 'utf8'));
    assert.deepEqual(stock, { Item: ['Kettle', 'Teapot', told('Tea strainer')], Count: [12, Number(told('125')), 30] });
  },
};
