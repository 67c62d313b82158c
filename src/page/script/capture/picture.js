// Measures the page for a screenshot.

import { rectOf } from '../dom/geometry.js';
import { matchesCss, pageRoot, selfAndAncestors } from '../dom/tree.js';

/** @import { Rectangle } from '../calls.js' */

/** @returns {Rectangle} */
export function viewportBox() {
  return { x: 0, y: 0, width: innerWidth, height: innerHeight };
}

/**
 * It has no width or no height if they do not meet.
 * @param {Rectangle} a
 * @param {Rectangle} b
 * @returns {Rectangle}
 */
function intersection(a, b) {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const [right, bottom] = [Math.min(a.x + a.width, b.x + b.width), Math.min(a.y + a.height, b.y + b.height)];
  return { x, y, width: Math.max(0, right - x), height: Math.max(0, bottom - y) };
}

/**
 * The part of an element's box that the panes and the frame around it let show.
 * @param {Element} element
 * @param {Rectangle} [box]
 */
export function unclippedBox(element, box = rectOf(element)) {
  let shown = intersection(box, window === top ? box : viewportBox());
  let { position } = getComputedStyle(element);
  for (const outer of selfAndAncestors(element).drop(1)) {
    if (position === 'fixed' || matchesCss(outer, 'html,body')) break;
    const style = getComputedStyle(outer);
    if (style.display === 'contents' || (position === 'absolute' && style.position === 'static')) continue;
    position = style.position;
    if (style.display === 'inline') continue;
    const pane = rectOf(outer);
    const [across, down] = [style.overflowX, style.overflowY].map(overflow => (overflow === 'visible' ? shown : pane));
    shown = intersection(shown, { x: across.x, width: across.width, y: down.y, height: down.height });
  }
  return shown;
}

/** Whether the page overflows to the left, so that scroll positions count from its right edge. */
export function startsAtRight() {
  const { direction, writingMode } = getComputedStyle(pageRoot() ?? document.documentElement);
  return writingMode === 'horizontal-tb' ? direction === 'rtl' : writingMode.endsWith('rl');
}

/**
 * @param {{x: number, y: number}} by
 * @returns {{x: number, y: number}} How far it went.
 */
export function shiftPage({ x, y }) {
  const [left, top] = [scrollX, scrollY];
  scrollBy({ left: x, top: y, behavior: 'instant' });
  return { x: scrollX - left, y: scrollY - top };
}
