// Puts children in the order in which they are seen, where style has moved them from that of the document.

import { rectOf } from '../dom/geometry.js';
import { attribute } from '../dom/tree.js';
import { partsOf } from './view.js';

/** @import { View } from './view.js' */

/**
 * @param {View} view
 * @param {View[]} present some of its children
 * @param {View[]} wanted the same, in the order that they should have
 */
function refill(view, present, wanted) {
  const moving = new Set(present);
  let next = 0;
  view.children.forEach((child, index) => {
    if (typeof child !== 'string' && moving.has(child)) view.children[index] = wanted[next++];
  });
}

/**
 * For the items of a flex or grid box.
 * @param {View} view
 * @param {boolean} isReversed
 */
export function sortByStyle(view, isReversed) {
  const parts = partsOf(view).filter(part => !part.placed);
  const sorted = parts.toSorted((a, b) => a.order - b.order);
  refill(view, parts, isReversed ? sorted.reverse() : sorted);
}

/**
 * For rows, cells and items of one kind that are each placed by coordinates.
 * @param {View} view
 * @returns {boolean} whether its children are such
 */
export function sortByPlace(view) {
  const isRow = view.role === 'row';
  const parts = isRow
    ? /** @type {View[]} */ (view.children.filter(child => typeof child !== 'string'))
    : partsOf(view);
  const kind = parts.findLast(part => part.placed);
  if (!kind || !(view.el instanceof HTMLElement)) return false;
  /** @type {(part: View) => string} */
  const kindOf = part =>
    part.role.replace('clickable', '') || `${part.tag} ${attribute(part.el, 'class')?.split(' ')[0]}`;
  const wanted = kindOf(kind);
  const alike = parts.filter(part => isRow || kindOf(part) === wanted);
  if (alike.length < 2 || alike.length < parts.length / 2) return false;
  const rects = new Map(alike.map(part => [part, rectOf(part.el)]));
  refill(
    view,
    alike,
    alike.toSorted((a, b) => {
      const [first, second] = /** @type {DOMRect[]} */ ([rects.get(a), rects.get(b)]);
      const isLevel = isRow || Math.abs(first.top - second.top) < Math.min(first.height, second.height) / 2;
      return isLevel
        ? (first.left - second.left) * (getComputedStyle(view.el).direction === 'rtl' ? -1 : 1)
        : first.top - second.top;
    }),
  );
  return true;
}
