// The boxes that move a list, and the room that it has in them.

import { extentOf, rectOf } from '../dom/geometry.js';
import { containsDeep, selfAndAncestors, textContentOf } from '../dom/tree.js';
import { paneAround } from '../input/scroll.js';
import { cellsIn } from '../model/cells.js';
import { partsOf } from '../model/view.js';

/** @import { View } from '../model/view.js' */

const LEAST_WHEELED_HEIGHT = 50;
const NEIGHBOURS_LOOKED_AT = 5;
const WIDEST_EMPTY_CELL = 300;

/** @type {(element: Element) => Element | undefined} */
export const upDownPaneOf = element => paneAround(element, { x: 0, y: 1 });

/**
 * The part of the viewport through which a pane shows its content.
 * @param {Element} [pane]
 */
export function windowOf(pane) {
  if (!pane || pane === document.scrollingElement) return new DOMRect(0, 0, innerWidth, innerHeight);
  const { x, y } = rectOf(pane);
  return new DOMRect(x, y, extentOf(pane, 'clientWidth'), extentOf(pane, 'clientHeight'));
}

/** @type {(pane: Element, place: {left?: number, top?: number}) => void} */
export const scrollPaneTo = (pane, place) => Element.prototype.scrollTo.bind(pane)({ ...place, behavior: 'instant' });

/**
 * The height that is kept for a list in its pane: its own, and the empty space up to its neighbours.
 * @param {Element} list
 * @param {Element} pane
 * @returns {{top: number, bottom: number}} in the viewport
 */
export function roomOf(list, pane) {
  const start = windowOf(pane).top - extentOf(pane, 'scrollTop');
  const room = { top: start, bottom: start + extentOf(pane, 'scrollHeight') };
  if (containsDeep(list, pane)) return room;
  for (const at of selfAndAncestors(list)) {
    if (at === pane) break;
    const own = rectOf(at);
    for (const side of /** @type {const} */ (['previousElementSibling', 'nextElementSibling'])) {
      for (let [other, count] = [at[side], 0]; other && count < NEIGHBOURS_LOOKED_AT; other = other[side], count++) {
        const { top, bottom, height } = rectOf(other);
        if (
          height === 0 ||
          /sticky|fixed|absolute/.test(getComputedStyle(other).position) ||
          textContentOf(other).trim() === ''
        )
          continue;
        if (bottom <= own.top + 1) room.top = Math.max(room.top, bottom);
        else if (top >= own.bottom - 1) room.bottom = Math.min(room.bottom, top);
        else Object.assign(room, { top: Math.max(room.top, own.top), bottom: Math.min(room.bottom, own.bottom) });
      }
    }
  }
  return room;
}

/**
 * A box without a scrollbar that these rows fill or overflow. A script may move them in it when the wheel turns.
 * @param {Element} row one of them
 * @param {number} span the height of them all
 */
export function wheeledBoxOf(row, span) {
  const [pane, rowHeight] = [upDownPaneOf(row), rectOf(row).height];
  for (const box of selfAndAncestors(row).drop(1)) {
    if (box === pane || box === document.documentElement) break;
    const { height } = rectOf(box);
    if (
      height < Math.max(LEAST_WHEELED_HEIGHT, 2 * rowHeight) ||
      height > 1.5 * innerHeight ||
      !/hidden|clip/.test(getComputedStyle(box).overflowY)
    )
      continue;
    if (
      span > height + 2 ||
      (span > height - 1.5 * rowHeight && String(box.computedStyleMap().get('height')) !== 'auto')
    )
      return box;
  }
  return undefined;
}

/**
 * Whether a cell stays at an edge while the others move sideways.
 * @param {Element} cell
 * @param {Element} pane
 */
export function isPinned(cell, pane) {
  return selfAndAncestors(cell)
    .take(3)
    .some(at => {
      const { position, left, right } = getComputedStyle(at);
      return (
        position === 'sticky' && (left !== 'auto' || right !== 'auto') && rectOf(at).width < windowOf(pane).width - 20
      );
    });
}

/**
 * The drawn cells of a row, without the spacers that stand for the others.
 * @param {View} row
 * @returns {View[]}
 */
export function drawnCellsOf(row) {
  if (row.role === 'row')
    return cellsIn(row).filter(
      cell => cell.textLength > 0 || cell.annotated || rectOf(cell.el).width <= WIDEST_EMPTY_CELL,
    );
  if (row.sideBySide || row.holdsPlaced) return partsOf(row);
  // In a sheet whose cells are all placed by coordinates, a row is those that are level.
  const { top } = rectOf(row.el);
  return row.placed && row.parent ? partsOf(row.parent).filter(cell => Math.abs(rectOf(cell.el).top - top) < 2) : [];
}

/**
 * The pane that has to be scrolled sideways for all of a row's cells to be drawn, if there is one.
 * @param {View} row
 */
export function sidewaysPaneOf(row) {
  const cells = drawnCellsOf(row);
  if (cells.length < 2) return undefined;
  const pane =
    paneAround(cells[cells.length >> 1].el, { x: 1, y: 0 }) ?? paneAround(cells[cells.length - 1].el, { x: 1, y: 0 });
  if (!pane || pane === document.scrollingElement) return undefined;
  const drawn = cells.reduce((sum, cell) => sum + (containsDeep(pane, cell.el) ? rectOf(cell.el).width + 4 : 0), 0);
  return drawn > windowOf(pane).width * 0.8 && drawn < extentOf(pane, 'scrollWidth') - 60 ? pane : undefined;
}
