// Whether an element is moving, or about to.

import { askHook } from '../boot/bridge.js';
import { nextFrame } from '../boot/settle.js';
import { centreOf, rectOf } from '../dom/geometry.js';
import { selfAndAncestors } from '../dom/tree.js';

/** A script that ran this recently may be moving things. */
const RECENT_TICK_MS = 120;
const REDRAW_MEMORY_MS = 500;
const MAX_GLIDE_MS = 500;

/** When an element last went while it was being watched. */
let lastLostAt = -Infinity;

/** @type {(element: Element) => Animation[]} */
const animationsOver = element =>
  [...selfAndAncestors(element)]
    .flatMap(at => Element.prototype.getAnimations.call(at))
    .filter(it => it.playState === 'running');

/** @type {(element: Element) => boolean} */
export const mayMove = element => askHook(Infinity).idleMs <= RECENT_TICK_MS || animationsOver(element).length > 0;

/**
 * Watching for movement costs frames, so it is done only when something could be causing any.
 * @param {Element} element
 * @param {boolean} tolerant Accepts a drift that is small for the element's size.
 */
export async function isStill(element, tolerant) {
  // On a page that keeps drawing itself anew, no element lasts long enough to be watched.
  if (!mayMove(element) || performance.now() - lastLostAt < REDRAW_MEMORY_MS) return true;
  const before = rectOf(element);
  const slack = tolerant ? Math.min(before.width, before.height) / 3 : 0.5;
  for (let frame = 0; frame < 2; frame++) {
    await nextFrame();
    if (!element.isConnected) lastLostAt = performance.now();
    const [from, to] = [centreOf(before), centreOf(rectOf(element))];
    if (Math.hypot(to.x - from.x, to.y - from.y) > slack) return false;
  }
  return true;
}

/**
 * Waits out a short animation that takes the element from under the mouse, but not one that only dents or tints it.
 * @param {Element} element
 */
export async function finishGlide(element) {
  const deadline = performance.now() + MAX_GLIDE_MS;
  for (const animation of animationsOver(element)) {
    const { currentTime } = animation;
    const end = Number(animation.effect?.getComputedTiming().endTime);
    if (!(end <= MAX_GLIDE_MS)) continue;
    const now = rectOf(element);
    animation.currentTime = end - 1;
    const [from, to] = [centreOf(now), centreOf(rectOf(element))];
    animation.currentTime = currentTime;
    const leaves = Math.abs(to.x - from.x) > now.width / 2 || Math.abs(to.y - from.y) > now.height / 2;
    while (leaves && animation.playState === 'running' && performance.now() < deadline) await nextFrame();
  }
}
