import assert from 'node:assert/strict';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const CELL = 'total = 0\nfor n in range(5):\n    total += n\nprint("sum", total * 111)';
// The shell works the figure out, so only its output has it.
const COMMAND = 'echo answer-$((6 * 7)) | tee answer.txt';

/** @type {import('../support/application.js').Application} */
export default {
  packages: { from: 'pypi', pinned: ['jupyterlab==4.7.0'] },

  async start({ installed, data, port, isChanged, serve }) {
    if (isChanged) await writeFile(join(data, 'adding.txt'), 'Python 3');
    const settings = join(data, '.jupyter/lab/user-settings/@jupyterlab/apputils-extension');
    await mkdir(settings, { recursive: true });
    await writeFile(
      join(settings, 'notification.jupyterlab-settings'),
      JSON.stringify({ fetchNews: 'false', checkForUpdates: false }),
    );
    const options = [
      '--no-browser',
      '--allow-root',
      '--ip=127.0.0.1',
      `--port=${port}`,
      '--IdentityProvider.token=',
      '--LabApp.extension_manager=readonly',
    ];
    await serve(join(installed, 'bin/jupyter-lab'), options, { env: { SHELL: '/bin/sh' }, ready: '/api' });
  },

  async task(agent, { url }) {
    await agent.open(`${url}/lab`);
    agent.expect('a page that is still loading is not given as settled', /^settled: false|"File"|\bbusy\b/m);
    await agent.waitFor('Python 3 (ipykernel)');
    await agent.click(/^button "Python 3/);
    await agent.waitFor('| Idle');
    await agent.type(/^textbox .*\bfocused/, CELL);
    await agent.click(/^button "Run this cell/);
    await agent.waitFor('sum 1110');
    await agent.moment('notebook');

    await agent.click(/^button "Save and create checkpoint/);
    await agent.waitFor('Rename file');
    await agent.type('File name', 'sums.ipynb');
    await agent.click('Rename and Save');
    await agent.watchFor(/tab "sums\.ipynb/);

    await agent.click(/^button "New Launcher"/);
    await agent.click('button "Terminal"');
    await agent.watchFor(/textbox "Terminal input"/);
    await agent.type(/^textbox "Terminal input"/, COMMAND, { press_enter: true });
    await agent.attempt(() => agent.watchFor(/answer-42/));
    await agent.moment('terminal');
  },

  variants: { sums: 'adding', total: 'amount' },

  async check({ data }, told) {
    const [cell] = JSON.parse(await readFile(join(data, told('sums.ipynb')), 'utf8')).cells;
    assert.equal(cell.source.join(''), told(CELL));
    assert.deepEqual(cell.outputs[0].text, ['sum 1110\n']);
    assert.equal(await readFile(join(data, 'answer.txt'), 'utf8'), 'answer-42\n');
  },
};
