// Decides what becomes of content that is rendered but cannot be seen: it names something, is marked, or goes.

import { isOnScreen, rectOf } from '../dom/geometry.js';
import { attribute } from '../dom/tree.js';
import { isTrapField } from './trap.js';
import { closestView, eachView, isInModel, removeView } from './view.js';

/** @import { View } from './view.js' */

const MAX_LABEL_CHARS = 80;

/**
 * @param {View[]} unseen inner ones first
 * @param {View[]} fields
 */
export function resolveUnseen(unseen, fields) {
  const traps = fields.filter(
    field => (field.tag === 'input' || field.tag === 'textarea') && field.drawn === undefined && isTrapField(field.el),
  );
  traps.forEach(removeView);
  for (const view of unseen) {
    if (view.unseen === '' || !isInModel(view)) continue;
    // Text in a box that is off the page shares the fate of the box.
    const isPart = view.unseen === 'away' && view.parent && closestView(view.parent, at => at.unseen === 'away');
    const fate = isPart ? 'stays' : belongsToTrap(view, traps) ? 'goes' : fateOf(view);
    if (fate === 'goes') removeView(view);
    else if (fate === 'stays') view.unseen = '';
    else if (!view.control && view.controlCount === 1 && view.looseLength === 0) passMarkToControl(view);
    // A label that is taken out of the flow does not break the sentence that it is in.
    if (
      view.placed &&
      !view.multiline &&
      view.parent?.children.some(child => typeof child === 'string' && child.trim())
    )
      view.block = false;
  }
}

/** @param {View} wrapper */
function passMarkToControl(wrapper) {
  const how = wrapper.unseen;
  eachView(wrapper, view => (view.unseen = view.control ? how : ''));
}

/**
 * @param {View} view
 * @param {View[]} traps
 */
function belongsToTrap(view, traps) {
  return (
    view.controlCount === 0 &&
    traps.some(trap => closestView(trap, at => at === view) || Reflect.get(view.el, 'control') === trap.el)
  );
}

/**
 * @param {View} view
 * @returns {'stays'|'marked'|'goes'}
 */
function fateOf(view) {
  const { unseen } = view;
  const isShort = view.textLength <= MAX_LABEL_CHARS;
  if (view.ariaHidden) return 'goes';
  if (unseen === 'faint' && isFadingIn(view)) return 'stays';
  if (view.control || view.controlCount > 0) {
    // Rows reveal their buttons on hover, and a styled field hides the real one.
    const onlyControls = view.control ? isShort || view.tag === 'select' : view.looseLength === 0;
    return onlyControls && (unseen === 'faint' || view.textLength === 0) ? 'stays' : 'marked';
  }
  const named = closestView(view, takesLabel);
  if (named) return isShort ? 'stays' : 'goes';
  if (view.textLength === 0 || unseen === 'inkless') return 'goes';
  if (unseen === 'faint') return mayAppear(view) ? 'marked' : 'goes';
  if (unseen === 'masked') return 'marked';
  return (isShort || view.structured) && !isAnnouncement(view) ? 'marked' : 'goes';
}

/** @param {View} view */
function takesLabel({ control, role, tag, textLength }) {
  if (control) return role !== 'clickable' || textLength <= MAX_LABEL_CHARS;
  return (
    tag === 'label' ||
    tag === 'legend' ||
    tag === 'caption' ||
    role === 'columnheader' ||
    (role === 'heading' && textLength <= MAX_LABEL_CHARS / 2)
  );
}

/** @param {View} view */
function isFadingIn({ el }) {
  return Element.prototype.getAnimations
    .call(el)
    .some(
      ({ playState, effect }) =>
        playState === 'running' &&
        effect instanceof KeyframeEffect &&
        Number(effect.getComputedTiming().endTime) <= 3000 &&
        Number(effect.getKeyframes().at(-1)?.opacity) > 0,
    );
}

/**
 * Articles fade in as they are scrolled to, and hints as they are pointed at.
 * @param {View} view
 */
function mayAppear({ el }) {
  const { transitionDuration, animationName } = getComputedStyle(el);
  return transitionDuration !== '0s' || animationName !== 'none' || !isOnScreen(rectOf(el));
}

/**
 * A live region that is out of sight only repeats to a screen reader what has changed on the page.
 * @param {View} view
 */
function isAnnouncement(view) {
  /** @type {(at: View|string) => boolean} */
  const isLive = at =>
    typeof at !== 'string' &&
    at.annotated &&
    (/^(log|status|alert)$/.test(at.role) || attribute(at.el, 'aria-live') !== null);
  return isLive(view) || view.children.some(isLive);
}
