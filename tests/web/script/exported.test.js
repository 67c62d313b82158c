// The targets that a release recorded still find their elements, so the scripts that its users exported still run.

import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { after, test } from 'node:test';
import { openTab } from './browser.js';
import { placesOf } from './exported.js';

const RELEASES = new URL('../../releases/', import.meta.url);

const tab = await openTab();
after(() => tab.close());

for (const release of readdirSync(RELEASES).filter(name => existsSync(new URL(`${name}/targets.json`, RELEASES)))) {
  const recorded = JSON.parse(readFileSync(new URL(`${release}/targets.json`, RELEASES), 'utf8'));
  for (const page of new Set(recorded.map(([page]) => page))) {
    test(`release ${release} on ${page}`, async () => {
      await tab.visit(page);
      for (const [, place, exact] of recorded.filter(entry => entry[0] === page)) {
        const { ids } = await tab.call('resolve', { query: { exact }, purpose: 'click' });
        assert.deepEqual(await placesOf(tab, ids), [place], JSON.stringify(exact));
      }
    });
  }
}
