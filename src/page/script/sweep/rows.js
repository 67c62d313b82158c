// Joins the rows that a table draws at one stop after another, each once and in order.

/** @import { RowTexts } from '../model/cells.js' */

/**
 * @typedef {object} DrawnRow
 * @property {RowTexts} texts
 * @property {number} index its `aria-rowindex`
 * @property {number} top from the top of the list
 * @property {number} height
 */

/** For a grid that numbers its rows. */
export class NumberedRows {
  constructor() {
    /** @type {RowTexts[]} those up to the first that is missing */
    this.rows = [];
    /** @type {Map<number, RowTexts>} those after it: a focused row stays drawn, and totals are pinned */
    this.ahead = new Map();
    this.first = NaN;
    this.hasGaps = false;
  }

  /** @param {DrawnRow[]} band */
  add(band) {
    if (band.length > 0 && Number.isNaN(this.first))
      this.first = band.reduce((least, row) => Math.min(least, row.index), Infinity);
    for (const { index, texts } of band) if (index >= this.first + this.rows.length) this.ahead.set(index, texts);
    for (let texts; (texts = this.ahead.get(this.first + this.rows.length)); this.rows.push(texts))
      this.ahead.delete(this.first + this.rows.length);
  }

  finish() {
    this.hasGaps = this.ahead.size > 0;
    for (const [, texts] of [...this.ahead].sort(([a], [b]) => a - b)) this.rows.push(texts);
  }
}

/** For any other. Its elements are reused and its rows can be alike, so each band is fitted to the one before. */
export class OverlappedRows {
  /** @param {() => boolean} knowsPlaces false when the rows' places are only guessed */
  constructor(knowsPlaces) {
    this.knowsPlaces = knowsPlaces;
    /** @type {RowTexts[]} */
    this.rows = [];
    /** @type {string[]} one for each row */
    this.keys = [];
    this.lastTop = -Infinity;
    this.hasGaps = false;
  }

  /** @param {DrawnRow[]} band */
  add(band) {
    const keys = band.map(row => [...row.texts.values()].join('\n'));
    const start = this.rows.length > 0 && band.length > 0 ? this.firstNew(band, keys) : 0;
    for (let at = start; at < band.length; at++) {
      this.rows.push(band[at].texts);
      this.keys.push(keys[at]);
    }
    if (start < band.length) this.lastTop = band[band.length - 1].top;
  }

  /**
   * @param {DrawnRow[]} band
   * @param {string[]} keys
   */
  firstNew(band, keys) {
    const distance = (/** @type {number} */ at) => Math.abs(band[at].top - this.lastTop);
    const fits = (/** @type {number} */ end) => {
      for (let back = 0; back <= end && back < this.keys.length; back++)
        if (keys[end - back] !== this.keys[this.keys.length - 1 - back]) return false;
      return true;
    };
    const nearestFirst = [...band.keys()].sort((a, b) => distance(a) - distance(b));
    const [nearest] = nearestFirst;
    const isInPlace = this.knowsPlaces() && distance(nearest) < band[nearest].height / 2;
    if (isInPlace && keys[nearest] === this.keys.at(-1)) return nearest + 1;
    const fitting = nearestFirst.filter(fits);
    if (fitting.length > 0) {
      this.hasGaps ||= fitting.length > 1 && !this.knowsPlaces();
      return fitting[0] + 1;
    }
    // Figures that change by themselves never fit.
    if (isInPlace) return nearest + 1;
    const below = band.findIndex(row => row.top > this.lastTop + 1);
    this.hasGaps ||= below >= 0 && !(this.knowsPlaces() && band[below].top - this.lastTop < 1.5 * band[below].height);
    return below < 0 ? band.length : below;
  }

  finish() {}
}
