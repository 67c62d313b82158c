// A table's cells as plain strings, each in its column.

import { cut, normalize } from '../dom/strings.js';
import { attribute } from '../dom/tree.js';
import { displayedValue } from './control-states.js';
import { outermost } from './grids.js';
import { holdsValue } from './names.js';
import { CELL_ROLES, CHECKABLE_ROLES } from './roles.js';
import { checkedOf } from './states.js';

/** @import { Namer } from './names.js' */
/** @import { View } from './view.js' */

/** @typedef {Map<number, string>} RowTexts by column */

const MAX_CELL_CHARS = 10_000;
const MAX_COLUMNS = 1000;

/** @param {View} row */
export const dataCellsOf = row =>
  outermost(row, view => CELL_ROLES.has(view.role) || view.tag === 'td' || view.tag === 'th');

/** @type {(view: View, name: string) => number} NaN when it has none */
export const statedNumber = (view, name) => parseInt(attribute(view.el, name) ?? '', 10);

/** Reads the rows of one table, and learns its columns from them. */
export class Columns {
  /** @param {(cell: View) => number} [placeOf] the column of a cell that states none, where counting cells would not tell */
  constructor(placeOf) {
    this.placeOf = placeOf;
    /** @type {Set<number>} those in which some cell begins */
    this.used = new Set();
    /** @type {Map<number, string>} */
    this.names = new Map();
  }

  /**
   * Several header rows give names such as `Q1 / Sales`.
   * @param {View[]} rows
   * @param {Namer} namer
   */
  readHead(rows, namer) {
    const texts = this.layOut(rows, cell => normalize(cellText(cell, namer, true)) || namer.ownName(cell));
    for (const column of new Set(texts.flatMap(row => [...row.keys()]))) {
      const parts = texts.map(row => row.get(column)).filter(Boolean);
      const name = parts.filter((part, index) => part !== parts[index - 1]).join(' / ');
      // A group's name can be drawn while those of its columns are not.
      if (name.length >= (this.names.get(column)?.length ?? 0)) this.names.set(column, name);
    }
  }

  /**
   * @param {View[]} rows
   * @param {Namer} namer
   */
  readRows(rows, namer) {
    return this.layOut(rows, cell => normalize(cellText(cell, namer, false)));
  }

  /** From the first to the last. */
  ordered() {
    return [...this.used].sort((a, b) => a - b).slice(0, MAX_COLUMNS);
  }

  /**
   * A cell's text stands in every place that it spans, unless it is a whole row by itself.
   * @param {View[]} rows
   * @param {(cell: View) => string} textOf
   * @returns {RowTexts[]}
   */
  layOut(rows, textOf) {
    /** @type {Map<number, {text: string, rows: number}>} */
    const hanging = new Map();
    return rows.map((row, index) => {
      if (row.tag === 'tr' && row.parent !== rows[index - 1]?.parent) hanging.clear();
      /** @type {RowTexts} */
      const texts = new Map();
      for (const [column, span] of hanging) {
        texts.set(column, span.text);
        if (--span.rows === 0) hanging.delete(column);
      }
      const cells = dataCellsOf(row);
      const isAlone = cells.length === 1 && texts.size === 0;
      let column = 0;
      for (const cell of cells) {
        while (texts.has(column)) column++;
        column = [statedNumber(cell, 'aria-colindex') - 1, this.placeOf?.(cell)].find(Number.isFinite) ?? column;
        this.used.add(column);
        const [text, height] = [cut(textOf(cell), MAX_CELL_CHARS), cellSpan(cell, 'rowspan')];
        const end = column + (isAlone && height === 1 ? 1 : cellSpan(cell, 'colspan'));
        for (; column < end && texts.size <= MAX_COLUMNS; column++) {
          texts.set(column, text);
          if (height > 1) hanging.set(column, { text, rows: height - 1 });
        }
      }
      return texts;
    });
  }
}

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
 * What is seen in a cell. In a header, only the words: its filters and icons do not name the column.
 * @param {View} view
 * @param {Namer} namer
 * @param {boolean} wordsOnly
 * @returns {string}
 */
function cellText(view, namer, wordsOnly) {
  if (view.unseen) return '';
  if (view.control && holdsValue(view)) return wordsOnly ? '' : ` ${displayedValue(view)} `;
  let text = '';
  for (const child of view.children) {
    if (typeof child === 'string') text += child;
    else
      text +=
        child.block || (child.boxed && child.textLength !== 1)
          ? ` ${cellText(child, namer, wordsOnly)} `
          : cellText(child, namer, wordsOnly);
  }
  if (CHECKABLE_ROLES.has(view.role) && !wordsOnly) return ` ${checkedOf(view.el) === true ? '[x]' : '[ ]'} ${text}`;
  if (text.trim()) return text;
  const isNamed = view.role === 'img' || view.tag === 'svg' || (view.control && !wordsOnly);
  return view.shown && isNamed ? ` ${namer.name(view)} ` : text;
}
