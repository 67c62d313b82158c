// Grids and lists as a person sees them: whole rows, and how many of them are drawn.

import { extentOf, rectOf } from '../dom/geometry.js';
import { cellsIn } from './cells.js';
import { addToCounts, closestView, isInModel, outermost, partsOf, removeView, statedNumber } from './view.js';

/** @import { View } from './view.js' */

const LEAST_VIRTUAL_ROWS = 4;

/** @param {View} row */
export function isHeaderRow(row) {
  const cells = cellsIn(row);
  return (
    cells.some(cell => cell.role === 'columnheader') &&
    cells.every(cell => cell.role === 'columnheader' || cell.textLength === 0)
  );
}

/** @param {View} grid one with a role or a row count of its own */
export function arrangeGrid(grid) {
  const rows = joinPinned(outermost(grid, view => view.role === 'row'));
  const count = statedNumber(grid, 'aria-rowcount');
  const body = rows.filter(row => !isHeaderRow(row));
  if (Number.isNaN(count) || (count >= 0 && count <= rows.length) || body.length === 0) return;
  const headers = rows.length - body.length;
  const indexes = body.map(row => statedNumber(row, 'aria-rowindex')).filter(Number.isFinite);
  // ARIA counts the header rows, and a person does not. Some grids do not either.
  const offset = Math.min(headers, ...indexes.map(index => index - 1));
  const range = indexes.length > 0 ? longestRun(indexes.map(index => index - offset)) : `1-${body.length}`;
  grid.rows = `${range}/${count < 0 ? '?' : count - offset}`;
}

/**
 * A grid may keep its focused row, far from the others.
 * @param {number[]} indexes
 */
function longestRun(indexes) {
  const sorted = [...new Set(indexes)].sort((a, b) => a - b);
  let [start, best] = [0, [0, 0]];
  sorted.forEach((index, at) => {
    if (at > 0 && index !== sorted[at - 1] + 1) start = at;
    if (at - start > best[1] - best[0]) best = [start, at];
  });
  return `${sorted[best[0]]}-${sorted[best[1]]}`;
}

/**
 * Frozen columns can be a table of their own, flush with the one that scrolls.
 * @param {View[]} tables
 */
export function joinFrozenTables(tables) {
  for (const [index, table] of tables.entries()) {
    const before = tables[index - 1];
    if (!before || Math.abs(before.depth - table.depth) > 3 || closestView(table, at => at === before)) continue;
    const [a, b] = [rectOf(before.el), rectOf(table.el)];
    if (Math.abs(a.top - b.top) > 1 || Math.abs(a.height - b.height) > 2 || b.left > a.right + 4 || a.left >= b.right)
      continue;
    const [left, right] = [before, table].map(part => outermost(part, view => view.role === 'row'));
    const isFrozen =
      left.every(row => cellsIn(row).length === 1) ||
      closestView(table, at => at.scrolls) !== closestView(before, at => at.scrolls);
    if (isFrozen && left.length > 1 && left.length === right.length)
      left.forEach((row, at) => joinRows([row, right[at]], right[at]));
  }
}

/**
 * @param {View[]} pieces from left to right
 * @param {View} host the one that gets the cells of all
 */
function joinRows(pieces, host) {
  const children = pieces.flatMap(row => row.children);
  for (const row of pieces.filter(piece => piece !== host)) {
    removeView(row);
    addToCounts({ ...row, control: false, parent: host }, 1);
  }
  for (const child of children) if (typeof child !== 'string') child.parent = host;
  host.children = children;
}

/**
 * Pinned columns are rows of their own in another box, level with the rest of their row.
 * @param {View[]} rows
 * @returns {View[]} those that are left
 */
function joinPinned(rows) {
  if (rows.every(row => row.parent === rows[0].parent)) return rows;
  /** @type {Map<string, {row: View, left: number, top: number}[]>} */
  const levels = new Map();
  for (const row of rows) {
    const { top, left, height } = rectOf(row.el);
    const index = statedNumber(row, 'aria-rowindex');
    // A row of totals can have the number of a row that is far from it.
    const isNumbered = Number.isFinite(index) && Math.abs((levels.get(`#${index}`)?.[0].top ?? top) - top) <= height;
    const key = isNumbered ? `#${index}` : height > 0 ? `${Math.round(top)} ${Math.round(height)}` : `?${levels.size}`;
    levels.set(key, [...(levels.get(key) ?? []), { row, left, top }]);
  }
  return Array.from(levels.values()).flatMap(level => {
    const pieces = level.map(piece => piece.row);
    if (new Set(pieces.map(row => row.parent)).size < Math.max(pieces.length, 2)) return pieces;
    const host = pieces.reduce((most, row) => (cellsIn(row).length > cellsIn(most).length ? row : most));
    // The scrolling part may have slid to the left of the pinned one, so stated columns come first.
    const columnOf = (/** @type {View} */ row) => statedNumber(cellsIn(row)[0] ?? row, 'aria-colindex');
    level.sort((a, b) => columnOf(a.row) - columnOf(b.row) || a.left - b.left);
    joinRows(
      level.map(piece => piece.row),
      host,
    );
    return [host];
  });
}

/** @param {View[]} items those with `aria-setsize` */
export function countSets(items) {
  const owners = Map.groupBy(
    items.filter(isInModel),
    item =>
      item.parent &&
      (closestView(item.parent, at => /^(list|listbox|tree|feed|menu|group|grid|treegrid)$/.test(at.role)) ??
        item.parent),
  );
  for (const [owner, members] of owners) {
    // The levels of a flat tree are sets of their own.
    const top = members.filter(member => !(statedNumber(member, 'aria-level') > 1));
    const size = top.length > 0 ? statedNumber(top[0], 'aria-setsize') : NaN;
    const indexes = top.map(member => statedNumber(member, 'aria-posinset')).filter(Number.isFinite);
    if (owner && indexes.length > 0 && (size < 0 || size > top.length))
      owner.rows ||= `${longestRun(indexes)}/${size < 0 ? '?' : size}`;
  }
}

/**
 * Without a stated count, a list is partly drawn when its rows fill only a little of the height kept for them.
 * @param {View} pane a box that scrolls, or one whose children are placed by coordinates
 */
export function estimateRows(pane) {
  if (!isInModel(pane) || pane.textLength === 0 || closestView(pane, at => at.rows !== '')) return;
  let rows = partsOf(pane);
  while (rows.length > 0 && rows.length < LEAST_VIRTUAL_ROWS) {
    const largest = rows.reduce((most, part) => (part.textLength > most.textLength ? part : most));
    if (largest.rows || largest.scrolls || largest.control || largest.textLength < pane.textLength * 0.7) return;
    rows = partsOf(largest);
  }
  if (rows.length === 0 || rows.some(row => row.tag !== rows[0].tag)) return;
  const [first, last, frame] = [rows[0], rows[rows.length - 1], pane].map(view => rectOf(view.el));
  const height = pane.scrolls ? extentOf(pane.el, 'scrollHeight') : frame.height;
  const span = last.bottom - first.top;
  const pitch = span / rows.length;
  const window = pane.scrolls ? frame.height : innerHeight;
  // Drawn rows fill the window. A few lines at the top of a tall box do not.
  if (pitch < first.height / 2 || span < window * 0.8 || height - span < Math.max(window, 5 * pitch)) return;
  const start = Math.round((first.top - frame.top + extentOf(pane.el, 'scrollTop')) / pitch) + 1;
  const owner = closestView(pane, at => at.scrolls || /^(grid|treegrid|listbox|tree)$/.test(at.role));
  (owner && owner.textLength <= pane.textLength * 1.5 ? owner : pane).rows =
    `${start}-${start + rows.length - 1}/~${Math.round(height / pitch)}`;
}
