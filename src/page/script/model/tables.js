// Finds the tables that hold data, and tells their header rows from the others.

import { cut, normalize } from '../dom/strings.js';
import { attribute } from '../dom/tree.js';
import { cellSpan, dataCellsOf, statedNumber } from './cells.js';
import { outermost } from './grids.js';
import { closestView, drawnText } from './view.js';

/** @import { Namer } from './names.js' */
/** @import { View } from './view.js' */

/**
 * @typedef {object} Table
 * @property {View} view
 * @property {View|undefined} title its caption, a header row of one cell, or the heading before it
 * @property {View[]} head
 * @property {View[]} body
 * @property {View[]} foot
 */

const MAX_PLAIN_CELL_CHARS = 1500;
const MAX_TABLE_NAME_CHARS = 200;

/** @param {View} view */
const isTableView = view => view.role === 'table' || view.role === 'grid' || view.role === 'treegrid';

/**
 * @param {View} root
 * @returns {Table[]} in reading order, outer ones first
 */
export function tablesIn(root) {
  /** @type {Table[]} */
  const tables = [];
  /** @type {View|undefined} */
  let heading;
  /** @param {View} view */
  const visit = view => {
    if (view.role === 'heading') heading = view;
    if (!isTableView(view)) return view.children.forEach(child => typeof child !== 'string' && visit(child));
    const rows = outermost(view, inner => inner.role === 'row');
    if (rows.length > 0 && !isForLayout(view, rows)) addTable(tables, divide(view, rows, heading));
    rows.forEach(visit);
  };
  visit(root);
  return tables;
}

/**
 * @param {Table} table
 * @param {Namer} namer
 */
export function tableName({ view, title }, namer) {
  return cut(
    namer.referencedName(view) || namer.ownName(view) || (title ? normalize(drawnText(title)) : ''),
    MAX_TABLE_NAME_CHARS,
  );
}

/**
 * @param {View} table
 * @param {View[]} rows
 */
function isForLayout(table, rows) {
  if (attribute(table.el, 'role') !== null || captionOf(table)) return false;
  const cells = rows.map(dataCellsOf);
  if (
    cells.some(row => row.some(cell => cell.role !== 'cell' && cell.textLength > 0)) ||
    rows.some(row => isIn(row, 'thead'))
  )
    return false;
  const isPageLike = (/** @type {View} */ cell) =>
    cell.structured || (cell.multiline && cell.textLength > MAX_PLAIN_CELL_CHARS);
  return cells.every(row => row.length < 2) || cells.some(row => row.some(isPageLike));
}

/** @param {View} table */
const captionOf = table =>
  outermost(table, view => view.tag === 'caption' || view.role === 'caption' || view.role === 'row').find(
    view => view.role !== 'row',
  );

/** @type {(row: View, group: 'thead' | 'tfoot') => boolean} */
const isIn = (row, group) => row.parent?.tag === group;

/**
 * @param {View} view
 * @param {View[]} rows
 * @param {View|undefined} heading
 * @returns {Table}
 */
function divide(view, rows, heading) {
  const head = headOf(rows);
  const inHead = new Set(head);
  const rest = rows.filter(row => !inHead.has(row));
  const width = widthOf(head.length > 1 ? head : rows);
  const banner = head.find(
    row => width > 1 && dataCellsOf(row).length === 1 && cellSpan(dataCellsOf(row)[0], 'colspan') >= width,
  );
  const apart = groupsNumberedApart(head, rest);
  const isFoot = (/** @type {View} */ row) => isIn(row, 'tfoot') || apart.has(row.parent);
  return {
    view,
    title: captionOf(view) ?? banner ?? heading,
    head: head.filter(row => row !== banner),
    body: rest.filter(row => !isFoot(row)),
    foot: rest.filter(isFoot),
  };
}

/**
 * A grid may count its few pinned totals from 1 again, as it does its header rows.
 * @param {View[]} head
 * @param {View[]} rest
 * @returns {Set<View | null>}
 */
function groupsNumberedApart(head, rest) {
  const isFirst = (/** @type {View} */ row) => statedNumber(row, 'aria-rowindex') === 1;
  const groups = new Set(head.some(isFirst) ? rest.filter(isFirst).map(row => row.parent) : []);
  return rest.filter(row => groups.has(row.parent)).length < rest.length / 2 ? groups : new Set();
}

/** @param {View[]} rows */
function widthOf(rows) {
  return Math.max(
    0,
    ...rows.slice(0, 20).map(row => dataCellsOf(row).reduce((width, cell) => width + cellSpan(cell, 'colspan'), 0)),
  );
}

/** @param {View[]} rows */
function headOf(rows) {
  const declared = rows.filter(row => isIn(row, 'thead'));
  if (declared.length > 0) return declared;
  const first = rows.findIndex(row => !namesColumns(row));
  const head = first < 0 ? rows : rows.slice(0, first);
  // A header of one cell under the column names opens the first section.
  if (head.length > 1 && dataCellsOf(head[head.length - 1]).length === 1 && dataCellsOf(head[0]).length > 1) head.pop();
  // A grid's row of filters shares the box of its headers.
  const groupOf = (/** @type {View} */ row) => closestView(row, at => at.role === 'rowgroup');
  const group = head.length > 0 && groupOf(head[0]);
  const inGroup = group ? rows.filter(row => groupOf(row) === group) : [];
  return inGroup.length === head.length + 1 && inGroup.length < rows.length ? inGroup : head;
}

/** @param {View} row */
function namesColumns(row) {
  const cells = dataCellsOf(row);
  const heads = cells.filter(cell => cell.role === 'columnheader' && !/^row/i.test(attribute(cell.el, 'scope') ?? ''));
  // One `th` before a field or an empty cell is a row's label.
  const isLabel = heads.length === 1 && cells.length > 1 && heads[0] === cells[0] && heads[0].tag === 'th';
  return heads.length > 0 && !isLabel && cells.every(cell => heads.includes(cell) || cell.textLength === 0);
}

/**
 * A header that stays put is often a table of its own, just before the one that scrolls.
 * @param {Table[]} tables
 * @param {Table} table
 */
function addTable(tables, table) {
  const before = tables.at(-1);
  const isHeadless = table.head.every(row => row.textLength === 0) && table.body.length > 0;
  const spare = before?.body.length === 0 && isHeadless ? widthOf(before.head) - widthOf(table.body) : NaN;
  if (before && (spare === 0 || spare === 1))
    tables[tables.length - 1] = { ...table, head: before.head, title: before.title };
  else tables.push(table);
}
