// Notes the targets that a release records on the case pages, for exported.test.js:
// node tests/web/script/exported.js tests/releases/N/targets.json

import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { CASE_PAGES, openTab } from './browser.js';
import { controlsIn, snapshotOf, targetsOf } from './readings.js';

/** Where each element is, as its index among its siblings at each level. Unlike an id, that does not depend on the script. */
export const placesOf = (tab, ids) =>
  tab.run((_, ids) => {
    const placeOf = node => {
      const parent = node instanceof ShadowRoot ? node.host : Reflect.get(Node.prototype, 'parentNode', node);
      return parent ? [...placeOf(parent), [...Reflect.get(Node.prototype, 'childNodes', parent)].indexOf(node)] : [];
    };
    return ids.map(id => placeOf(globalThis.tabyard.liveElement(id)).join(' '));
  }, ids);

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const tab = await openTab();
  const lines = [];
  for (const page of CASE_PAGES) {
    await tab.visit(page);
    const ids = controlsIn(await snapshotOf(tab));
    const [places, targets] = [await placesOf(tab, ids), await targetsOf(tab, ids)];
    for (const [at, exact] of targets.entries()) {
      const found = exact && (await tab.call('resolve', { query: { exact }, purpose: 'click' }));
      if (found?.ids[0] === ids[at]) lines.push(JSON.stringify([page, places[at], exact]));
    }
  }
  writeFileSync(process.argv[2], `[\n${lines.join(',\n')}\n]\n`);
  await tab.close();
}
