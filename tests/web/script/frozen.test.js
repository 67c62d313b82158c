// What the script reads of each case page stays as it is in expected/. UPDATE_EXPECTED=1 writes those files anew.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { CASE_PAGES, openTab } from './browser.js';
import { readingsOf } from './readings.js';

const tab = await openTab();
after(() => tab.close());

for (const page of CASE_PAGES) {
  test(page, async () => {
    await tab.visit(page);
    const readings = await readingsOf(tab);
    const expected = new URL(`expected/${page.replace(/html$/, 'txt')}`, import.meta.url);
    if (process.env.UPDATE_EXPECTED) writeFileSync(expected, readings);
    assert.equal(readings, readFileSync(expected, 'utf8'));
  });
}
