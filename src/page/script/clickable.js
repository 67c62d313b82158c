// Elements that act as controls without saying so. Listeners are often delegated, so one alone proves little.

import { hasClickListener } from './bridge.js';
import { attribute, rectOf } from './dom.js';
import { LANDMARK_ROLES, wordSet } from './roles.js';
import { closestView } from './view.js';

/** @typedef {import('./view.js').View} View */

const NEVER_CLICKABLE_ROLES = wordSet(
  'alertdialog dialog grid iframe menu menubar radiogroup rowgroup table tablist tabpanel toolbar tree treegrid',
);
const MAX_CARD_TEXT = 400;
const MAX_CARD_CONTROLS = 4;

/**
 * Makes the view a control if it behaves as one. Its content must be complete.
 * @param {View} view
 * @returns {boolean} whether it became one
 */
export function promoteClickable(view) {
  const { el, parent } = view;
  const pointer = view.pointer && !parent?.pointer;
  const declared = view.annotated && declaresInteraction(view);
  if (!pointer && !declared && !hasClickListener(el)) return false;
  if (!canBeClickable(view)) return false;
  const draggable = attribute(el, 'draggable') === 'true';
  if (!draggable && !isOwnTarget(view, pointer || declared)) return false;
  if (view.textLength === 0 && !hasArea(el)) return false;
  view.control = true;
  view.role ||= 'clickable';
  return true;
}

/**
 * The role to show for a control: a table cell or heading that takes clicks is just `clickable`.
 * @param {View} view
 */
export function shownRole(view) {
  const { role } = view;
  if (role === 'link' || role === 'button') return role;
  return /^(cell|row|listitem|list|heading|img|article|group|blockquote|columnheader|status|)$/.test(role) ? 'clickable' : role;
}

/** @param {View} view */
function declaresInteraction({ el, role }) {
  if (attribute(el, 'draggable') === 'true') return true;
  if (attribute(el, 'tabindex') === null) return false;
  if (role === 'gridcell' || role === 'scrollbar') return true;
  return ['aria-expanded', 'aria-haspopup', 'aria-pressed', 'aria-selected', 'aria-sort', 'aria-valuenow']
    .some(name => attribute(el, name) !== null);
}

/** @param {View} view */
function canBeClickable(view) {
  const { el, tag, role } = view;
  if (!view.shown || view.structured || tag === 'body' || tag === 'html' || tag === 'tbody' || tag === 'slot') return false;
  if (LANDMARK_ROLES.has(role) || NEVER_CLICKABLE_ROLES.has(role)) return false;
  // A click on any part of these goes to the control itself.
  return !closestView(view, at => at.role === 'link' || at.role === 'button' || at.role === 'textbox' ||
    (at.tag === 'label' && (at.el === el || !hasClickListener(el)) && Boolean(/** @type {HTMLLabelElement} */ (at.el).control)));
}

/**
 * @param {View} view
 * @param {boolean} looksClickable
 */
function isOwnTarget(view, looksClickable) {
  if (view.controlCount === 0) return looksClickable || (view.textLength <= MAX_CARD_TEXT && !view.scrolls);
  // A wrapper with nothing of its own adds nothing to the controls in it.
  if (view.looseLength === 0) return false;
  if (looksClickable || view.role === 'row') return true;
  const isAppRoot = view.parent?.tag === 'body' && view.multiline;
  return !isAppRoot && view.role !== 'list' && view.controlCount <= MAX_CARD_CONTROLS && view.textLength <= MAX_CARD_TEXT;
}

/** @param {Element} el */
function hasArea(el) {
  const rect = rectOf(el);
  return rect.width > 1 && rect.height > 1;
}
