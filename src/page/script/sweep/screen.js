// What a list has drawn at one moment: its items, and where they are.

import { rectOf } from '../dom/geometry.js';
import { attribute } from '../dom/tree.js';
import { modelOf } from '../model/page.js';
import { drawnText } from '../model/text.js';
import { eachView } from '../model/view.js';

/** @import { View } from '../model/view.js' */

/**
 * A row, or any box of about a row's size.
 * @typedef {object} Item
 * @property {View} view
 * @property {DOMRect} rect
 * @property {string} text
 * @property {number} weight how many texts and pictures it has; a placeholder has fewer than a row
 * @property {boolean} isLoading it says so
 */

const TALLEST_ITEM = 200;
/** Items that are further apart than this have undrawn ones between them. */
const WIDEST_GAP = 100;
const SAYS_LOADING = /^\s*loading(\b.{0,24}(…|\.\.\.))?\s*$/i;
const HAS_WORD = /[\p{L}\p{N}]/u;

export class DrawnItems {
  /** @param {Element} root */
  constructor(root) {
    this.page = modelOf(root);
    /** @type {Item[]} from the top */
    this.items = [];
    if (this.page.root) this.collect(this.page.root);
    this.items.sort((a, b) => a.rect.top - b.rect.top);
  }

  /** @param {View} view */
  collect(view) {
    const rect = rectOf(view.el);
    const isLeaf =
      view.drawn !== undefined ||
      /^(img|canvas|video|iframe|svg)$/.test(view.tag) ||
      view.children.some(child => typeof child === 'string' && child.trim() !== '');
    const isSmall =
      rect.height <= TALLEST_ITEM &&
      (view.role === 'row' || !(view.holdsPlaced || view.scrolls || view.rows || view.structured));
    const isStack =
      view === this.page.root ||
      view.tag === 'tbody' ||
      (view.role === '' &&
        view.children.filter(child => typeof child !== 'string' && child.block).length > 3 &&
        !view.sideBySide);
    const isRow = view.role === 'row' && view.textLength > 0 && !view.structured;
    if (rect.height > 0 && (isLeaf || isRow || (isSmall && !isStack))) this.items.push(itemOf(view, rect));
    else for (const child of view.children) if (typeof child !== 'string') this.collect(child);
  }

  /** Equal for two looks between which nothing has changed or moved. */
  signature() {
    return this.items.map(({ rect, text }) => `${Math.round(rect.top)} ${text}`).join('\n');
  }

  /** An item from the midst of the list, and so no header. */
  sample() {
    const filled = this.items.filter(item => item.weight > 0);
    return filled.at(filled.length >> 1);
  }

  /**
   * The items that follow each other from a height of the viewport downwards.
   * @param {number} from
   * @param {(item: Item) => boolean} isMissing ends the run
   */
  runBelow(from, isMissing) {
    const run = [];
    let reach = from;
    for (const item of this.items.filter(({ rect }) => rect.bottom > from)) {
      if (item.rect.top > reach + WIDEST_GAP || isMissing(item)) break;
      reach = Math.max(reach, item.rect.bottom);
      run.push(item);
    }
    return run;
  }

  /**
   * How far up from a height of the viewport the items go without a gap.
   * @param {number} from
   */
  reachAbove(from) {
    return this.items.reduceRight(
      (reach, { rect }) => (rect.bottom >= reach - WIDEST_GAP ? Math.min(reach, rect.top) : reach),
      from,
    );
  }
}

/**
 * @param {View} view
 * @param {DOMRect} rect
 * @returns {Item}
 */
function itemOf(view, rect) {
  let [weight, saysLoading] = [0, false];
  eachView(view, inner => {
    const own = inner.children.filter(child => typeof child === 'string').join('');
    if (SAYS_LOADING.test(own)) saysLoading = true;
    else if (HAS_WORD.test(own) || inner.drawn || /^(img|canvas|iframe|input|select|textarea|video)$/.test(inner.tag))
      weight++;
  });
  const isLoading = (saysLoading && weight === 0) || attribute(view.el, 'aria-busy') === 'true';
  return { view, rect, text: view.drawn?.text ?? drawnText(view), weight, isLoading };
}
