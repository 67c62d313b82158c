// Carries points from a child frame's viewport into this one's.
import { frameOwnerOf } from './bridge.js';
import { armGuard } from './guard.js';
import { boxOf, centreOf, elementAt, selfAndAncestors } from './point.js';
import { describeCover } from './target.js';
import { isShown } from './visibility.js';

/**
 * The rotation, scale and skew that an element is drawn with.
 * @param {Element} element
 */
function distortionOf(element) {
  const total = new DOMMatrix();
  for (const at of selfAndAncestors(element)) {
    const { transform, rotate, scale, zoom } = getComputedStyle(at);
    const own = new DOMMatrix().scaleSelf(parseFloat(zoom) || 1);
    if (/^[-\d.]+deg$/.test(rotate)) own.rotateSelf(parseFloat(rotate));
    if (scale !== 'none') own.scaleSelf(...scale.split(' ').map(Number));
    total.preMultiplySelf(own.multiplySelf(new DOMMatrix(transform)));
  }
  return total;
}

/**
 * @param {{frameId: string, x: number, y: number}} request
 * @returns {import('./point.js').Point | undefined}
 */
export function liftPoint({ frameId, x, y }) {
  const owner = frameOwnerOf(frameId);
  if (!(owner instanceof HTMLElement) || !owner.isConnected) return undefined;
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  // However a box is transformed, its centre is the centre of its bounds.
  const across = x + owner.clientLeft + parseFloat(paddingLeft) - owner.offsetWidth / 2;
  const down = y + owner.clientTop + parseFloat(paddingTop) - owner.offsetHeight / 2;
  const { a, b, c, d } = distortionOf(owner);
  const centre = centreOf(boxOf(owner));
  return { x: centre.x + a * across + c * down, y: centre.y + b * across + d * down };
}

/**
 * @param {{frameId: string, x: number, y: number, press: boolean}} request
 * @returns {import('./target.js').Aim}
 */
export function aimThroughFrame(request) {
  const owner = frameOwnerOf(request.frameId);
  const point = liftPoint(request);
  if (!owner || !point) return { state: 'stale' };
  if (!isShown(owner)) return { state: 'hidden' };
  const hit = elementAt(point);
  if (!hit) return { state: 'offscreen' };
  if (hit !== owner) return { state: 'covered', by: describeCover(hit, owner) };
  if (request.press) armGuard(null);
  return { state: 'ready', ...point };
}

/** @param {string[]} frameIds */
export function shownFrames(frameIds) {
  return frameIds.filter(frameId => {
    const owner = frameOwnerOf(frameId);
    return owner?.isConnected && isShown(owner);
  });
}
