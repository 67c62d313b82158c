// Elements that act as controls without saying so. Listeners are often delegated, so one alone proves little.

import { hasClickListener } from '../boot/bridge.js';
import { rectOf } from '../dom/geometry.js';
import { wordSet } from '../dom/strings.js';
import { attribute } from '../dom/tree.js';
import { LANDMARK_ROLES } from './roles.js';
import { drawnText } from './text.js';
import { closestView } from './view.js';

/** @import { View } from './view.js' */

const NEVER_CLICKABLE_ROLES = wordSet(
  'alertdialog dialog grid iframe menu menubar radiogroup rowgroup table tablist tabpanel toolbar tree treegrid',
);
const CONTENT_ROLES = wordSet('article blockquote cell columnheader group heading img list listitem row status');
const MAX_CARD_TEXT = 400;
const MAX_ITEM_TEXT = 80;
const MAX_CARD_CONTROLS = 4;
const MAX_CARD_HEIGHT = 400;
const DRAG_CURSOR = /^(grab|move|all-scroll)$|-resize$/;
const ITEM_STATE_CLASS = /(^|[-_])(active|current|focus(ed)?|highlight(ed)?|hover(ed)?|selected)$/i;
const MAX_GRIP_PX = 48;
/** Where frameworks mount, and listen for every click. */
const APP_ROOT_ID = /^_*(app|root|next|nuxt|gatsby)$/;

/**
 * Makes the view a control if it behaves as one. Its content must be complete.
 * @param {View} view
 */
export function promoteClickable(view) {
  const { el, parent } = view;
  if (view.role === 'menu' ? isOwnButton(view) : view.textLength <= 2 && isGrip(view)) {
    view.control = true;
    if (view.role !== 'menu') view.role = 'grip';
    return;
  }
  const pointer =
    (view.pointer && !parent?.pointer) ||
    (view.textLength > 0 && view.textLength <= MAX_CARD_TEXT && hasDragCursor(view));
  const declared = view.annotated && declaresInteraction(view);
  if (!pointer && !declared && !hasClickListener(el)) return;
  // Part of a control is only another control when it handles clicks itself and is not the control's caption.
  const outer = closestView(view, at => at.control && at.role !== 'listbox');
  if (outer && !declared && (!hasClickListener(el) || view.textLength > 2)) return;
  const isList =
    /^(list|menu|tablist)$/.test(view.role) ||
    (!outer && !declared && !APP_ROOT_ID.test(attribute(el, 'id') ?? '') && holdsItems(view));
  if (view.controlCount === 0 && isList && attribute(el, 'draggable') !== 'true') {
    promoteItems(view);
  } else if (
    canBeClickable(view) &&
    (attribute(el, 'draggable') === 'true' || isOwnTarget(view, pointer || declared))
  ) {
    if (view.textLength === 0 && !hasArea(el)) return;
    view.control = true;
    view.role ||= 'clickable';
  }
}

/**
 * Whether a menu is itself what opens it.
 * @param {View} menu
 */
function isOwnButton({ el, pointer, controlCount }) {
  const takesPresses = pointer || hasClickListener(el) || attribute(el, 'tabindex') !== null;
  if (!takesPresses || !hasArea(el)) return false;
  const isClosed =
    controlCount === 0 &&
    Array.from(el.querySelectorAll('[role^=menuitem],a')).some(
      item => !item.checkVisibility({ visibilityProperty: true }),
    );
  return attribute(el, 'aria-expanded') !== null || isClosed;
}

/**
 * Whether the cursor that invites a drag starts at this element.
 * @param {View} view
 */
export function hasDragCursor({ cursor, parent }) {
  return cursor !== 'auto' && cursor !== parent?.cursor && DRAG_CURSOR.test(cursor);
}

/**
 * A wordless handle or edge. It is known by its cursor, since what listens is often far above it.
 * @param {View} view
 */
function isGrip(view) {
  if (!hasDragCursor(view) || !view.shown || view.controlCount > 0 || /[\p{L}\p{N}]/u.test(drawnText(view)))
    return false;
  const { width, height } = rectOf(view.el);
  return (
    Math.min(width, height) >= 1 &&
    Math.min(width, height) <= MAX_GRIP_PX &&
    getComputedStyle(view.el).pointerEvents !== 'none'
  );
}

/**
 * Whether a plain box holds nothing but one-line items of one kind, as a scripted menu does.
 * @param {View} view
 */
function holdsItems({ role, children, pointer, tag }) {
  const items = children.filter(child => child !== ' ');
  const [first] = items;
  // Two lines under one pointer are a card's title and subtitle, unless one of them is marked.
  const mayBeCard =
    pointer &&
    !items.some(item => typeof item !== 'string' && ITEM_STATE_CLASS.test(attribute(item.el, 'class') ?? ''));
  if (
    role !== '' ||
    tag === 'body' ||
    items.length < (mayBeCard ? 3 : 2) ||
    typeof first === 'string' ||
    first.tag === 'p'
  )
    return false;
  const kind = kindClassOf(first);
  return (
    (first.block || kind !== undefined) &&
    items.every(
      item =>
        typeof item !== 'string' &&
        item.tag === first.tag &&
        !item.multiline &&
        item.textLength > 0 &&
        item.textLength <= MAX_ITEM_TEXT &&
        kindClassOf(item) === kind,
    )
  );
}

/** @type {(item: View) => string | undefined} */
const kindClassOf = item =>
  attribute(item.el, 'class')
    ?.split(' ')
    .find(name => name !== '' && !ITEM_STATE_CLASS.test(name));

/**
 * A list that takes clicks takes them for its items.
 * @param {View} list
 */
function promoteItems(list) {
  for (const item of list.children) {
    if (typeof item === 'string' || item.textLength === 0 || !canBeClickable(item)) continue;
    item.control = true;
    item.role ||= 'clickable';
    list.controlCount++;
  }
}

/**
 * The role to show for a control: a table cell or heading that takes clicks is just `clickable`.
 * @param {View} view
 */
export function shownRole(view) {
  const { role } = view;
  return role === '' || CONTENT_ROLES.has(role) ? 'clickable' : role;
}

/** @param {View} view */
function declaresInteraction({ el, role, tag }) {
  if (attribute(el, 'draggable') === 'true') return true;
  if (attribute(el, 'tabindex') === null) return false;
  if (tag === 'a' && attribute(el, 'tabindex') === '0') return true;
  // A canvas takes the focus to get keys.
  if (tag === 'canvas' || role === 'gridcell' || role === 'scrollbar') return true;
  return ['aria-expanded', 'aria-haspopup', 'aria-pressed', 'aria-selected', 'aria-sort', 'aria-valuenow'].some(
    name => attribute(el, name) !== null,
  );
}

/** @param {View} view */
function canBeClickable(view) {
  const { el, tag, role } = view;
  if (!view.shown || view.structured || tag === 'body' || tag === 'html' || tag === 'tbody' || tag === 'slot')
    return false;
  if (LANDMARK_ROLES.has(role) || NEVER_CLICKABLE_ROLES.has(role)) return false;
  // A click on any part of these goes to the control itself.
  return !closestView(
    view,
    at =>
      at.role === 'link' ||
      at.role === 'button' ||
      at.role === 'textbox' ||
      (at.tag === 'label' &&
        (at.el === el || !hasClickListener(el)) &&
        Boolean(/** @type {HTMLLabelElement} */ (at.el).control)),
  );
}

/**
 * @param {View} view
 * @param {boolean} looksClickable
 */
function isOwnTarget(view, looksClickable) {
  if (!looksClickable && APP_ROOT_ID.test(attribute(view.el, 'id') ?? '')) return false;
  if (view.controlCount === 0) return looksClickable || (view.textLength <= MAX_CARD_TEXT && !view.scrolls);
  // A wrapper with nothing of its own adds nothing to the controls in it.
  if (view.looseLength === 0) return false;
  if (looksClickable || view.role === 'row') return true;
  const isSmall = view.controlCount <= MAX_CARD_CONTROLS && view.textLength <= MAX_CARD_TEXT;
  return isSmall && view.role !== 'list' && rectOf(view.el).height <= MAX_CARD_HEIGHT;
}

/** @param {Element} el */
function hasArea(el) {
  const rect = rectOf(el);
  // The box of a level line has no height, whatever its stroke.
  return el instanceof SVGGeometryElement ? rect.width > 1 || rect.height > 1 : rect.width > 1 && rect.height > 1;
}
