// The script's modules use each other in one direction, as docs/architecture.md describes.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bundles, importsUnder } from './bundle.js';

/** What each folder may use beside itself and `dom/`. */
const MAY_USE = { dom: ['boot'], model: ['boot'], render: ['boot', 'model'], target: ['boot', 'model', 'resume'] };

test('a folder uses only those below it', async () => {
  const folderOf = path => path.split('/')[0];
  for (const [path, imports] of await importsUnder('main.js')) {
    const allowed = MAY_USE[folderOf(path)];
    const above = imports.filter(used => allowed && ![...allowed, 'dom', folderOf(path)].includes(folderOf(used)));
    assert.deepEqual(above, [], path);
  }
});

test('what runs before a page does stays small, so no watcher may use the walk', async () => {
  const { 'boot.js': boot, 'hook.js': hook } = await bundles();
  assert.ok(boot.length + hook.length < 60_000, `${boot.length} and ${hook.length} characters`);
});
