import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

const CELL = 'prices = [1, 2, 39]\nif prices:\n    total = sum(prices)';

/** @type {import('../support/application.js').Application} */
export default {
  packages: { from: 'pypi', pinned: ['marimo==0.26.1'] },

  start: ({ installed, port, serve }) =>
    serve(join(installed, 'bin/marimo'), ['new', '--headless', '--no-token', '--host=127.0.0.1', `--port=${port}`], {
      env: { MARIMO_SKIP_UPDATE_CHECK: '1' },
      ready: '/health',
    }),

  async task(agent, { url }) {
    await agent.open(url);
    await agent.watchFor(/Start coding/);
    agent.expect('the empty cell has no value', agent.ids(/^textbox.*value=/).length === 0);
    await agent.type(/^textbox/, CELL);
    await agent.act({ action: 'keypress', key: 'Control+Enter' }, { action: 'click', element: 'button "Python"' });
    await agent.type(agent.ids(/^textbox/)[1], 'f"Total: {total}"');
    await agent.act({ action: 'keypress', key: 'Control+Enter' });
    await agent.waitFor('Total: 42');
    await agent.moment('notebook');
    await agent.click(/save-button/);
    await agent.type('filename', 'totals.py', { press_enter: true });
  },

  variants: { prices: 'costs', 'totals.py': 'sums.py' },

  async check({ data }, told) {
    // The file has each cell as the body of a function.
    const notebook = await readFile(join(data, told('totals.py')), 'utf8');
    for (const cell of [CELL, 'f"Total: {total}"'])
      assert.ok(notebook.includes(told(cell).replace(/^/gm, '    ')), notebook);
  },
};
