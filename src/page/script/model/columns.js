// Tells which column a thing is in when only its place under a row of headers says so, as in a calendar.

import { rectOf } from '../dom/geometry.js';
import { cut } from '../dom/strings.js';
import { cellsIn, sharesColumn } from './cells.js';
import { isHeaderRow } from './grids.js';
import { plainText } from './text.js';
import { closestView, isInModel, outermost, partsOf } from './view.js';

/** @import { View } from './view.js' */

/** @typedef {{text: string, rect: DOMRect}} ColumnHead */

const MAX_HEAD_CHARS = 40;

/**
 * @param {View[]} headerRows the parents of column headers
 * @param {View[]} boards views with children that are placed by coordinates
 */
export function nameColumns(headerRows, boards) {
  for (const row of headerRows.filter(isInModel)) {
    const block = closestView(row, at => at.parent !== null && at.parent.textLength > row.textLength);
    // Rows that follow in the same table line up by themselves.
    const table = closestView(row, at => at.tag === 'table');
    if (!block || !isHeaderRow(row) || (table && table.textLength > row.textLength)) continue;
    const siblings = partsOf(/** @type {View} */ (block.parent));
    const body = siblings[siblings.indexOf(block) + 1];
    if (body) placeUnder(cellsIn(row), body, table !== null);
  }
  for (const board of boards.filter(isInModel)) {
    if (board.arranges) placeUnder(leadingHeads(board), board, false);
    const block = closestView(board, at => at.parent !== null && partsOf(at.parent)[0] !== at);
    if (!block || board.depth - block.depth > 2) continue;
    const siblings = partsOf(/** @type {View} */ (block.parent));
    const heads = partsOf(siblings[siblings.indexOf(block) - 1] ?? block);
    if (heads.length >= 3 && heads.every(head => head.role === '' && head.controlCount === 0))
      placeUnder(heads, board, false);
  }
}

/**
 * In a CSS grid the headers are simply the first items: three or more, level and of one width.
 * @param {View} board
 */
function leadingHeads(board) {
  const parts = partsOf(board);
  const first = parts.length > 3 ? rectOf(parts[0].el) : undefined;
  const end = parts.findIndex(part => {
    const { top, width } = rectOf(part.el);
    return (
      !first ||
      part.control ||
      part.controlCount > 0 ||
      Math.abs(top - first.top) > 2 ||
      Math.abs(width - first.width) > 2
    );
  });
  return end >= 3 ? parts.slice(0, end) : [];
}

/**
 * @param {View[]} cells
 * @param {View} body
 * @param {boolean} isApart the headers are in a table of their own
 */
function placeUnder(cells, body, isApart) {
  const heads = cells
    .filter(cell => cell.textLength > 0)
    .map(cell => ({ text: plainText(cell), rect: rectOf(cell.el) }));
  const isRow = heads.every(
    (head, index) =>
      head.text.length <= MAX_HEAD_CHARS && (index === 0 || Math.abs(head.rect.top - heads[0].rect.top) < 4),
  );
  if (heads.length < 2 || !isRow) return;
  /** @type {(view: View) => boolean} */
  const isThing = view =>
    !view.structured &&
    !/row|cell/.test(view.role) &&
    view.tag !== 'td' &&
    (view.control ||
      (view.placed &&
        view.textLength > 0 &&
        view.controlCount === 0 &&
        !view.children.some(child => typeof child !== 'string' && child.placed)));
  for (const thing of outermost(body, isThing)) {
    const row = closestView(thing, at => at.role === 'row' || at === body);
    const inRow = row?.role === 'row';
    if (inRow ? !isApart : !closestView(thing, at => at.placed && at.depth > body.depth)) continue;
    const over = headsOver(heads, rectOf(thing.el));
    // In a row with a text in each cell, counting cells is safe enough.
    const isPlain =
      inRow &&
      over.length === 1 &&
      cellsIn(row).filter(cell => cell.textLength > 0).length >= heads.length - 1 &&
      heads.length > 3;
    if (over.length > 0 && !isPlain)
      thing.column = cut(over.length > 1 ? `${over[0].text} – ${over[over.length - 1].text}` : over[0].text, 100);
  }
}

/**
 * @param {ColumnHead[]} heads
 * @param {DOMRect} rect
 */
const headsOver = (heads, rect) =>
  heads.filter(head => rect.top >= head.rect.bottom - 2 && sharesColumn(head.rect, rect));
