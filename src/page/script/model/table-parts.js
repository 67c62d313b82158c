// Tells a table's header rows, totals and caption from its data.

import { attribute } from '../dom/tree.js';
import { cellSpan, cellsIn } from './cells.js';
import { closestView, outermost, statedNumber } from './view.js';

/** @import { View } from './view.js' */

/** @param {View} table */
export const captionOf = table =>
  outermost(table, view => view.tag === 'caption' || view.role === 'caption' || view.role === 'row').find(
    view => view.role !== 'row',
  );

/** @type {(row: View, group: 'thead' | 'tfoot') => boolean} */
export const isIn = (row, group) => row.parent?.tag === group;

/**
 * A grid may count its few pinned totals from 1 again, as it does its header rows.
 * @param {View[]} head
 * @param {View[]} rest
 * @returns {Set<View | null>}
 */
export function groupsNumberedApart(head, rest) {
  const isFirst = (/** @type {View} */ row) => statedNumber(row, 'aria-rowindex') === 1;
  const groups = new Set(head.some(isFirst) ? rest.filter(isFirst).map(row => row.parent) : []);
  return rest.filter(row => groups.has(row.parent)).length < rest.length / 2 ? groups : new Set();
}

/** @param {View[]} rows */
export function widthOf(rows) {
  return Math.max(
    0,
    ...rows.slice(0, 20).map(row => cellsIn(row).reduce((width, cell) => width + cellSpan(cell, 'colspan'), 0)),
  );
}

/** @param {View[]} rows */
export function headOf(rows) {
  const declared = rows.filter(row => isIn(row, 'thead'));
  if (declared.length > 0) return declared;
  const first = rows.findIndex(row => !namesColumns(row));
  const head = first < 0 ? rows : rows.slice(0, first);
  // A header of one cell under the column names opens the first section.
  if (head.length > 1 && cellsIn(head[head.length - 1]).length === 1 && cellsIn(head[0]).length > 1) head.pop();
  // A grid's row of filters shares the box of its headers.
  const groupOf = (/** @type {View} */ row) => closestView(row, at => at.role === 'rowgroup');
  const group = head.length > 0 && groupOf(head[0]);
  const inGroup = group ? rows.filter(row => groupOf(row) === group) : [];
  return inGroup.length === head.length + 1 && inGroup.length < rows.length ? inGroup : head;
}

/** @param {View} row */
function namesColumns(row) {
  const cells = cellsIn(row);
  const heads = cells.filter(cell => cell.role === 'columnheader' && !/^row/i.test(attribute(cell.el, 'scope') ?? ''));
  // One `th` before a field or an empty cell is a row's label.
  const isLabel = heads.length === 1 && cells.length > 1 && heads[0] === cells[0] && heads[0].tag === 'th';
  return heads.length > 0 && !isLabel && cells.every(cell => heads.includes(cell) || cell.textLength === 0);
}
