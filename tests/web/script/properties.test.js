// What holds on every page: the readers agree with each other, and targets agree with the readers.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { CASE_PAGES, openTab } from './browser.js';
import { randomRecords, randomTable, seeded } from './random-pages.js';
import { controlsIn, markdownOf, snapshotOf, tablesOf, targetsOf } from './readings.js';

const RANDOM_PAGES = Number(process.env.RANDOM_PAGES ?? 60);
const MAX_NAMES = 30;

const tab = await openTab();
after(() => tab.close());

/** Links that only lead to one address are one control. */
const isAmong = (id, ids) =>
  tab.run(
    (_, [id, ids]) => {
      const [own, ...others] = [id, ...ids].map(globalThis.tabyard.liveElement);
      return others.some(
        other => other === own || (own.href && own.href === other.href && !own.hasAttribute('onclick')),
      );
    },
    [id, ids],
  );

async function describedControlsResolve() {
  const ids = controlsIn(await snapshotOf(tab));
  for (const [at, exact] of (await targetsOf(tab, ids)).entries()) {
    assert.ok(exact, `el_${ids[at]} has no description`);
    const found = await tab.call('resolve', { query: { exact }, purpose: 'click' });
    assert.ok(
      found.ids.length === 1 && (await isAmong(ids[at], found.ids)),
      `el_${ids[at]} as ${JSON.stringify(exact)} gives ${found.ids}`,
    );
  }
}

const wordsOf = piece =>
  piece.token ? piece.token.pieces.map(wordsOf).join(' ') : (piece.text ?? piece.quoted ?? piece.escaped?.[1] ?? '');

/** For each reader, the rows that it gives, as lists of cells. */
async function rowsByReader() {
  const barred = text =>
    text
      .split('\n')
      .map(line => line.trim().replace(/^- /, ''))
      .filter(line => line.startsWith('|'))
      .map(line =>
        line
          .replace(/\]\([^)]*\)/g, '')
          .replace(/"(?:[^"\\]|\\.)*"/g, name => name.replaceAll('|', ''))
          .split(/(?<!\\)\|/)
          .slice(1, -1),
      );
  const { lines, heads } = await tab.call('readLines');
  const cellsOf = ({ pieces }) =>
    pieces
      .map(piece => (piece === 'bar' ? '\n' : wordsOf(piece)))
      .join(' ')
      .split('\n')
      .slice(1, -1);
  const tables = await tablesOf(tab);
  return {
    snapshot: barred(await snapshotOf(tab)),
    markdown: barred(await markdownOf(tab)),
    find: [...lines.map(cellsOf), ...heads],
    tables: tables.flatMap(({ columns, rows }) => [columns, ...rows]),
  };
}

/** The first column in which each word stands, where that is the same in all its rows. */
function columnsOfWords(rows) {
  const columns = new Map();
  for (const row of rows) {
    const cells = row.map(cell => cell.replace(/\[el_\d+!?\] \w+| \w+=\S+/g, '').match(/[\p{L}\d]{2,}/gu) ?? []);
    for (const word of cells.flat()) {
      const column = cells.findIndex(words => words.includes(word));
      columns.set(word, (columns.get(word) ?? column) === column ? column : NaN);
    }
  }
  return columns;
}

async function readersAgreeOnColumns() {
  const { tables, ...others } = await rowsByReader();
  for (const [reader, rows] of Object.entries(others)) {
    const own = columnsOfWords(rows);
    for (const [word, column] of columnsOfWords(tables)) {
      if (column >= 0 && own.get(word) >= 0) assert.equal(own.get(word), column, `${word} in ${reader}`);
    }
  }
}

/** A name as a search still finds it: in capitals, and without accents, curly quotes or long dashes. */
const asTyped = name =>
  name
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[–—]/g, '-')
    .replace(/[a-z]/g, letter => letter.toUpperCase());

async function foundControlsResolve() {
  const controls = new Set(controlsIn(await snapshotOf(tab)));
  const tokens = (await tab.call('readLines')).lines.flatMap(line => line.pieces.flatMap(piece => piece.token ?? []));
  const named = tokens
    .map(({ id, pieces }) => ({ id, typed: asTyped(pieces[1]?.quoted ?? '') }))
    .filter(it => it.typed.trim());
  for (const { id, typed } of named.filter(it => controls.has(it.id)).slice(0, MAX_NAMES)) {
    const { ids } = await tab.call('resolve', { query: { text: typed }, purpose: 'click' });
    // Of several with one name, the enabled or the innermost is taken, or the text is ambiguous.
    const twins = named.filter(other => other.typed === typed).map(other => other.id);
    assert.ok(twins.length > 1 ? ids.length > 0 : await isAmong(id, ids), `"${typed}" gives [${ids}] and not el_${id}`);
  }
}

for (const page of CASE_PAGES) {
  test(page, async () => {
    await tab.visit(page);
    await describedControlsResolve();
    await readersAgreeOnColumns();
    await foundControlsResolve();
  });
}

for (let seed = 1; seed <= RANDOM_PAGES; seed++) {
  test(`random records ${seed}`, async () => {
    await tab.show(randomRecords(seeded(seed * 7919)));
    await describedControlsResolve();
    await foundControlsResolve();
  });

  test(`random table ${seed}`, async () => {
    const html = randomTable(seeded(seed * 7919));
    await tab.show(html);
    for (const [reader, rows] of Object.entries(await rowsByReader())) {
      const columns = columnsOfWords(rows);
      for (const [, word, column] of html.matchAll(/>((?:r\dc|h)(\d))/g)) {
        // A row with nothing but its first cell is written as plain text.
        if (columns.has(word) || column !== '0')
          assert.equal(columns.get(word), Number(column), `${word} in ${reader} of ${html}`);
      }
    }
  });
}
