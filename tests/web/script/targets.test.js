// Which element a query means. Each page marks the right ones with `data-meant`.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { openTab } from './browser.js';

const tab = await openTab();
after(() => tab.close());

const TOO_LONG = `<div style="height: 9px; overflow: auto">${`<p>${'lorem ipsum '.repeat(1000)}`.repeat(345)}</div>`;
const rows = (first, second = first) => `<ul><li>Ann ${first}<li>Bob ${second}</ul>`;
const both = (selector, text) => ({ both: [{ selector }, { text }] });

const EXAMPLES = [
  ['Tables', '<button>Tablespaces</button><p>Timetables<p>all_tables<p><b>Tables</b>paces'],
  ['Tables', '<button>Tablespaces</button><button data-meant>All tables</button>'],
  ['ann@x.test', '<button>jo.ann@x.test</button>'],
  ['3', '<button>3.5</button><button>13</button>'],
  ['ספר', '<button>ספרייה</button>'],
  ['図書', '<button data-meant>図書館へ</button>'],
  ['Inbox', '<a href=/ data-meant>Inbox<span>12</span></a><a href=/x>Inbox settings</a>'],
  ['A very long na…', '<button data-meant>A very long name</button>'],
  ['resume', '<button>Résumé</button><button data-meant>Resume</button>'],
  ['Delete', rows('<a href=/delete data-meant onclick="">Delete</a>')],
  [
    'Delete',
    rows('<a href=/delete data-meant data-id=1>Delete</a>', '<a href=/delete data-meant data-id=2>Delete</a>'),
  ],
  ['Delete', rows('<a href=#sure data-meant>Delete</a>')],
  ['Help', rows('<a href=/help data-meant>Help</a>', '<a href=/help data-meant>Help</a>'), 1],
  ['trash', '<button class=trash data-meant></button><button class="trash all"></button>'],
  ['button "" hint="b-one"', '<button id=b-one data-meant></button><button id=b-two></button>'],
  [
    'Oregon > Portland',
    '<select><optgroup label=Maine><option>Portland<optgroup label=Oregon><option data-meant>Portland</select>',
  ],
  [both('#a', 'Save'), '<button id=a>Delete</button><button>Save</button>'],
  [both('#a', 'Save'), '<button id=a>Save all</button><button>Save</button>'],
  [both('form', 'Save'), '<form>Sure? <button>Save</button></form>'],
  [both('button', 'Save'), '<button>Delete</button><button data-meant>Save</button>'],
  [both('.row', 'Bob'), '<div class=row><b>Ann</b> 1</div><div class=row data-meant><b>Bob</b> 2</div>'],
  [{ exact: { element: 'button "Muller"' } }, '<button>Müller</button>'],
];

const resolve = query =>
  tab.run(
    async (call, query) => {
      const { ids, unsure } = await call('resolve', { query, purpose: 'click' });
      const isMeant = ids.map(id => globalThis.tabyard.liveElement(id).hasAttribute('data-meant'));
      return { isMeant, unsure, meant: document.querySelectorAll('[data-meant]').length };
    },
    typeof query === 'string' ? { text: query } : query,
  );

for (const [query, html, count] of EXAMPLES) {
  test(`${JSON.stringify(query)} in ${html}`, async () => {
    await tab.show(html);
    const { isMeant, meant } = await resolve(query);
    assert.deepEqual(isMeant, Array(count ?? meant).fill(true));
  });
}

for (const [typed, shown, isSame] of JSON.parse(
  readFileSync(new URL('../../cases/same-texts.json', import.meta.url)),
)) {
  test(`${typed} ${isSame ? 'is' : 'is not'} ${shown}, for a click and for a select`, async () => {
    await tab.show(`<button data-meant>${shown}</button>`);
    assert.deepEqual((await resolve(typed)).isMeant, isSame ? [true] : []);
    await tab.show(`<select><option>none<option value=v>${shown}</select>`);
    const [id] = (await tab.call('resolve', { query: { selector: 'select' }, purpose: 'field' })).ids;
    assert.equal((await tab.call('beginChoice', { id, values: [typed] })).state, isSame ? 'ready' : 'missing');
  });
}

test('a page that was not read whole gives a whole match, and no other', async () => {
  await tab.show(`<button data-meant>Delete all</button>${TOO_LONG}<button>Delete</button>`);
  assert.deepEqual(await resolve('Delete'), { isMeant: [], unsure: true, meant: 1 });
  assert.deepEqual(await resolve('delete all'), { isMeant: [true], unsure: false, meant: 1 });
});
