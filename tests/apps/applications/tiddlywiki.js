import assert from 'node:assert/strict';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { api } from '../support/http.js';
import { run } from '../support/processes.js';
import { until } from '../support/until.js';

const TEXT = '* Oolong\n* Sencha';

/** @param {string} url */
const saved = url => api(`${url}/recipes/default/tiddlers/Tea list`);

/** @type {import('../support/application.js').Application} */
export default {
  packages: { from: 'npm', pinned: ['tiddlywiki@5.4.1'] },

  async start({ installed, data, port, isChanged, serve }) {
    const program = join(installed, 'node_modules/tiddlywiki/tiddlywiki.js');
    await run(process.execPath, [program, data, '--init', 'server']);
    if (isChanged) {
      await mkdir(join(data, 'tiddlers'), { recursive: true });
      await writeFile(join(data, 'tiddlers/Cups.tid'), 'title: Cups\ntags: [[pantry shelf]]\nshop: Harbour\n\nSix.');
    }
    await serve(process.execPath, [program, data, '--listen', 'host=127.0.0.1', `port=${port}`], { ready: '/status' });
  },

  async task(agent, { url }) {
    await agent.open(url);
    await agent.click('new tiddler');
    await agent.type(/value="New Tiddler"/, 'Tea list');
    await agent.type('tag name', 'shopping', { press_enter: true });
    await agent.type('Type the text', TEXT);
    await agent.click('content type list');
    await agent.moment('editor');
    await agent.act(
      { action: 'click', element: 'Plain text' },
      { action: 'fill', element: 'field name', value: 'shop' },
      { action: 'fill', element: 'field value', value: 'Harbour' },
      { action: 'click', element: 'add', within: 'Add a new field' },
      { action: 'click', element: 'Confirm changes' },
    );
    await until('the wiki to save', () => saved(url).catch(() => false));
  },

  reopening: [{ action: 'click', element: `link "Draft of 'New Tiddler'"` }],
  variants: { Sencha: 'Assam', shopping: 'pantry', Harbour: 'Market' },

  async check({ url }, told) {
    const { text, tags, type, fields } = await saved(url);
    assert.deepEqual(
      { text, tags, type, fields },
      { text: told(TEXT), tags: told('shopping'), type: 'text/plain', fields: { shop: told('Harbour') } },
    );
  },
};
