import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { api } from '../support/http.js';

const OLD_CODE = 'msg.payload = "not priced yet";\nreturn msg;';
const NEW_CODE = `const count = Number(msg.payload.count);
if (count > 10) {
  msg.payload = { total: count * 4 };
} else {
  msg.payload = { total: count * 5 };
}
return msg;`;

const FLOWS = [
  { id: 'shop', type: 'tab', label: 'Shop' },
  { id: 'in', z: 'shop', type: 'http in', url: '/price', method: 'get', x: 140, y: 100, wires: [['price']] },
  {
    id: 'price',
    z: 'shop',
    type: 'function',
    name: 'Price order',
    func: OLD_CODE,
    outputs: 1,
    x: 340,
    y: 100,
    wires: [['out']],
  },
  { id: 'out', z: 'shop', type: 'http response', x: 520, y: 100, wires: [] },
];
const MORE_NODE = { ...FLOWS[2], id: 'old', name: 'Price order (old)', y: 40, wires: [[]] };

const SETTINGS = {
  uiHost: '127.0.0.1',
  flowFile: 'flows.json',
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { palette: { allowInstall: false } },
  editorTheme: { tours: false, palette: { catalogues: [] } },
};

/** @type {import('../support/application.js').Application} */
export default {
  packages: { from: 'npm', pinned: ['node-red@4.1.18'] },

  async start({ installed, data, port, isChanged, serve }) {
    await writeFile(join(data, 'flows.json'), JSON.stringify(isChanged ? [...FLOWS, MORE_NODE] : FLOWS));
    await writeFile(join(data, 'settings.js'), `module.exports = ${JSON.stringify(SETTINGS)};`);
    const program = join(installed, 'node_modules/node-red/red.js');
    await serve(process.execPath, [program, '--userDir', data, '--port', String(port)], { ready: '/price' });
  },

  async task(agent, { url }) {
    await agent.open(url);
    await agent.waitFor('Price order');
    await agent.moment('flow');
    await agent.act({ action: 'click', element: 'Price order', count: 2 });
    await agent.watchFor(/textbox "Editor content/);
    agent.expect('the editor shows its code', /not priced yet/);
    agent.expect(
      'the fields that trap autofill are left out or marked',
      !/hint="red-ui-trap-user"$/m.test(agent.reply),
    );

    await agent.type(/^textbox "Editor content/, NEW_CODE);
    await agent.moment('editor');
    await agent.click('button "Done"');
    await agent.click('Deploy');
    await agent.watchFor(/Successfully deployed/);
  },

  variants: { '* 5': '* 6' },

  async check({ url }, told) {
    /** @type {{ id: string, func?: string }[]} */
    const flows = await api(`${url}/flows`);
    assert.equal(flows.find(node => node.id === 'price')?.func, told(NEW_CODE));
    assert.deepEqual(await api(`${url}/price?count=12`), { total: 48 });
  },
};
