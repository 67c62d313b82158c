// How the items of a list are marked, and the levels of headings.

import { normalize } from '../dom/strings.js';
import { attribute, flatChildren, parentOf } from '../dom/tree.js';
import { generatedText } from './generated.js';
import { childViewsOf, closestView } from './view.js';

/** @import { View } from './view.js' */

/** @type {[string, number][]} */
const ROMAN_NUMERALS = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const LATIN_LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const GREEK_LETTERS = 'αβγδεζηθικλμνξοπρστυφχψω';
const BULLET_STYLE = /^(disc|circle|square|disclosure-\w+|none)$/;

/** @type {WeakMap<View, number>} */
const itemNumbers = new WeakMap();
/** @type {WeakSet<View>} the items whose text begins with a counter */
export const numberedByPage = new WeakSet();

/**
 * A number in one of CSS's list styles. A style that is not known gives the same number in digits.
 * @param {number} value
 * @param {string} style
 * @returns {string}
 */
export function numeral(value, style) {
  if (style.startsWith('upper-')) return numeral(value, style.replace('upper', 'lower')).toUpperCase();
  if (value < 1 || value > 3999) return String(value);
  if (style === 'lower-roman') {
    const [sign, worth] = ROMAN_NUMERALS.find(([, worth]) => worth <= value) ?? ['', value];
    return sign + (value > worth ? numeral(value - worth, style) : '');
  }
  const letters = style === 'lower-greek' ? GREEK_LETTERS : /^lower-(alpha|latin)$/.test(style) ? LATIN_LETTERS : '';
  if (!letters) return String(value).padStart(style === 'decimal-leading-zero' ? 2 : 1, '0');
  const rest = Math.floor((value - 1) / letters.length);
  return (rest > 0 ? numeral(rest, style) : '') + letters[(value - 1) % letters.length];
}

/**
 * It is counted among the list's elements, so it is right for an item that was read alone too.
 * @param {View} item
 */
function numberOfItem(item) {
  const list = parentOf(item.el);
  if (list && !itemNumbers.has(item)) {
    const views = new Map((item.parent ? childViewsOf(item.parent) : [item]).map(view => [view.el, view]));
    // It may be a copy with parts left out.
    views.set(item.el, item);
    const items = [...flatChildren(list)]
      .filter(el => el instanceof Element)
      .filter(el => views.get(el)?.role === 'listitem' || getComputedStyle(el).display.includes('list-item'));
    const ordered = list instanceof HTMLOListElement ? list : undefined;
    const step = ordered?.reversed ? -1 : 1;
    let number = (ordered?.reversed && !ordered.hasAttribute('start') ? items.length : (ordered?.start ?? 1)) - step;
    for (const el of items) {
      const stated = parseInt(attribute(el, 'value') ?? '', 10);
      number = Number.isNaN(stated) ? number + step : stated;
      const view = views.get(el);
      if (view) itemNumbers.set(view, number);
    }
  }
  return itemNumbers.get(item) ?? 1;
}

/**
 * The numbers of the items that a view is in, the outermost first.
 * @param {View | null} view
 * @returns {number[]}
 */
export function itemNumbersAround(view) {
  const item = view && closestView(view, at => at.role === 'listitem');
  return item ? [...itemNumbersAround(item.parent), numberOfItem(item)] : [];
}

/**
 * @param {View} item
 * @returns {string} its number, letter or sign as it is drawn, such as `b.`; '' for a plain bullet
 */
export function markerOf(item) {
  if (numberedByPage.has(item)) return '';
  const style = getComputedStyle(item.el).listStyleType;
  if (style.startsWith('"')) return normalize(generatedText(style, () => '')).replace(/^[\p{Pd}•·]$/u, '');
  // Pages turn the markers of a numbered list off, and draw others.
  const isCounted = !BULLET_STYLE.test(style) || (style === 'none' && item.parent?.tag === 'ol');
  return isCounted ? `${numeral(numberOfItem(item), style)}.` : '';
}

/** @param {View} heading */
export function headingLevelOf({ el, tag, annotated }) {
  const level = (annotated && parseInt(attribute(el, 'aria-level') ?? '', 10)) || Number(tag[1]) || 2;
  return Math.min(Math.max(level, 1), 6);
}
