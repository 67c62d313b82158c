import assert from 'node:assert/strict';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { until } from '../support/until.js';

const CODE =
  'def total(prices):\n    result = 0\n    for price in prices:\n        result += price\n    return result\n\nprint(total([1, 41]))\n';

/** @type {import('../support/application.js').Application} */
export default {
  packages: { from: 'conda-forge', pinned: ['code-server=4.114.0'] },

  async start({ installed, data, port, isChanged, serve }) {
    await mkdir(join(data, 'shop'));
    await writeFile(join(data, 'shop/total.py'), 'def total(prices):\n    return 0\n');
    if (isChanged) await writeFile(join(data, 'shop/subtotal.py'), 'def total(prices):\n    return 1\n');
    const quiet = [
      '--disable-telemetry',
      '--disable-update-check',
      '--disable-workspace-trust',
      '--disable-getting-started-override',
    ];
    await serve(
      join(installed, 'bin/code-server'),
      ['--auth=none', `--bind-addr=127.0.0.1:${port}`, ...quiet, 'shop'],
      { env: { PATH: `${join(installed, 'bin')}:${process.env.PATH}`, EXTENSIONS_GALLERY: '{}' }, ready: '/healthz' },
    );
  },

  async task(agent, { url, data }) {
    await agent.open(url);
    await agent.waitFor('total.py');
    await agent.click('treeitem "total.py"');
    await agent.watchFor(/value="def total/);
    await agent.type(/^textbox .*value="def total/, CODE);
    await agent.act(
      { action: 'keypress', key: 'Control+s' },
      { action: 'click', element: 'Application Menu' },
      { action: 'click', element: 'menuitem "Terminal"' },
      { action: 'click', element: 'New Terminal Ctrl' },
    );
    await agent.watchFor(/textbox "Terminal 1.*value=".*shop/);
    await agent.type(/^textbox "Terminal 1/, 'python3 total.py | tee out.txt', { press_enter: true });
    await agent.watchFor(/treeitem "out.txt"[^]*\\n42\\n/);
    await agent.moment('terminal');
    await agent.act(
      { action: 'click', element: 'treeitem "out.txt"', button: 'right' },
      { action: 'click', element: 'Rename' },
      { action: 'fill', element: 'Type file name', value: 'answer.txt' },
      { action: 'keypress', key: 'Enter' },
    );
    await until('the new name', () => readFile(join(data, 'shop/answer.txt')).catch(() => false));
  },

  reopening: [{ action: 'click', element: 'treeitem "total.py"', timeout_ms: 30_000 }],
  variants: { result: 'amount' },

  async check({ data }, told) {
    assert.equal(await readFile(join(data, 'shop/total.py'), 'utf8'), told(CODE));
    assert.equal(await readFile(join(data, 'shop/answer.txt'), 'utf8'), '42\n');
  },
};
