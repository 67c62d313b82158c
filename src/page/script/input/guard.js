// Checks each press as it arrives, and swallows one that would land on anything but its target. The page can change
// between aiming and pressing, and only the event itself proves where a press went.

import { closedRootOf, runsCallbacks, signalService, wantsWholeClick } from '../boot/bridge.js';
import { guardWindow, onWindow, renewListeners } from '../boot/listeners.js';
import { centreOf, elementAt, rectOf, rectsOverlap } from '../dom/geometry.js';
import { activeElement, attribute, containsDeep, isHovered, matchesCss, selfAndAncestors } from '../dom/tree.js';
import { takesText } from '../model/fields.js';
import { findPoint, isControlTag, listensForClicks, reaches } from '../model/reach.js';
import { finishGlide, mayMove } from './motion.js';
import { lostByLeaving } from './verdict.js';

/** @import { Confirmation } from '../calls.js' */
/** @import { Point } from '../dom/geometry.js' */

const GUARDED = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
/** What a press alone opens or focuses, often under a backdrop. */
const SERVED_BY_PRESS =
  '[aria-haspopup]:not([aria-haspopup=false]),[aria-expanded],[role=combobox],[contenteditable],select,textarea,' +
  'input:not([type=button],[type=checkbox],[type=image],[type=radio],[type=reset],[type=submit])';

const SERVED_BY_CLICK =
  'a[href],form button:not([type=button]),input[type=submit],input[type=checkbox],input[type=radio],summary';

/**
 * @type {{surface: Element | null, press: 'unseen' | 'hit' | 'missed', at?: Point} | undefined}
 *   A null surface means that the press is meant for a child frame.
 */
let guard;

/**
 * A press that arrived, whose click may not.
 * @typedef {object} HeldPress
 * @property {Element} surface
 * @property {DOMRect} box
 * @property {number} since
 * @property {string} state what it said of itself before the press
 * @property {boolean} needsClick
 * @property {boolean} doubtful the page has covered the element, or may yet move or replace it
 * @property {boolean} strayed the button came up beside the element, on a copy of it, or on what came over it
 * @property {boolean} clicked
 */

/** @type {HeldPress | undefined} */
let held;

/**
 * Where the browser sent an event. A hit test made afterwards can differ, as when hovering changes the layout.
 * @param {MouseEvent} event
 */
function receiverOf(event) {
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return null;
  const inner = closedRootOf(target) && elementAt({ x: event.clientX, y: event.clientY });
  return inner && containsDeep(target, inner) ? inner : target;
}

/**
 * Whether the element is known to do its work on `click`, so that a press alone is not enough.
 * @param {Element} surface
 */
function needsClick(surface) {
  if (matchesCss(surface, SERVED_BY_PRESS)) return false;
  return (
    wantsWholeClick(surface) ||
    matchesCss(surface, '[onclick]') ||
    (matchesCss(surface, SERVED_BY_CLICK) && !listensForClicks(surface))
  );
}

/** @type {(surface: Element) => string} */
const stateOf = surface =>
  ['selected', 'pressed', 'checked', 'expanded'].map(name => attribute(surface, `aria-${name}`)).join();

/** @param {Event} event */
function judge(event) {
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent)) return;
  if (guard.press === 'unseen' && event.type.endsWith('down')) {
    const { surface } = guard;
    guard.at = { x: event.clientX, y: event.clientY };
    guard.press = surface && reaches(surface, receiverOf(event)) !== 'no' ? 'hit' : 'missed';
    if (surface && guard.press === 'hit') {
      held = {
        surface,
        box: rectOf(surface),
        since: Date.now(),
        state: stateOf(surface),
        needsClick: event.button === 0 && needsClick(surface),
        doubtful: false,
        strayed: false,
        clicked: false,
      };
      signalService({ type: 'pressArrived', needsClick: held.needsClick });
    }
  } else if (held && event.type === 'mousedown' && held.surface.isConnected) {
    // Between the pointer's event and the mouse's, a hover can take the element out of the page and put it back.
    const receiver = receiverOf(event);
    held.needsClick ||=
      receiver !== null &&
      receiver !== held.surface &&
      containsDeep(receiver, held.surface) &&
      reaches(held.surface, receiver) === 'no' &&
      reaches(held.surface, elementAt({ x: event.clientX, y: event.clientY })) !== 'no';
  }
  if (guard.press === 'missed') {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/** @param {MouseEvent} event */
function noteClick(event) {
  if (!held || held.clicked || !event.isTrusted) return;
  held.clicked = event.composedPath().includes(held.surface) || reaches(held.surface, receiverOf(event)) !== 'no';
  if (held.clicked) signalService({ type: 'clickArrived' });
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
 * @param {Point} at
 */
function isCutOff(surface, at) {
  if (
    matchesCss(surface, SERVED_BY_PRESS) ||
    !Element.prototype.checkVisibility.call(surface, { visibilityProperty: true })
  )
    return false;
  const needsRelease =
    wantsWholeClick(surface) ||
    matchesCss(surface, '[onclick]') ||
    (isControlTag(surface) && !listensForClicks(surface));
  return needsRelease && reaches(surface, elementAt(at)) === 'no';
}

/** @param {PointerEvent} event */
function judgeRelease({ isTrusted, button, pointerId, target, clientX: x, clientY: y }) {
  if (!held || !isTrusted) return;
  const { surface, box } = held;
  // What has captured the pointer gets the click, and passes it on as it sees fit.
  const isCaptured = target instanceof Element && Element.prototype.hasPointerCapture.call(target, pointerId);
  held.needsClick &&= !isCaptured;
  if (!held.doubtful) return;
  const now = rectOf(surface);
  const isBeside = now.width > 0 && (x < now.left || x > now.right || y < now.top || y > now.bottom);
  const isCovered = button === 0 && !isCaptured && isCutOff(surface, { x, y });
  held.strayed = isRedrawn(surface, box) || isCovered || (isBeside && reaches(surface, elementAt({ x, y })) === 'no');
}

/** Whether the element was left without the click that it needs. One that the press alone has changed needs none. */
export function wasClickLost() {
  const lost =
    held !== undefined && !held.clicked && (held.needsClick || held.strayed) && held.state === stateOf(held.surface);
  held = undefined;
  return lost;
}

export function watchPresses() {
  onWindow('pointerup', judgeRelease);
  for (const type of ['click', 'contextmenu']) onWindow(type, noteClick);
  for (const type of GUARDED) guardWindow(type, judge);
  // A guard left by a call that was cut short must not swallow the clicks that keys make.
  guardWindow('keydown', disarmGuard);
}

/** @param {Element | null} surface */
export function armGuard(surface) {
  // Another window's script can open this document anew, unseen by this one's hook.
  renewListeners();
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
 * @returns {Promise<Confirmation>}
 */
export async function confirmPress() {
  if (guard?.surface && guard.press === 'unseen' && !runsCallbacks() && isHovered(guard.surface)) guard.press = 'hit';
  if (guard?.press !== 'hit') return { hit: false };
  const { at } = guard;
  const press = held;
  disarmGuard();
  if (!press || press.clicked) return { hit: true };
  const { surface, box, since } = press;
  const lost = await lostByLeaving(surface, since);
  if (lost) return { hit: true, lost };
  if (!surface.isConnected) {
    // A placeholder that has made way for its editor has done its work.
    const focus = activeElement();
    press.clicked = !!focus && takesText(focus) && rectsOverlap(rectOf(focus), box);
    return { hit: true, redrawn: !press.clicked && isRedrawn(surface, box) };
  }
  const restless = mayMove(surface);
  if (restless) await finishGlide(surface);
  const now = rectOf(surface);
  const found = Math.hypot(now.x - box.x, now.y - box.y) > 2 ? findPoint(surface) : undefined;
  // What the press itself sent out of reach has had its effect.
  if (found && !('point' in found)) return { hit: true };
  press.doubtful = restless || (!found && at !== undefined && isCutOff(surface, at));
  press.box = now;
  return { hit: true, movedTo: found?.point };
}
