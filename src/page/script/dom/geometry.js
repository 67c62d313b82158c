// Boxes and points of the viewport.

import { containsDeep, shadowRootOf, treeOf } from './tree.js';

/** @typedef {{x: number, y: number}} Point */

/** @param {Element} el */
export function rectOf(el) {
  return Element.prototype.getBoundingClientRect.call(el);
}

/**
 * @param {Element} el
 * @param {`client${'Width'|'Height'}`|`scroll${'Width'|'Height'|'Left'|'Top'}`} name
 * @returns {number}
 */
export function extentOf(el, name) {
  return Reflect.get(Element.prototype, name, el);
}

/** @param {Node} node */
export function contentRectOf(node) {
  const range = new Range();
  range.selectNodeContents((node instanceof Element && shadowRootOf(node)) || node);
  return range.getBoundingClientRect();
}

/** @type {(a: DOMRect, b: DOMRect) => boolean} */
export const rectsOverlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @type {(box: DOMRect) => Point} */
export const centreOf = box => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

/**
 * The innermost element at a point, through shadow roots.
 * @param {Point} point
 */
export function elementAt({ x, y }) {
  let found = Document.prototype.elementFromPoint.call(document, x, y);
  for (let root = found && shadowRootOf(found); root; root = shadowRootOf(found)) {
    const scope = root;
    let inner = scope.elementFromPoint(x, y);
    // Over slotted text the answer is the host, although the press goes to what holds the slot.
    if (inner === found) inner = scope.elementsFromPoint(x, y).find(under => treeOf(under) === scope) ?? null;
    if (!inner || inner === found || !found || !containsDeep(found, inner)) break;
    found = inner;
  }
  return found;
}

/** The part of the window that the mouse can reach: no scroll bars and, on a phone, only what the screen is panned to. */
export function shownArea() {
  if (!visualViewport) return new DOMRect(0, 0, innerWidth, innerHeight);
  return new DOMRect(visualViewport.offsetLeft, visualViewport.offsetTop, visualViewport.width, visualViewport.height);
}

/** @param {Point} point */
export function isInShownArea({ x, y }) {
  const { left, top, right, bottom } = shownArea();
  return x >= left && y >= top && x < right && y < bottom;
}

/** @param {DOMRect} rect */
export function isOnScreen(rect) {
  return rect.bottom > 0 && rect.right > 0 && rect.top < innerHeight && rect.left < innerWidth;
}
