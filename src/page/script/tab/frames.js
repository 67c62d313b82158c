// Carries points from a child frame's viewport into this one's.
import { frameOwnerOf } from '../dom/bridge.js';
import { boxOf, centreOf } from '../dom/point.js';
import { isShown } from '../dom/visibility.js';

/** @typedef {import('../dom/point.js').Point} Point */

const PROBE_STEP_PX = 8;
const MAX_CORRECTIONS = 8;

/**
 * Where a point of the viewport lies in an element's padding box. Only an event's offset takes every transform
 * and perspective into account.
 * @param {Element} element
 * @param {number} clientX
 * @param {number} clientY
 */
function offsetIn(element, clientX, clientY) {
  const probe = new PointerEvent('tabyard-probe', { clientX, clientY, view: window });
  // The offset is worked out on first use, and an event forgets a target in a shadow tree once it is over.
  element.addEventListener(probe.type, () => probe.offsetX, { once: true });
  element.dispatchEvent(probe);
  return { x: probe.offsetX, y: probe.offsetY };
}

/**
 * Inverts `offsetIn` by Newton's method, which takes one step unless there is perspective.
 * @param {{frameId: string, x: number, y: number}} request
 * @returns {Point | undefined}
 */
export function liftPoint({ frameId, x, y }) {
  const owner = frameOwnerOf(frameId);
  if (!owner?.isConnected) return undefined;
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  const zoom = owner.currentCSSZoom ?? 1;
  const guess = centreOf(boxOf(owner));
  for (let round = 0; round < MAX_CORRECTIONS; round++) {
    const at = offsetIn(owner, guess.x, guess.y);
    const miss = { x: (x + parseFloat(paddingLeft)) * zoom - at.x, y: (y + parseFloat(paddingTop)) * zoom - at.y };
    if (Math.hypot(miss.x, miss.y) < 0.25) break;
    const [right, down] = [offsetIn(owner, guess.x + PROBE_STEP_PX, guess.y), offsetIn(owner, guess.x, guess.y + PROBE_STEP_PX)];
    const steps = new DOMMatrix([right.x - at.x, right.y - at.y, down.x - at.x, down.y - at.y, 0, 0]).inverse().transformPoint(miss);
    if (!Number.isFinite(steps.x + steps.y)) break;
    guess.x += steps.x * PROBE_STEP_PX;
    guess.y += steps.y * PROBE_STEP_PX;
  }
  return guess;
}

/** @param {{frameIds: string[]}} request */
export function shownFrames({ frameIds }) {
  return frameIds.filter(frameId => {
    const owner = frameOwnerOf(frameId);
    return owner?.isConnected && isShown(owner);
  });
}
