// The rows of a table that one reply asks for.

import { idOf } from '../boot/ids.js';
import { matchesCss, selfAndAncestors } from '../dom/tree.js';
import { rowTextsOf } from '../model/cells.js';
import { shownFrameIds } from '../model/lookups.js';
import { modelOf } from '../model/page.js';
import { statedNumber } from '../model/view.js';
import { drawnPartOf } from './lists.js';

/** @import { Extent, RowRange } from '../calls.js' */
/** @import { Columns, RowTexts } from '../model/cells.js' */
/** @import { Table } from '../model/tables.js' */
/** @import { View } from '../model/view.js' */

const MAX_TABLES = 200;
const MAX_TABLES_CHARS = 8_000_000;

/**
 * It ends with the row that goes over `maxChars`, if any does.
 * @param {RowTexts[]} rows
 * @param {Columns} columns
 * @param {RowRange} range
 */
export function excerptOf(rows, columns, { offset, limit, maxChars }) {
  const order = columns.ordered();
  const kept = [];
  let chars = 0;
  for (let at = offset; at < rows.length && kept.length < (limit ?? Infinity) && chars <= maxChars; at++) {
    kept.push(order.map(column => rows[at].get(column) ?? ''));
    chars += rowChars(rows[at]);
  }
  return {
    columns: columns.names.size > 0 ? order.map(column => columns.names.get(column) ?? '') : [],
    rows: kept,
    known: rows.length,
    chars,
  };
}

/** @param {RowTexts} row */
export const rowChars = row => row.values().reduce((sum, text) => sum + text.length + 3, 0);

/**
 * Spacers and repeats of the header are no data. A row that a grid has numbered is, even when it is empty.
 * @param {RowTexts} texts
 * @param {View} row
 * @param {Columns} columns
 */
export function isDataRow(texts, row, { names }) {
  if (statedNumber(row, 'aria-rowindex') > 0) return true;
  const repeatsHead =
    names.size > 1 &&
    texts.size === names.size &&
    texts.entries().every(([column, text]) => text === names.get(column));
  return !repeatsHead && texts.values().some(Boolean);
}

/**
 * How many data rows a grid says that it has. ARIA counts the header rows too, though some grids do not.
 * @param {Table} table
 */
export function statedRowCount({ view, head, body }) {
  const count = statedNumber(view, 'aria-rowcount');
  const first = body.reduce((least, row) => Math.min(least, statedNumber(row, 'aria-rowindex') || Infinity), Infinity);
  return count > 0 ? count - Math.min(head.length, first - 1) : undefined;
}

/**
 * @param {RowRange} range
 * @param {Element} [scope]
 */
export function readTables(range, scope) {
  let page = modelOf(scope);

  // The id that a caller has may be that of a grid's pane, or of a cell.
  const around =
    scope &&
    page.tables.length === 0 &&
    selfAndAncestors(scope).find(at => matchesCss(at, 'table:not([role]),[role=table],[role=grid],[role=treegrid]'));
  if (around) page = modelOf(around);
  const { root, namer, incomplete, tables: found } = page;
  let room = MAX_TABLES_CHARS;
  const tables = found.slice(0, MAX_TABLES).map(table => {
    const [columns, views] = [table.namedColumns(namer), [...table.body, ...table.foot]];
    const rows = views
      .map(row => rowTextsOf(table.cellsOf(row), namer))
      .filter((texts, index) => isDataRow(texts, views[index], columns));
    const excerpt = excerptOf(rows, columns, { ...range, maxChars: Math.max(0, Math.min(range.maxChars, room)) });
    room -= excerpt.chars;
    const part = drawnPartOf(table);
    /** @type {Extent} */
    const extent = incomplete && table === found.at(-1) ? 'missing' : part;
    return {
      ...excerpt,
      id: idOf(table.view.el),
      name: table.name(namer),
      rowCount: Math.max(rows.length, (part === 'partial' && statedRowCount(table)) || 0),
      extent,
    };
  });
  return { tables, frames: shownFrameIds(root), incomplete: incomplete || found.length > MAX_TABLES };
}
