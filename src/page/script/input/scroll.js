// Scrolls the pane that a wheel would.

import { nextFrame } from '../boot/settle.js';
import { centreOf, elementAt, extentOf, rectOf, shownArea } from '../dom/geometry.js';
import { containsDeep, matchesCss, pageRoot, selfAndAncestors } from '../dom/tree.js';
import { topModal } from '../model/modal.js';
import { findPoint } from '../model/reach.js';

/** @import { Point } from '../dom/geometry.js' */

const FRAMES_FOR_A_WHEEL = 4;

/**
 * @param {Element} element
 * @param {Point} by
 */
function canScroll(element, { x, y }) {
  const isPage = element === document.scrollingElement;
  const styles = (isPage ? [document.documentElement, pageRoot() ?? element] : [element]).map(at =>
    getComputedStyle(at),
  );
  const allows = (/** @type {'overflowX' | 'overflowY'} */ axis) =>
    isPage ? styles.every(style => !/hidden|clip/.test(style[axis])) : /auto|scroll/.test(styles[0][axis]);
  if (!isPage && element === document.documentElement) return false;
  const down = y && allows('overflowY') && extentOf(element, 'scrollHeight') > extentOf(element, 'clientHeight');
  return down || (x && allows('overflowX') && extentOf(element, 'scrollWidth') > extentOf(element, 'clientWidth'));
}

/**
 * The nearest box that scrolls that way: the element itself, one around it, or the page.
 * @param {Element} element
 * @param {Point} by
 */
export function paneAround(element, by) {
  return selfAndAncestors(element).find(at => canScroll(at, by));
}

/**
 * @param {Element} pane
 * @param {Point} by
 * @returns {Promise<boolean>} Whether it moved.
 */
export async function movePane(pane, by) {
  const place = () => `${extentOf(pane, 'scrollLeft')} ${extentOf(pane, 'scrollTop')}`;
  const before = place();
  Element.prototype.scrollBy.bind(pane)({ left: by.x, top: by.y, behavior: 'instant' });
  const moved = place() !== before;
  await nextFrame();
  return moved;
}

/**
 * Whether it could be a list, editor or map that moves its content by script, for the wheel.
 * @param {Element} element
 */
function mayFollowWheel(element) {
  return (
    !matchesCss(element, 'html,body') &&
    (matchesCss(element, 'canvas,svg') || /hidden|clip/.test(getComputedStyle(element).overflow))
  );
}

/** @type {{event?: Event, scrolled: boolean, over: AbortController} | undefined} */
let wheeling;

/**
 * @param {Element | undefined} target Without one, the page, or what is in its middle if a dialog is open or the
 *   page does not scroll.
 * @param {Point} by
 * @returns {Promise<'moved' | 'atEnd' | {wheelAt: Point}>}
 */
export async function scrollPane(target, by) {
  const page = target || topModal() ? null : document.scrollingElement;
  if (page && canScroll(page, by)) return (await movePane(page, by)) ? 'moved' : 'atEnd';
  const found = target && findPoint(target);
  const point = found && 'point' in found ? found.point : centreOf(target ? rectOf(target) : shownArea());
  const under = elementAt(point);
  // A grid's own box does not scroll, but the one inside it does.
  const start = target && (canScroll(target, by) || !containsDeep(target, under)) ? target : under;
  const pane = start && paneAround(start, by);
  const within = start
    ? selfAndAncestors(start)
        .filter(at => !pane || !containsDeep(at, pane))
        .toArray()
    : [];
  const isUnderPointer = start === under && pane !== target;
  if (pane && !(isUnderPointer && within.some(mayFollowWheel))) return (await movePane(pane, by)) ? 'moved' : 'atEnd';
  wheeling?.over.abort();
  const watch = /** @type {NonNullable<typeof wheeling>} */ (
    wheeling = { scrolled: false, over: new AbortController() }
  );
  const options = { capture: true, passive: true, signal: watch.over.signal };
  addEventListener('wheel', event => (watch.event = event), options);
  for (const box of [window, pane]) box?.addEventListener('scroll', () => (watch.scrolled = true), options);
  return { wheelAt: point };
}

/** @returns {Promise<boolean>} Whether the page took the wheel for itself, or anything scrolled. */
export async function finishWheel() {
  const watch = wheeling;
  const wasTaken = () => watch !== undefined && (watch.scrolled || watch.event?.defaultPrevented === true);
  for (let frame = 0; frame < FRAMES_FOR_A_WHEEL && !wasTaken(); frame++) await nextFrame();
  watch?.over.abort();
  wheeling = undefined;
  return wasTaken();
}
