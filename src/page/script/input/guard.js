// Checks each press as it arrives, and swallows one that would land on anything but its target. The page can change
// between aiming and pressing, and only the event itself proves where a press went.
import { runsCallbacks, signalService, wantsWholeClick } from '../dom/bridge.js';
import { boxOf, centreOf, elementAt, findPoint, isControlTag, listensForClicks, reaches, selfAndAncestors } from '../dom/point.js';
import { isHovered, matchesCss } from '../dom/tree.js';
import { finishGlide, mayMove } from './motion.js';

const GUARDED = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
/** What a press alone opens or focuses, often under a backdrop. */
const SERVED_BY_PRESS =
  '[aria-haspopup]:not([aria-haspopup=false]),[aria-expanded],[role=combobox],[contenteditable],select,textarea,' +
  'input:not([type=button],[type=checkbox],[type=image],[type=radio],[type=reset],[type=submit])';

/**
 * @type {{surface: Element | null, press: 'unseen' | 'hit' | 'missed', box?: DOMRect, at?: import('../dom/point.js').Point} | undefined}
 *   A null surface means that the press is meant for a child frame.
 */
let guard;
/** @type {{surface: Element, box: DOMRect, lost: boolean} | undefined} A press that arrived, whose release may not. */
let held;
let sawDrop = false;

/** @param {Event} event */
function judge(event) {
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent)) return;
  if (guard.press === 'unseen' && event.type.endsWith('down')) {
    guard.at = { x: event.clientX, y: event.clientY };
    const hit = guard.surface && reaches(guard.surface, elementAt(guard.at)) !== 'no';
    guard.press = hit ? 'hit' : 'missed';
    guard.box = guard.surface ? boxOf(guard.surface) : undefined;
    if (hit) signalService({ type: 'pressArrived' });
  }
  if (guard.press === 'missed') {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/**
 * @param {Element} surface
 * @param {DOMRect} box Where it was.
 */
function isRedrawn(surface, box) {
  const under = surface.isConnected ? null : elementAt(centreOf(box));
  return under !== null && selfAndAncestors(under).some(at => Node.prototype.isEqualNode.call(at, surface));
}

/**
 * Whether something has come over an element that needs the release too.
 * @param {Element} surface
 * @param {import('../dom/point.js').Point} at
 */
function isCutOff(surface, at) {
  if (matchesCss(surface, SERVED_BY_PRESS) || !Element.prototype.checkVisibility.call(surface, { visibilityProperty: true })) return false;
  const needsRelease = wantsWholeClick(surface) || matchesCss(surface, '[onclick]') || (isControlTag(surface) && !listensForClicks(surface));
  return needsRelease && reaches(surface, elementAt(at)) === 'no';
}

/** @param {PointerEvent} event */
function judgeRelease({ isTrusted, button, pointerId, clientX: x, clientY: y }) {
  if (!held || !isTrusted) return;
  const { surface, box } = held;
  const now = boxOf(surface);
  const isBeside = now.width > 0 && (x < now.left || x > now.right || y < now.top || y > now.bottom);
  const isCovered = button === 0 && !Element.prototype.hasPointerCapture.call(surface, pointerId) && isCutOff(surface, { x, y });
  held.lost = isRedrawn(surface, box) || isCovered || (isBeside && reaches(surface, elementAt({ x, y })) === 'no');
}

/** Whether the button came up beside the element, on a copy of it, or on what came over it. */
export function wasReleaseLost() {
  const lost = held?.lost === true;
  held = undefined;
  return lost;
}

function noteDrop() {
  sawDrop = true;
}

/** Whether a drop arrived since this was last asked. */
export function takeDrop() {
  const saw = sawDrop;
  sawDrop = false;
  return saw;
}

function listenFirst() {
  for (const type of GUARDED) addEventListener(type, judge, true);
  // A guard left by a call that was cut short must not swallow the clicks that keys make.
  addEventListener('keydown', disarmGuard, true);
  addEventListener('pointerup', judgeRelease, true);
  addEventListener('drop', noteDrop, true);
}

listenFirst();

/** @param {Element | null} surface */
export function armGuard(surface) {
  // `document.open` removes listeners.
  listenFirst();
  held = undefined;
  // A press on a frame is an event in that frame, which cannot be seen from here.
  guard = { surface, press: surface instanceof HTMLIFrameElement ? 'hit' : 'unseen' };
}

export function disarmGuard() {
  guard = undefined;
}

/**
 * Called between press and release. A press can shift the layout, as when leaving a field shows its error, and a
 * release beside the target would make no click.
 * @returns {Promise<{hit: boolean, redrawn?: boolean, doubtful?: boolean, movedTo?: import('../dom/point.js').Point}>}
 */
export async function confirmPress() {
  if (guard?.surface && guard.press === 'unseen' && !runsCallbacks() && isHovered(guard.surface)) guard.press = 'hit';
  if (guard?.press !== 'hit') return { hit: false };
  const { surface, box, at } = guard;
  disarmGuard();
  if (!surface || !box) return { hit: true };
  if (!surface.isConnected) return { hit: true, redrawn: isRedrawn(surface, box) };
  const restless = mayMove(surface);
  if (restless) await finishGlide(surface);
  const now = boxOf(surface);
  const found = Math.hypot(now.x - box.x, now.y - box.y) > 2 ? findPoint(surface) : undefined;
  // What the press itself sent out of reach has had its effect.
  if (found && !('point' in found)) return { hit: true };
  const doubtful = restless || (!found && at !== undefined && isCutOff(surface, at));
  if (doubtful) held = { surface, box: now, lost: false };
  return { hit: true, doubtful, movedTo: found?.point };
}
