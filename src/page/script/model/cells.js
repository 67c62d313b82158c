// Which column each cell of a table is in. The snapshot, Markdown, searches, targets and rows of strings all ask here.

import { rectOf } from '../dom/geometry.js';
import { cut, normalize } from '../dom/strings.js';
import { attribute } from '../dom/tree.js';
import { holdsValue } from './fields.js';
import { wordlessText } from './names.js';
import { drawnText, plainText } from './text.js';
import { isCell, outermost, statedNumber } from './view.js';

/** @import { Namer } from './names.js' */
/** @import { View } from './view.js' */

/** @typedef {{view: View, row: View, column: number}} PlacedCell It begins in that row and column. */
/** @typedef {Map<number, PlacedCell>} RowCells by column; a cell stands in every place that it spans */
/** @typedef {Map<number, string>} RowTexts by column */

const MAX_CELL_CHARS = 10_000;
const MAX_COLUMNS = 1000;

/** @param {View} row */
export const cellsIn = row => outermost(row, isCell);

/**
 * A row of a calendar may have buttons in the place of cells.
 * @param {View} row
 */
const cellsOrControlsIn = row => outermost(row, view => isCell(view) || view.control);

/** Places the rows of one table, and learns its columns from them. */
export class Columns {
  /** @param {(cell: View) => number} [placeOf] the column of a cell that states none, where counting cells would not tell */
  constructor(placeOf) {
    this.placeOf = placeOf;
    /** @type {Set<number>} those in which some cell begins */
    this.used = new Set();
    /** @type {Map<number, string>} */
    this.names = new Map();
    /** @type {RowCells} the fullest row so far */
    this.guide = new Map();
  }

  /** From the first to the last. */
  ordered() {
    return [...this.used].sort((a, b) => a - b).slice(0, MAX_COLUMNS);
  }

  /**
   * A cell is in the column that it states. Or else it follows the cell before it, unless its row leaves cells out.
   * @param {View[]} rows
   * @returns {RowCells[]}
   */
  place(rows) {
    const placed = this.count(rows);
    for (const cells of placed) if (cells.size > this.guide.size) this.guide = cells;
    /** @type {DOMRect[] | undefined} */
    let guideRects;
    rows.forEach((row, index) => {
      // A native row has no gaps, unless CSS lays it out as something else.
      const mayHaveGaps = placed[index].size < this.guide.size && (row.tag !== 'tr' || row.arranges) && !this.placeOf;
      if (mayHaveGaps) {
        guideRects ??= Array.from(this.guide.values(), ({ view }) => rectOf(view.el));
        placed[index] = this.placeUnderGuide(row, placed[index], guideRects);
      }
      for (const { column } of placed[index].values()) this.used.add(column);
    });
    return placed;
  }

  /** @param {View[]} rows */
  count(rows) {
    /** @type {Map<number, {cell: PlacedCell, rows: number}>} */
    const hanging = new Map();
    return rows.map((row, index) => {
      if (row.tag === 'tr' && row.parent !== rows[index - 1]?.parent) hanging.clear();
      /** @type {RowCells} */
      const cells = new Map();
      for (const [column, span] of hanging) {
        cells.set(column, span.cell);
        if (--span.rows === 0) hanging.delete(column);
      }
      const own = cellsIn(row);
      const views = own.length > 0 ? own : cellsOrControlsIn(row);
      const isAlone = views.length === 1 && cells.size === 0;
      let column = 0;
      for (const view of views) {
        while (cells.has(column)) column++;
        const stated = statedNumber(view, 'aria-colindex') - 1;
        const wanted = stated >= 0 ? stated : (this.placeOf?.(view) ?? NaN);
        if (Number.isFinite(wanted) && cells.get(wanted)?.row !== row) column = wanted;
        const [cell, height] = [{ view, row, column }, cellSpan(view, 'rowspan')];
        const end = column + (isAlone && height === 1 ? 1 : cellSpan(view, 'colspan'));
        for (; column < end && cells.size <= MAX_COLUMNS; column++) {
          cells.set(column, cell);
          if (height > 1) hanging.set(column, { cell, rows: height - 1 });
        }
      }
      return cells;
    });
  }

  /**
   * Puts each cell in the column that it is drawn in. If any is in none, they stay as they were counted.
   * @param {View} row
   * @param {RowCells} counted
   * @param {DOMRect[]} guideRects
   */
  placeUnderGuide(row, counted, guideRects) {
    const [columns, own] = [[...this.guide.keys()], [...counted.values()]];
    if (own.some(cell => cell.row !== row || statedNumber(cell.view, 'aria-colindex') > 0)) return counted;
    /** @type {RowCells} */
    const cells = new Map();
    const views = cellsOrControlsIn(row);
    for (const view of views.length === columns.length ? views : new Set(own.map(cell => cell.view))) {
      const rect = rectOf(view.el);
      const spanned = columns.filter((column, at) => !cells.has(column) && sharesColumn(guideRects[at], rect));
      if (spanned.length === 0) return counted;
      const cell = { view, row, column: spanned[0] };
      for (const column of own.length === 1 ? spanned.slice(0, 1) : spanned) cells.set(column, cell);
    }
    return cells;
  }

  /**
   * Several header rows give names such as `Q1 / Sales`.
   * @param {RowCells[]} head
   * @param {Namer} namer
   */
  learnNames(head, namer) {
    const texts = head.map(row => textsOfRow(row, cell => headText(cell, namer)));
    for (const column of new Set(texts.flatMap(row => [...row.keys()]))) {
      const parts = texts.map(row => row.get(column)).filter(Boolean);
      const name = parts.filter((part, index) => part !== parts[index - 1]).join(' / ');
      // A group's name can be drawn while those of its columns are not.
      if (name.length >= (this.names.get(column)?.length ?? 0)) this.names.set(column, name);
    }
  }
}

/**
 * Whether one box is over or under the other, by more than half of the narrower.
 * @type {(a: DOMRect, b: DOMRect) => boolean}
 */
export const sharesColumn = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > Math.min(a.width, b.width) / 2;

/**
 * @param {View} cell
 * @param {'rowspan' | 'colspan'} name
 */
export function cellSpan(cell, name) {
  const span = parseInt(attribute(cell.el, name) ?? attribute(cell.el, `aria-${name}`) ?? '', 10);
  // A row span of 0 reaches to the end of its group.
  return span === 0 && name === 'rowspan' ? Infinity : Math.max(span || 1, 1);
}

/**
 * @param {RowCells} cells
 * @param {(cell: View) => string} textOf
 * @returns {RowTexts}
 */
function textsOfRow(cells, textOf) {
  return new Map(cells.entries().map(([column, { view }]) => [column, cut(textOf(view), MAX_CELL_CHARS)]));
}

/** @type {(cells: RowCells, namer: Namer) => RowTexts} */
export const rowTextsOf = (cells, namer) => textsOfRow(cells, cell => cellText(cell, namer));

/**
 * What is seen in a cell.
 * @param {View} cell
 * @param {Namer} namer
 */
function cellText(cell, namer) {
  /** @type {(view: View) => string | undefined} */
  const standIn = view => (view.unseen ? '' : wordlessText(view, namer));
  return normalize(standIn(cell) ?? drawnText(cell, standIn));
}

/**
 * A header's filters and buttons do not name its column.
 * @param {View} cell
 * @param {Namer} namer
 */
function headText(cell, namer) {
  const words = plainText(cell, view => view.unseen !== '' || holdsValue(view));
  return words || namer.ownName(cell) || (cell.controlCount === 0 ? cellText(cell, namer) : '');
}
