// Decides whether an element can be acted on now, and where.

import { frameOwnerOf } from '../boot/bridge.js';
import { idOf, liveElement } from '../boot/ids.js';
import { nextFrame } from '../boot/settle.js';
import { centreOf, elementAt, isInShownArea, rectOf } from '../dom/geometry.js';
import {
  activeElement,
  ancestorsOf,
  containsDeep,
  matchesCss,
  parentOf,
  selfAndAncestors,
  textContentOf,
} from '../dom/tree.js';
import { barOver, boxesOf, fillsViewport, findPoint, isControlTag, reaches, surfacesOf } from '../model/reach.js';
import { isDisabled } from '../model/states.js';
import { isShown, pictureOf } from '../model/visibility.js';
import { liftPoint } from '../tab/frames.js';
import { describeCover } from '../target/candidates.js';
import { armGuard } from './guard.js';
import { isStill } from './motion.js';
import { paneAround } from './scroll.js';

/** @import { Readiness } from '../calls.js' */

const PAST_MIDDLE_PX = 4;
const HOVERED_LEVELS = 6;
/** Where to put an element in its scrolling pane, in turn, to get it out from under fixed bars. */
const ALIGNMENTS = /** @type {const} */ (['center', 'end', 'start']);

/** @param {Element} element */
function isBlocked(element) {
  if (element instanceof HTMLLabelElement && element.control) return isDisabled(element.control);
  // A disabled button gets no events, so its tooltip, and its name, are on a box around it.
  const isWrapper =
    matchesCss(element, ':not(a,button,[role]):has(> button:disabled:only-child)') &&
    textContentOf(element).trim() === textContentOf(element.children[0]).trim();
  return isWrapper || isDisabled(element) || Element.prototype.closest.call(element, 'button:disabled') !== null;
}

/**
 * @param {Element} element
 * @param {ScrollLogicalPosition} alignment
 */
export async function reveal(element, alignment = 'center') {
  const surface = (element instanceof HTMLAreaElement && pictureOf(element)) || surfacesOf(element)[0];
  const hasBox = (/** @type {Element} */ at) => Element.prototype.getClientRects.call(at).length > 0;
  const inside = [surface, ...Element.prototype.querySelectorAll.call(surface, ':scope > *')];
  const anchor = inside.find(hasBox) ?? selfAndAncestors(surface).find(hasBox) ?? surface;
  const before = rectOf(anchor);
  Element.prototype.scrollIntoView.call(anchor, { block: alignment, inline: alignment, behavior: 'instant' });
  const after = rectOf(anchor);
  // Scroll handlers, and frames in other processes, catch up with the next frame.
  if (window !== top || before.x !== after.x || before.y !== after.y) await nextFrame();
}

/**
 * Scrolls until a press can reach the element, if any scrolling helps.
 * @param {Element} element
 */
async function uncover(element) {
  let found = findPoint(element);
  for (const alignment of ALIGNMENTS) {
    if ('point' in found) break;
    if (fillsViewport(barOver(found.cover, element))) break;
    await reveal(element, alignment);
    found = findPoint(element);
    const bar = 'cover' in found && barOver(found.cover, element);
    const pane = bar && paneAround(element, { x: 0, y: 1 });
    if (!bar || !pane) continue;
    const box = rectOf(surfacesOf(element)[0]);
    const top = innerHeight - bar.bottom > bar.top ? box.top - bar.bottom - 1 : box.bottom - bar.top + 1;
    Element.prototype.scrollBy.bind(pane)({ top, behavior: 'instant' });
    await nextFrame();
    found = findPoint(element);
  }
  return found;
}

/**
 * A field's own placeholder, icon or rendering lies over it without keeping anyone from typing.
 * @param {Element} cover
 * @param {Element} field
 */
function isPartOfWidget(cover, field) {
  const parent = parentOf(field);
  const widget = [parent, parent && parentOf(parent)].find(at => at && at !== document.body && containsDeep(at, cover));
  if (!widget || widget === document.documentElement) return false;
  const layers = [...selfAndAncestors(cover)];
  const isOverlay = layers.slice(0, layers.indexOf(widget)).some(at => getComputedStyle(at).position === 'fixed');
  return !isOverlay && Element.prototype.querySelectorAll.call(widget, 'input,textarea,select').length <= 2;
}

/**
 * Where the pointer rests on the row or card that an element is in. Some controls come within reach only then.
 * @param {Element} element
 */
function pointAround(element) {
  const around = ancestorsOf(element)
    .take(HOVERED_LEVELS)
    .filter(at => !matchesCss(at, 'body,html'));
  return around.map(findPoint).find(found => 'point' in found)?.point ?? null;
}

/**
 * @param {Element} element
 * @param {{intent: 'press' | 'point' | 'focus', tolerant: boolean, realign?: number | null}} request
 *   `realign` forces a scroll, for when a parent frame hides a point that looks fine from here.
 * @returns {Promise<Readiness>}
 */
export async function aim(element, { intent, tolerant, realign }) {
  if (!isShown(element)) return { state: 'hidden' };
  if (intent !== 'point' && isBlocked(element)) return { state: 'disabled' };
  if (typeof realign === 'number') await reveal(element, ALIGNMENTS[realign % ALIGNMENTS.length]);
  if (intent !== 'focus' && !(await isStill(element, tolerant))) return { state: 'moving' };

  const found = await uncover(element);
  if (!liveElement(idOf(element))) return { state: 'stale' };
  if ('point' in found) {
    if (intent === 'press') armGuard(found.surface);
    return { state: 'ready', ...found.point };
  }
  const { cover } = found;
  if (
    intent === 'focus' &&
    (!cover || activeElement() === element || containsDeep(cover, element) || isPartOfWidget(cover, element))
  ) {
    return { state: 'ready', ...centreOf(rectOf(element)) };
  }
  if (
    cover &&
    isControlTag(element) &&
    getComputedStyle(element).pointerEvents === 'none' &&
    containsDeep(cover, element)
  ) {
    return intent === 'point'
      ? { state: 'ready', ...centreOf(rectOf(element)) }
      : { state: 'untouchable', hoverAt: pointAround(element) };
  }
  if (cover) return { state: 'covered', by: describeCover(cover, element) };
  return boxesOf(element).length ? { state: 'offscreen', hoverAt: pointAround(element) } : { state: 'hidden' };
}

/**
 * @param {{frameId: string, x: number, y: number, press: boolean}} request
 * @returns {Readiness}
 */
export function aimThroughFrame(request) {
  const owner = frameOwnerOf(request.frameId);
  const point = liftPoint(request);
  if (!owner || !point) return { state: 'stale' };
  if (!isShown(owner)) return { state: 'hidden' };
  const hit = isInShownArea(point) && elementAt(point);
  if (!hit) return { state: 'offscreen', hoverAt: null };
  if (hit !== owner) return { state: 'covered', by: describeCover(hit, owner) };
  if (request.press) armGuard(null);
  return { state: 'ready', ...point };
}

/**
 * Where to let go of a drag. What is being dragged may cover the place, so nothing is asked of what is on top.
 * @param {Element} element
 * @param {{from: {x: number, y: number}}} request Where the drag began, in this document's viewport.
 */
export async function dropPoint(element, { from }) {
  const first = rectOf(element);
  if (!isInShownArea(centreOf(first)) || !('point' in findPoint(element))) await reveal(element, 'nearest');
  const found = findPoint(element);
  const point = 'point' in found ? found.point : centreOf(rectOf(element));
  // A list makes room only once the pointer is past a row's middle.
  /** @type {(start: number, low: number, high: number) => number} */
  const beyond = (start, low, high) =>
    (start < low ? 1 : start > high ? -1 : 0) * Math.min(PAST_MIDDLE_PX, (high - low) / 8);
  const past = {
    x: point.x + beyond(from.x, first.left, first.right),
    y: point.y + beyond(from.y, first.top, first.bottom),
  };
  return 'point' in found && reaches(found.surface, elementAt(past)) === 'no' ? point : past;
}

/**
 * Whether it is a button or link of a pixel or so, which no pointer reaches and a screen reader activates directly.
 * @param {Element} element
 */
export function isForScreenReaders(element) {
  if (!matchesCss(element, 'button,a[href],[role=button],[role=link]')) return false;
  const boxes = boxesOf(element);
  const isSpeck = (/** @type {DOMRect} */ box) =>
    box.width <= 2 && box.height <= 2 && box.left + scrollX >= -2 && box.top + scrollY >= -2;
  return (
    boxes.length > 0 &&
    boxes.every(isSpeck) &&
    isShown(element) &&
    !isBlocked(element) &&
    !('point' in findPoint(element))
  );
}
