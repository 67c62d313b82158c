// The modal dialog that blocks the rest of the page, if there is one.

import { elementAt, isOnScreen, rectOf } from '../dom/geometry.js';
import {
  activeElement,
  containsDeep,
  documentProperty,
  isInDocument,
  matchesCss,
  parentOf,
  selectAll,
} from '../dom/tree.js';
import { isPainted } from './sight.js';

const MODAL_SELECTOR = 'dialog:modal,[aria-modal=true]';

/** @type {Set<Element>} dialogs met while walking, since no selector reaches into shadow roots */
const notedDialogs = new Set();

/** @param {Element} el */
export function noteDialog(el) {
  notedDialogs.add(el);
}

/** @returns {Element|null} */
export function topModal() {
  const candidates = new Set(selectAll(document, MODAL_SELECTOR));
  for (const el of notedDialogs) {
    if (!isInDocument(el)) notedDialogs.delete(el);
    else if (matchesCss(el, MODAL_SELECTOR)) candidates.add(el);
  }
  for (let at = activeElement(); at; at = parentOf(at)) if (matchesCss(at, MODAL_SELECTOR)) candidates.add(at);
  const native = [...candidates].filter(isNativeModal);
  const open = native.length ? native : [...candidates].filter(blocksPage);
  if (open.length < 2) return open[0] ?? null;
  return open.findLast(isOnTop) ?? open[open.length - 1];
}

/** @param {Element} el */
export function isNativeModal(el) {
  return matchesCss(el, 'dialog:modal');
}

/**
 * Banners often claim `aria-modal` while the page stays usable, so the claim is checked.
 * @param {Element} dialog
 */
function blocksPage(dialog) {
  if (!isPainted(dialog) || !isOnScreen(rectOf(dialog))) return false;
  for (let at = /** @type {Element|null} */ (dialog); at; at = parentOf(at)) {
    if (matchesCss(at, '[aria-hidden=true],[inert]')) return false;
  }
  if (getComputedStyle(documentProperty('body') ?? dialog).pointerEvents === 'none') return true;
  return [
    [0.03, 0.03],
    [0.5, 0.5],
    [0.97, 0.97],
  ].every(([x, y]) => {
    const hit = elementAt({ x: x * innerWidth, y: y * innerHeight });
    return hit !== null && (containsDeep(dialog, hit) || isBackdrop(hit, dialog));
  });
}

/**
 * @param {Element} el
 * @param {Element} dialog
 */
function isBackdrop(el, dialog) {
  const rect = rectOf(el);
  if (rect.width < innerWidth * 0.9) return false;
  const wraps = containsDeep(el, dialog);
  if (!wraps && (rect.height < innerHeight * 0.9 || matchesCss(el, ':has(*)'))) return false;
  for (let at = /** @type {Element|null} */ (el); at; at = parentOf(at)) {
    const { position } = getComputedStyle(at);
    if (position === 'fixed' || position === 'absolute') return true;
  }
  return false;
}

/**
 * Whether a click on the middle of the element's visible part would reach it.
 * @param {Element} el
 */
export function isOnTop(el) {
  const rect = rectOf(el);
  if (rect.width < 2 || rect.height < 2 || !isOnScreen(rect)) return false;
  const x = (Math.max(rect.left, 0) + Math.min(rect.right, innerWidth)) / 2;
  const y = (Math.max(rect.top, 0) + Math.min(rect.bottom, innerHeight)) / 2;
  return containsDeep(el, elementAt({ x, y }));
}
