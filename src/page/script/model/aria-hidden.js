// Content under `aria-hidden` stays if a person sees it, unless it is decoration or a twin.

import { isPassword } from '../boot/passwords.js';
import { rectOf } from '../dom/geometry.js';
import { attribute } from '../dom/tree.js';
import { isInPlainSight } from './sight.js';
import { fieldValue } from './states.js';
import { drawnText } from './text.js';
import { closestView, eachView, isInModel, removeView } from './view.js';

/** @import { View } from './view.js' */

const TELLING_TEXT = /[\p{L}\p{N}★☆⭐✓✔✅❌✗✘☑☐⚠]/u;
const MAX_ICON_PX = 100;
const NEIGHBOURS = 2;
const LEAST_FOLDED_LINKS = 2;
const LEAST_FOLDED_CHARS = 100;
const LEAST_PAGE_CHARS_TO_FOLD = 3000;

/**
 * @param {View} view the outermost under `aria-hidden`, with its content complete
 * @param {boolean} hasBoxes false in a canvas, where nothing can be measured
 */
export function isWorthShowing(view, hasBoxes) {
  if (!hasBoxes || (view.textLength === 0 && view.controlCount === 0 && !view.control && !view.structured))
    return false;
  if (view.control && view.textLength === 0 && view.role === 'clickable') {
    // A backdrop listens for the click that dismisses its dialog.
    if (rectOf(view.el).width > MAX_ICON_PX || rectOf(view.el).height > MAX_ICON_PX) return false;
  } else if (!view.control && view.controlCount === 0 && !view.structured) {
    const text = drawnText(view).trim();
    const inControl = closestView(view, at => at.control) !== null;
    if (!(inControl ? /[\p{L}\p{N}]/u : TELLING_TEXT).test(text) || isLigature(view, text) || isLineNumbers(text))
      return false;
  }
  return isInPlainSight(view.el);
}

/**
 * An icon font draws a word as one glyph.
 * @param {View} view
 * @param {string} text
 */
function isLigature({ el }, text) {
  if (!/^[a-z][a-z\d_]{2,}$/.test(text)) return false;
  const { fontFamily, fontSize } = getComputedStyle(el.firstElementChild ?? el);
  return /icon|symbol|awesome/i.test(fontFamily) || (text.length > 3 && rectOf(el).width <= parseFloat(fontSize) * 1.1);
}

/** @param {string} text */
function isLineNumbers(text) {
  const lines = text
    .split('\n')
    .map(line => line.trim())
    .filter(line => /[\p{L}\p{N}]/u.test(line));
  return (
    lines.length > 2 &&
    lines.every((line, index) => /^\d+$/.test(line) && (index === 0 || Number(line) > Number(lines[index - 1]))) &&
    Number(lines[2]) - Number(lines[1]) === 1
  );
}

/**
 * @param {View[]} ariaHidden the outermost ones
 * @param {View} root
 */
export function removeTwins(ariaHidden, root) {
  /** @type {Set<string|null>|undefined} */
  let addresses;
  /** @param {View} link */
  const leadsNowhereNew = link => {
    if (!addresses) {
      const known = (addresses = new Set());
      eachView(root, view => view.role === 'link' && !view.ariaHidden && known.add(attribute(view.el, 'href')));
    }
    const address = attribute(link.el, 'href') ?? '';
    return !/^(#?$|javascript:)/.test(address) && addresses.has(address);
  };
  for (const view of ariaHidden.filter(isInModel)) {
    /** @type {View[]} */
    const links = [];
    eachView(view, inner => inner.role === 'link' && links.push(inner));
    if (repeatsNeighbour(view)) removeView(view);
    else if (view.looseLength === 0 || view.role === 'link') links.filter(leadsNowhereNew).forEach(removeView);
  }
}

/**
 * A long page's menus and advertisements, which their author hid from readers, are worth one line until they are asked for.
 * @param {View} view
 * @param {View} root
 * @returns {number} how many links it has, if it is such a block; else 0
 */
export function foldedLinksIn(view, root) {
  const isAside = root.textLength >= LEAST_PAGE_CHARS_TO_FOLD && view.textLength < root.textLength / 4;
  if (
    !view.parent ||
    view.parent.ariaHidden ||
    view.control ||
    !isAside ||
    view.textLength < LEAST_FOLDED_CHARS ||
    view.looseLength > view.textLength * 0.7
  )
    return 0;
  let links = 0;
  eachView(view, inner => (links += +(inner.control && inner.tag === 'a')));
  return links >= LEAST_FOLDED_LINKS && links >= view.controlCount * 0.75 ? links : 0;
}

/** @param {string} text */
const wordsOf = text => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** @param {View} view */
function repeatsNeighbour(view) {
  const words = wordsOf(drawnText(view));
  const letters = words.join('');
  if (letters === '') return false;
  const isControl = view.control || view.controlCount > 0;
  for (let at = view, parent = at.parent; parent; at = parent, parent = at.parent) {
    const siblings = parent.children.filter(child => child === at || saidBy(child, Infinity, true) !== '');
    const index = siblings.indexOf(at);
    const near = siblings.slice(Math.max(index - NEIGHBOURS, 0), index + NEIGHBOURS + 1).filter(child => child !== at);
    const label = parent.annotated ? attribute(parent.el, 'aria-label') : null;
    for (const other of label ? [...near, label] : near) {
      const isView = typeof other !== 'string';
      if (isControl && !(isView && (other.control || other.controlCount > 0))) continue;
      const said = wordsOf(saidBy(other, letters.length * 3 + 80, false));
      // A formula for screen readers has the same letters as the drawn one, in another order.
      const isSame =
        isView && other.unseen
          ? [...said.join('')].sort().join('') === [...letters].sort().join('')
          : said.join('') === letters;
      if (isSame && isView && other.unseen) {
        eachView(other, inner => (inner.unseen = ''));
        other.block = view.block;
      }
      if (isSame) return true;
      const isHeard = !isView || !other.unseen || closestView(parent, outer => outer.control) !== null;
      if (
        !isControl &&
        isHeard &&
        (other === label || !view.block || words.length > 2) &&
        ` ${said.join(' ')} `.includes(` ${words.join(' ')} `)
      )
        return true;
    }
    // The same word in the next cell or item is another fact.
    if (near.length > 0 || /^(cell|gridcell|columnheader|listitem)$/.test(parent.role)) return false;
  }
  return false;
}

/**
 * @param {View|string} item
 * @param {number} maxLength
 * @param {boolean} roughly only whether it says anything matters
 * @returns {string} its text, or the name or value that stands for that
 */
function saidBy(item, maxLength, roughly) {
  if (typeof item === 'string') return item.length > maxLength ? '' : item.trim();
  if (item.ariaHidden || item.textLength > maxLength) return '';
  if (item.textLength > 0) return roughly ? '…' : drawnText(item, inner => inner.ariaHidden);
  if (item.tag === 'textarea' || item.tag === 'select' || item.tag === 'input')
    return isPassword(item.el) ? '' : fieldValue(item.el);
  return (
    (item.annotated ? attribute(item.el, 'aria-label') : item.tag === 'img' ? attribute(item.el, 'alt') : null) ?? ''
  );
}
