// Gathers the rows of a table that draws only some. It goes as far as one reply needs, and on from there for the next.

import { idOf } from '../boot/ids.js';
import { extentOf, rectOf } from '../dom/geometry.js';
import { containsDeep } from '../dom/tree.js';
import { Columns, rowTextsOf } from '../model/cells.js';
import { statedNumber } from '../model/view.js';
import { excerptOf, isDataRow, rowChars, statedRowCount } from './excerpt.js';
import { isPinned, windowOf } from './panes.js';
import { NumberedRows, OverlappedRows } from './rows.js';
import { Sweep } from './sweep.js';

/** @import { RowRange } from '../calls.js' */
/** @import { RowTexts } from '../model/cells.js' */
/** @import { View } from '../model/view.js' */
/** @import { DrawnRow } from './rows.js' */
/** @import { Pause, Stop } from './sweep.js' */

const MAX_GATHERED_ROWS = 200_000;
const MAX_GATHERED_CHARS = 32_000_000;
const PINNED_PLACE = 1e7;

/** @type {Gathering[]} */
let gatherings = [];

/**
 * @param {Element} table
 * @param {RowRange} range
 * @param {number} lastAction rows that were gathered before it may be out of date
 */
export function gatheringFor(table, range, lastAction) {
  gatherings = gatherings.filter(it => it.lastAction === lastAction);
  const earlier = gatherings.find(
    ({ sweep }) => sweep.root() === table || (sweep.root() !== sweep.roots[0] && containsDeep(sweep.root(), table)),
  );
  if (earlier && (range.offset > 0 || earlier.wasCutShort)) return earlier;
  const gathering = new Gathering(table, lastAction);
  gatherings = [...gatherings.filter(it => it !== earlier), gathering];
  return gathering;
}

class Gathering {
  /**
   * @param {Element} table
   * @param {number} lastAction
   */
  constructor(table, lastAction) {
    this.table = table;
    this.lastAction = lastAction;
    this.sweep = new Sweep(table);
    this.stops = this.sweep.stops();
    /** @type {Columns} */
    this.columns = new Columns(this.sweep.sidewaysPane && (cell => this.placeOf(cell)));
    /** @type {NumberedRows | OverlappedRows | undefined} */
    this.joined = undefined;
    /** @type {Map<number, DrawnRow>} the rows whose columns are being gone through */
    this.band = new Map();
    /** @type {RowTexts[]} */
    this.foot = [];
    /** @type {number[]} the characters in the rows before each */
    this.charsBefore = [0];
    this.stated = { rows: /** @type {number | undefined} */ (undefined), columns: NaN };
    /** @type {'open' | 'whole' | 'missing'} */
    this.extent = 'open';
    this.wasCutShort = false;
    this.resume = () => {};
  }

  get rows() {
    return this.joined?.rows ?? [];
  }

  /**
   * @param {RowRange} range
   * @returns {AsyncGenerator<Pause, void>}
   */
  async *goOn(range) {
    this.wasCutShort = true;
    if (!this.hasEnough(range)) this.resume();
    while (!this.hasEnough(range)) {
      const { value: stop } = await this.stops.next();
      if (stop === undefined) this.finish(true);
      else if (stop !== 'waiting' && 'drawn' in stop) this.take(stop);
      this.resume = this.sweep.notePlace();
      yield stop && stop !== 'waiting' && 'wheel' in stop ? stop : 'waiting';
    }
    this.wasCutShort = false;
  }

  /** @param {RowRange} range */
  hasEnough({ offset, limit, maxChars }) {
    const { length } = this.rows;
    // Only going to the end tells how many rows there are, unless the grid says.
    if (this.extent !== 'open' || length <= offset || (limit === null && this.stated.rows === undefined))
      return this.extent !== 'open';
    return length > offset + (limit ?? Infinity) || this.charsBefore[length - 1] - this.charsBefore[offset] > maxChars;
  }

  /** @param {Stop} stop */
  take({ drawn, origin, reach, endsBand }) {
    const { tables, namer, incomplete } = drawn.page;
    const table = tables.find(found => found.body.length > 0);
    if (!table) return;
    const { columns, band } = this;
    this.table = table.view.el;
    this.sweep.arrivals.gaveUp ||= incomplete;
    if (this.rows.length === 0)
      this.stated = { rows: statedRowCount(table), columns: statedNumber(table.view, 'aria-colcount') };
    const isNumbered =
      table.body.some(row => statedNumber(row, 'aria-rowindex') > 0) &&
      !Number.isNaN(statedNumber(table.view, 'aria-rowcount'));
    this.joined ??= isNumbered ? new NumberedRows() : new OverlappedRows(() => !this.sweep.wheeledBox);
    if (this.rows.length === 0) columns.learnNames(columns.place(table.head), namer);
    /** @param {View[]} rows */
    const textsOf = rows => columns.place(rows).map(cells => rowTextsOf(cells, namer));
    this.foot = textsOf(table.foot).map((texts, at) => new Map([...(this.foot[at] ?? []), ...texts]));

    const missing = new Set(drawn.items.filter(this.sweep.arrivals.isMissing).map(item => item.view));
    const shown = this.sweep.listWindow();
    textsOf(table.body).forEach((texts, at) => {
      const row = table.body[at];
      const [{ top, bottom, height }, index] = [rectOf(row.el), statedNumber(row, 'aria-rowindex')];
      const isUnfinished =
        top >= reach - 1 || (missing.has(row) && (bottom <= shown.top + 1 || top >= shown.bottom - 1));
      if (isUnfinished || !isDataRow(texts, row, columns) || (isNumbered && !(index > 0))) return;
      // Rows are told apart by their place only among the stops of one band.
      const key = isNumbered ? index : this.sweep.sidewaysPane ? Math.round(top) : at;
      band.set(key, { texts: new Map([...(band.get(key)?.texts ?? []), ...texts]), index, top: top - origin, height });
    });
    if (!endsBand) return;
    this.joined.add([...band].sort(([a], [b]) => a - b).map(([, row]) => row));
    band.clear();
    for (let at = this.charsBefore.length - 1; at < this.rows.length; at++)
      this.charsBefore.push(this.charsBefore[at] + rowChars(this.rows[at]));
    if (this.rows.length > MAX_GATHERED_ROWS || this.charsBefore[this.rows.length] > MAX_GATHERED_CHARS)
      this.finish(false);
  }

  /**
   * Where cells state no column and only some are drawn, a column is known by how far along the row it is.
   * @param {View} cell
   */
  placeOf(cell) {
    const pane = /** @type {Element} */ (this.sweep.sidewaysPane);
    if (statedNumber(cell, 'aria-colindex') > 0) return NaN;
    const [{ left, right }, shown] = [rectOf(cell.el), windowOf(pane)];
    const start = getComputedStyle(pane).direction === 'rtl' ? shown.right - right : left - shown.left;
    const place =
      start +
      (isPinned(cell.el, pane)
        ? Math.sign(start - shown.width / 2) * PINNED_PLACE
        : Math.abs(extentOf(pane, 'scrollLeft')));
    return this.columns.used.values().find(known => Math.abs(known - place) < 4) ?? Math.round(place);
  }

  /** @param {boolean} reachedEnd */
  finish(reachedEnd) {
    const { joined, stated } = this;
    joined?.finish();
    this.rows.push(...this.foot.filter(texts => texts.values().some(Boolean)));
    const lacksColumns = this.sweep.sidewaysPane !== undefined && this.columns.used.size < stated.columns;
    const isShort = this.rows.length < (stated.rows ?? 0) || lacksColumns || this.sweep.arrivals.gaveUp;
    this.extent = reachedEnd && joined && !joined.hasGaps && !isShort ? 'whole' : 'missing';
  }

  /** @param {RowRange} range */
  excerpt(range) {
    const rowCount = Math.max(this.rows.length, this.stated.rows ?? 0);
    return {
      ...excerptOf(this.rows, this.columns, range),
      id: idOf(this.table),
      name: '',
      rowCount,
      extent: this.extent,
    };
  }
}
