// Table rows, list bullets and heading marks, for the snapshot and for Markdown.

import { attribute } from '../dom/tree.js';
import { CELL_ROLES } from '../model/roles.js';
import { closestView } from '../model/view.js';

/** @import { View } from '../model/view.js' */

const MAX_DATA_CELL_CHARS = 1500;
const MAX_SPAN = 30;

export class TableGrid {
  constructor() {
    /** @type {Map<View|null, number[]>} for each row group, how many more rows each column is taken for */
    this.spans = new Map();
  }

  /**
   * Call it once for each row, in order.
   * @param {View} row
   * @returns {(View|null)[]|null} null for a layout row; null cells are covered by a neighbour's span
   */
  cellsOf(row) {
    if (row.structured) return null;
    /** @type {View[]} */
    const cells = [];
    if (!collectCells(row, cells)) return null;
    const isLayout = closestView(row, at => at.tag === 'table' || /^(table|grid|treegrid)$/.test(at.role))?.role === '';
    if (isLayout && !cells.some(cell => cell.annotated && CELL_ROLES.has(attribute(cell.el, 'role') ?? '')))
      return null;
    if (cells.some(cell => cell.multiline && cell.textLength > MAX_DATA_CELL_CHARS)) return null;
    const taken = this.spans.get(row.parent) ?? [];
    this.spans.set(row.parent, taken);
    /** @type {(View|null)[]} */
    const columns = [];
    for (const [index, cell] of cells.entries()) {
      while (taken[columns.length] > 0) columns.push(null);
      const rows = spanOf(cell, 'rowspan');
      const width = index === cells.length - 1 && rows === 1 ? 1 : Math.min(spanOf(cell, 'colspan'), MAX_SPAN);
      for (let offset = 0; offset < width; offset++) {
        taken[columns.length] = rows;
        columns.push(offset === 0 ? cell : null);
      }
    }
    taken.forEach((rows, column) => (taken[column] = rows - 1));
    return columns.length > 1 ? columns : null;
  }
}

/**
 * @param {View} holder
 * @param {View[]} cells
 * @returns {boolean} false when there is text outside any cell
 */
function collectCells(holder, cells) {
  return holder.children.every(child => {
    if (typeof child === 'string') return child.trim() === '';
    const isCell = CELL_ROLES.has(child.role) || child.control || child.tag === 'td' || child.tag === 'th';
    return isCell ? cells.push(child) > 0 : collectCells(child, cells);
  });
}

/**
 * @param {View} cell
 * @param {string} name
 */
function spanOf(cell, name) {
  const span = attribute(cell.el, name);
  return span === null ? 1 : Math.max(parseInt(span, 10) || 1, 1);
}

/**
 * The mark before a list item: a dash, or its number.
 * @param {View} item
 * @param {Map<View, number>} counters the last number given in each list
 */
export function bulletOf(item, counters) {
  const list = item.parent;
  if (!list || !(list.el instanceof HTMLOListElement)) return '- ';
  const last = counters.get(list);
  const stated = parseInt(attribute(item.el, 'value') ?? '', 10);
  const counted = last === undefined ? firstNumber(list.el) : last + (list.el.reversed ? -1 : 1);
  const number = Number.isNaN(stated) ? counted : stated;
  counters.set(list, number);
  return `${number}. `;
}

/** @param {HTMLOListElement} list */
function firstNumber(list) {
  return list.reversed && !list.hasAttribute('start') ? list.childElementCount : list.start;
}

/** @param {View} heading */
export function headingMark({ el, tag, annotated }) {
  const level = (annotated && parseInt(attribute(el, 'aria-level') ?? '', 10)) || Number(tag[1]) || 2;
  return `${'#'.repeat(Math.min(Math.max(level, 1), 6))} `;
}
