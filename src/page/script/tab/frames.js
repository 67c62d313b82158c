// Carries points from a child frame's viewport into this one's.

import { frameOwnerOf } from '../boot/bridge.js';
import { centreOf, rectOf } from '../dom/geometry.js';
import { isShown } from '../model/visibility.js';

/** @import { Calls } from '../calls.js' */
/** @import { Point } from '../dom/geometry.js' */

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
  const guess = centreOf(rectOf(owner));
  for (let round = 0; round < MAX_CORRECTIONS; round++) {
    const at = offsetIn(owner, guess.x, guess.y);
    const miss = { x: (x + parseFloat(paddingLeft)) * zoom - at.x, y: (y + parseFloat(paddingTop)) * zoom - at.y };
    if (Math.hypot(miss.x, miss.y) < 0.25) break;
    const [right, down] = [
      offsetIn(owner, guess.x + PROBE_STEP_PX, guess.y),
      offsetIn(owner, guess.x, guess.y + PROBE_STEP_PX),
    ];
    const steps = new DOMMatrix([right.x - at.x, right.y - at.y, down.x - at.x, down.y - at.y, 0, 0])
      .inverse()
      .transformPoint(miss);
    if (!Number.isFinite(steps.x + steps.y)) break;
    guess.x += steps.x * PROBE_STEP_PX;
    guess.y += steps.y * PROBE_STEP_PX;
  }
  return guess;
}

/**
 * Where a point of this viewport lies in that of the frame which `owner` holds.
 * @param {Element} owner
 * @param {Point} point
 * @returns {Point | undefined} undefined on the frame's border
 */
export function lowerPoint(owner, point) {
  const { left, top, width, height } = frameViewportOf(owner);
  const [at, zoom] = [offsetIn(owner, point.x, point.y), owner.currentCSSZoom ?? 1];
  const [x, y] = [at.x / zoom - left, at.y / zoom - top];
  return x >= 0 && y >= 0 && x < width && y < height ? { x, y } : undefined;
}

/**
 * Measured from the corner of its padding box.
 * @param {Element} owner
 */
function frameViewportOf(owner) {
  const style = getComputedStyle(owner);
  const [left, top, right, bottom] = [style.paddingLeft, style.paddingTop, style.paddingRight, style.paddingBottom].map(
    parseFloat,
  );
  return { left, top, width: owner.clientWidth - left - right, height: owner.clientHeight - top - bottom };
}

/**
 * The matrix that does what `liftPoint` does, for any point. Where the four corners go settles it, perspective included.
 * @param {{frameId: string}} request
 */
export function placeFrame({ frameId }) {
  const owner = frameOwnerOf(frameId);
  if (!owner?.isConnected) return undefined;
  const { width, height } = frameViewportOf(owner);
  const [a, b, c, d] = [
    [0, 0],
    [width, 0],
    [width, height],
    [0, height],
  ].map(([x, y]) => /** @type {Point} */ (liftPoint({ frameId, x, y })));
  const sides = new DOMMatrix([b.x - c.x, b.y - c.y, d.x - c.x, d.y - c.y, 0, 0]);
  const { x: across, y: down } = sides.inverse().transformPoint({ x: a.x - b.x + c.x - d.x, y: a.y - b.y + c.y - d.y });
  /** @type {Calls['placeFrame']['reply']} */
  // prettier-ignore
  const matrix = [
    (b.x - a.x + across * b.x) / width, (b.y - a.y + across * b.y) / width, 0, across / width,
    (d.x - a.x + down * d.x) / height, (d.y - a.y + down * d.y) / height, 0, down / height,
    0, 0, 1, 0,
    a.x, a.y, 0, 1,
  ];
  return matrix.every(Number.isFinite) ? matrix : undefined;
}

/** @param {{frameIds: string[]}} request */
export function shownFrames({ frameIds }) {
  return frameIds.filter(frameId => {
    const owner = frameOwnerOf(frameId);
    return owner?.isConnected && isShown(owner);
  });
}
