import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { SCRIPT_FOLDER, bundles } from './bundle.js';

for (const [name, text] of Object.entries(await bundles())) {
  test(`${name} is made from today's modules`, () => {
    const isFresh = readFileSync(`${SCRIPT_FOLDER}bundles/${name}`, 'utf8') === text;
    assert.ok(isFresh, 'it is stale: run npm --prefix tests/web run bundle');
  });
}
