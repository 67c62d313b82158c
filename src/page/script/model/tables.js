// The tables of a page: their header rows and the others, and the cells of each row by column.

import { cut } from '../dom/strings.js';
import { attribute } from '../dom/tree.js';
import { Columns, cellSpan, cellsIn } from './cells.js';
import { CELL_ROLES } from './roles.js';
import { captionOf, groupsNumberedApart, headOf, isIn, widthOf } from './table-parts.js';
import { plainText } from './text.js';
import { closestView, isInModel, outermost } from './view.js';
import { isStructure } from './walk.js';

/** @import { RowCells } from './cells.js' */
/** @import { Namer } from './names.js' */
/** @import { View } from './view.js' */

const MAX_PLAIN_CELL_CHARS = 1500;
const MAX_TABLE_NAME_CHARS = 200;
/** A table in a cell with no more rows than this is read as part of that cell. */
const MAX_NESTED_ROWS = 20;
const [BETWEEN_NESTED_CELLS, BETWEEN_NESTED_ROWS] = [' · ', ' ; '];

/** @param {View} view */
export const isTableView = view => view.role === 'table' || view.role === 'grid' || view.role === 'treegrid';

export class Table {
  /** @type {Map<View, RowCells> | undefined} */
  #cells;
  #columns = new Columns();
  /** @type {number[]} */
  #order = [];

  /**
   * @param {View} view
   * @param {View[]} rows
   * @param {View|undefined} heading the one before it
   */
  constructor(view, rows, heading) {
    const head = new Set(headOf(rows));
    const rest = rows.filter(row => !head.has(row));
    const width = head.size > 0 ? widthOf(head.size > 1 ? [...head] : rows) : 0;
    const banner = head
      .values()
      .find(row => width > 1 && cellsIn(row).length === 1 && cellSpan(cellsIn(row)[0], 'colspan') >= width);
    const apart = groupsNumberedApart([...head], rest);
    const isFoot = (/** @type {View} */ row) => isIn(row, 'tfoot') || apart.has(row.parent);
    this.view = view;
    /** @type {View|undefined} its caption, a header row of one cell, or the heading before it */
    this.title = captionOf(view) ?? banner ?? heading;
    this.head = [...head].filter(row => row !== banner);
    this.body = rest.filter(row => !isFoot(row));
    this.foot = rest.filter(isFoot);
    /** False for one that only lays out a page, and for rows that were read without their table. */
    this.holdsData = isTableView(view) && !isForLayout(view, rows);
    for (const row of rows) if (row !== banner) row.table = this;
  }

  /**
   * @param {View} row
   * @returns {RowCells}
   */
  cellsOf(row) {
    return this.#layOut().get(row) ?? new Map();
  }

  /** The columns' numbers, from the first to the last. */
  get order() {
    this.#layOut();
    return this.#order;
  }

  /**
   * @param {Namer} namer
   * @returns {Columns} with their names
   */
  namedColumns(namer) {
    this.#columns.learnNames(
      this.head.map(row => this.cellsOf(row)),
      namer,
    );
    this.#layOut();
    return this.#columns;
  }

  /** @param {Namer} namer */
  name(namer) {
    const { view, title } = this;
    return cut(
      namer.referencedName(view) || namer.ownName(view) || (title ? plainText(title) : ''),
      MAX_TABLE_NAME_CHARS,
    );
  }

  #layOut() {
    if (this.#cells) return this.#cells;
    const rows = [...this.head, ...this.body, ...this.foot];
    const placed = this.#columns.place(rows);
    this.#order = this.#columns.ordered();
    // Without their table, only the numbers that cells state tell of the columns between them.
    const last = this.#order.at(-1) ?? 0;
    if (!isTableView(this.view) && last < this.#order.length * 2)
      this.#order = Array.from({ length: last + 1 }, (_, column) => column);
    return (this.#cells = new Map(rows.map((row, index) => [row, placed[index]])));
  }
}

/**
 * @param {Map<View, View | undefined>} found each table with the heading before it
 * @param {View[]} allRows
 * @returns {Table[]} those that hold data
 */
export function findTables(found, allRows) {
  /** @type {Table[]} */
  const tables = [];
  for (const [view, heading] of found) {
    const rows = isTableView(view) && isInModel(view) ? outermost(view, isTableRow) : [];
    // A grid may be built of tables, whose rows are the grid's own.
    if (rows.length === 0 || rows[0].table) continue;
    const table = new Table(view, rows, heading && isInModel(heading) ? heading : undefined);
    if (!table.holdsData) continue;
    if (takesHeadOf(table, tables.at(-1))) tables.pop();
    tables.push(table);
    for (const row of rows) if (row.structured && isOneLine(row)) outermost(row, isTableView).forEach(partCells);
  }
  const loose = allRows.filter(
    row => !row.table && isTableRow(row) && !closestView(row, isTableView) && isInModel(row),
  );
  for (const [holder, rows] of Map.groupBy(loose, row => row.parent)) new Table(holder ?? rows[0], rows, undefined);
  return tables;
}

/**
 * The rows of a table that calls itself mere layout are no rows, unless they or their cells say so.
 * @param {View} view
 */
function isTableRow(view) {
  if (view.role !== 'row') return false;
  if (view.annotated || closestView(view, at => at.tag === 'table' || isTableView(at))?.role !== '') return true;
  return cellsIn(view).some(cell => cell.annotated && CELL_ROLES.has(attribute(cell.el, 'role') ?? ''));
}

/**
 * Whether a row can be read as one line. It cannot if a cell holds a long text, a frame or a part of the page.
 * @param {View} row
 */
function isOneLine(row) {
  if (
    row.textLength > MAX_PLAIN_CELL_CHARS &&
    cellsIn(row).some(cell => cell.multiline && cell.textLength > MAX_PLAIN_CELL_CHARS)
  )
    return false;
  if (!row.structured) return true;
  /** @param {View} part */
  const isSmall = part => {
    const rows = isTableView(part) && !part.scrolls ? outermost(part, isTableRow) : undefined;
    return (
      part.role === 'menu' ||
      (rows !== undefined && rows.length <= MAX_NESTED_ROWS && !rows.some(inner => inner.structured))
    );
  };
  // The details of the row above are a table in a row of their own.
  const [parts, cells] = [outermost(row, isStructure), cellsIn(row)];
  const [only, ...others] = cells.filter(cell => cell.textLength > 0);
  const isDetails =
    !only || (others.length === 0 && (cellSpan(only, 'colspan') > 1 || only.textLength === parts[0]?.textLength));
  return !isDetails && row.table?.holdsData !== false && parts.every(isSmall);
}

/**
 * Puts marks between the cells and the rows of a table that is read as part of a cell.
 * @param {View} table
 */
function partCells(table) {
  /** @type {(views: View[], mark: string) => void} */
  const part = (views, mark) =>
    views.slice(1).forEach(view => view.parent?.children.splice(view.parent.children.indexOf(view), 0, mark));
  const rows = outermost(table, isTableRow).filter(row => row.textLength > 0 || row.controlCount > 0 || row.holdsNote);
  part(rows, BETWEEN_NESTED_ROWS);
  for (const row of rows) part(cellsIn(row), BETWEEN_NESTED_CELLS);
}

/**
 * A row as it is written on one line.
 * @param {View} row
 * @returns {{cells: (View|null)[], others: (View|string)[], isOneCell: boolean} | undefined} Its cells by column, with
 *   null where none begins, and what it holds outside them. Undefined if it is no row of a table, or cannot be one line.
 */
export function lineOfRow(row) {
  const { table } = row;
  if (!table || table.order.length < 2 || !isOneLine(row)) return undefined;
  const placed = table.cellsOf(row);
  const cells = table.order.map(column => {
    const cell = placed.get(column);
    return cell?.row === row && cell.column === column ? cell.view : null;
  });
  cells.length = cells.findLastIndex(Boolean) + 1;
  return cells.length > 0
    ? { cells, others: outsideOf(row, new Set(cells)), isOneCell: cells.length === 1 && placed.size === 1 }
    : undefined;
}

/**
 * @param {View} holder
 * @param {Set<View|null>} cells
 * @returns {(View|string)[]}
 */
function outsideOf(holder, cells) {
  return holder.children.flatMap(child => {
    if (typeof child === 'string') return child.trim() ? [child] : [];
    if (cells.has(child)) return [];
    return outermost(child, inner => cells.has(inner)).length > 0 ? outsideOf(child, cells) : [child];
  });
}

/**
 * @param {View} table
 * @param {View[]} rows
 */
function isForLayout(table, rows) {
  if (attribute(table.el, 'role') !== null || captionOf(table) || rows.some(row => isIn(row, 'thead'))) return false;
  const cells = rows.map(cellsIn);
  if (cells.some(row => row.some(cell => cell.role !== 'cell' && cell.textLength > 0))) return false;
  return (
    cells.every(row => row.length < 2) ||
    !rows.every(isOneLine) ||
    rows.filter(row => row.structured).length >= rows.length / 2
  );
}

/**
 * A header that stays put is often a table of its own, just before the one that scrolls. That then gets its rows.
 * @param {Table} table
 * @param {Table|undefined} before
 */
function takesHeadOf(table, before) {
  const isHeadless = table.head.every(row => row.textLength === 0) && table.body.length > 0;
  const spare = before?.body.length === 0 && isHeadless ? widthOf(before.head) - widthOf(table.body) : NaN;
  if (!before || (spare !== 0 && spare !== 1)) return false;
  Object.assign(table, { head: before.head, title: before.title });
  for (const row of table.head) row.table = table;
  return true;
}
