// Makes a point that is measured from an element's corner ready for the mouse.

import { frameOwnerOf } from '../../boot/bridge.js';
import { nextFrame } from '../../boot/settle.js';
import { unclippedBox } from '../../capture/picture.js';
import { centreOf, elementAt, extentOf, isInShownArea, rectOf, shownArea } from '../../dom/geometry.js';
import { containsDeep, matchesCss, selfAndAncestors } from '../../dom/tree.js';
import { Placement, standInFor } from '../../model/placement.js';
import { isShown } from '../../model/visibility.js';
import { liftPoint } from '../../tab/frames.js';
import { describeCover } from '../../target/candidates.js';
import { isStill } from '../motion.js';
import { isSeeThrough } from './hit.js';

/** @import { Point } from '../../dom/geometry.js' */

/**
 * @typedef {{state: 'ready', point: Point, own: Point} | {state: 'outside', width: number, height: number} |
 *   {state: 'covered', by: string} | {state: 'hidden' | 'moving' | 'offscreen'}} OffsetAim
 *   `point` is in the tab's viewport, and `own` in this document's.
 */

/**
 * @param {Element} element
 * @param {{offset: Point, placement: number[][], tolerant: boolean}} request
 * @returns {Promise<OffsetAim>}
 */
export async function aimAtOffset(element, { offset, placement: matrices, tolerant }) {
  const [placement, standIn] = [new Placement(matrices), standInFor(element)];
  if (!isShown(element)) return { state: 'hidden' };
  if (!(await isStill(standIn, tolerant))) return { state: 'moving' };
  const placedArea = shownArea();
  for (let hasScrolled = false; ; hasScrolled = true) {
    const box = placement.boxOf(element);
    if (!box) return { state: 'hidden' };
    const { width, height } = box;
    if (offset.x > width || offset.y > height) return { state: 'outside', width, height };
    // The far edges belong to the neighbours.
    const point = {
      x: box.x + Math.min(offset.x, Math.max(width - 1, 0)),
      y: box.y + Math.min(offset.y, Math.max(height - 1, 0)),
    };
    const own = placement.lower(point);
    const obstacle = obstacleAt(own, standIn);
    if (!obstacle) {
      // The placement does not know how far a phone's screen has been panned since.
      const { x, y } = shownArea();
      return { state: 'ready', point: { x: point.x + placedArea.x - x, y: point.y + placedArea.y - y }, own };
    }
    if (hasScrolled) return obstacle;
    await centrePoint(standIn, own);
  }
}

/**
 * @param {Point} point
 * @param {Element} element
 * @returns {OffsetAim|undefined}
 */
function obstacleAt(point, element) {
  const hit = isInShownArea(point) && elementAt(point);
  if (hit && containsDeep(element, hit)) return undefined;
  const isClipped = unclippedBox(element, { x: point.x - 1, y: point.y - 1, width: 2, height: 2 });
  if (!hit || isClipped.width === 0 || isClipped.height === 0) return { state: 'offscreen' };
  const layers = selfAndAncestors(hit).filter(layer => !containsDeep(layer, element));
  const isInTheWay = layers.some(layer => !isSeeThrough(layer) || getComputedStyle(layer).position === 'fixed');
  return isInTheWay ? { state: 'covered', by: describeCover(hit, element) } : undefined;
}

/**
 * Scrolls each pane around an element, and the page, so that a point of it comes to their middle. The element may be
 * larger than they are.
 * @param {Element} element
 * @param {Point} point
 * @returns {Promise<Point>} where the point is then
 */
async function centrePoint(element, point) {
  const start = rectOf(element);
  const now = () => ({ x: point.x + rectOf(element).x - start.x, y: point.y + rectOf(element).y - start.y });
  for (const pane of selfAndAncestors(element).drop(1)) {
    const overflows =
      extentOf(pane, 'scrollHeight') > extentOf(pane, 'clientHeight') ||
      extentOf(pane, 'scrollWidth') > extentOf(pane, 'clientWidth');
    if (
      !overflows ||
      pane === document.scrollingElement ||
      matchesCss(pane, 'html') ||
      !/auto|scroll/.test(getComputedStyle(pane).overflow)
    )
      continue;
    const { x, y, width, height } = rectOf(pane);
    Element.prototype.scrollBy.bind(pane)({
      left: now().x - x - width / 2,
      top: now().y - y - height / 2,
      behavior: 'instant',
    });
  }
  const middle = centreOf(shownArea());
  scrollBy({ left: now().x - middle.x, top: now().y - middle.y, behavior: 'instant' });
  if (window === top && !isInShownArea(now())) {
    // Only this pans a phone's screen, and only to an element's start, middle or end.
    const [inline, block] = [(point.x - start.x) / start.width, (point.y - start.y) / start.height].map(thirdOf);
    Element.prototype.scrollIntoView.call(element, { inline, block, behavior: 'instant' });
  }
  await nextFrame();
  return now();
}

/** @type {(share: number) => ScrollLogicalPosition} */
const thirdOf = share => (share < 1 / 3 ? 'start' : share < 2 / 3 ? 'center' : 'end');

/**
 * Scrolls to a point of a child frame's viewport.
 * @param {{frameId: string} & Point} request
 * @returns {Promise<Point|undefined>} where it is then in this one's
 */
export async function revealInFrame(request) {
  const [owner, point] = [frameOwnerOf(request.frameId), liftPoint(request)];
  return owner && point && centrePoint(owner, point);
}
