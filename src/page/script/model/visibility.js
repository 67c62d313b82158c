// What counts as shown. The walk applies these rules going down; `isShown` applies them to one element.
//
// A *veil* is an element that hides others without touching their style: a collapsed box that clips its
// content, or an `aria-modal` dialog. A positioned element can get out from under one.

import { extentOf } from '../dom/geometry.js';
import {
  attribute,
  containsDeep,
  firstChildOf,
  isInDocument,
  matchesCss,
  nextSiblingOf,
  parentOf,
  shadowRootOf,
  treeOf,
} from '../dom/tree.js';
import { labelsOf } from './labels.js';
import { isNativeModal, isOnTop, topModal } from './modal.js';
import { awaitsLayout, isAriaHidden, isInPlainSight } from './sight.js';
import { drawingBoxOf } from './sink.js';
import { tagFactsOf } from './tags.js';
import { isTrapField } from './trap.js';

/** @import { TagFacts } from './tags.js' */

/**
 * Whether a snapshot would include the element.
 * @param {Element} el
 */
export function isShown(el) {
  return isShownUnder(el, topModal());
}

/**
 * @param {Element} el
 * @param {Element|null} modal
 * @returns {boolean}
 */
export function isShownUnder(el, modal) {
  if (el instanceof HTMLOptionElement) {
    const select = el.closest('select');
    if (select) return !el.hidden && isShownUnder(select, modal);
  }
  const drawing = drawingBoxOf(el);
  if (drawing) return isShownUnder(drawing, modal);
  const style = getComputedStyle(el);
  if (veilOver(el, modal) === null && style.visibility === 'visible') {
    return style.display === 'contents' ? hasDrawnContent(el) : !isTrapField(el);
  }
  return isOperatedByLabel(el) && labelsOf(el).some(label => isShownUnder(label, modal));
}

/**
 * Pages hide these inputs and style their labels instead.
 * @param {Element} el
 * @returns {el is HTMLInputElement}
 */
export function isOperatedByLabel(el) {
  return el instanceof HTMLInputElement && /^(checkbox|radio|file)$/.test(el.type) && !isInert(el) && !isAriaHidden(el);
}

/** @param {Element} el */
function hasDrawnContent(el) {
  /** @type {Node[]} */
  const pending = [el];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node instanceof Text && node.data.trim()) return true;
    if (!(node instanceof Element)) continue;
    const { display } = getComputedStyle(node);
    if (display === 'none' || display === '') continue;
    if (display !== 'contents') return true;
    if (node instanceof HTMLSlotElement) for (const assigned of node.assignedNodes()) pending.push(assigned);
    for (let child = firstChildOf(shadowRootOf(node) ?? node); child; child = nextSiblingOf(child)) pending.push(child);
  }
  return false;
}

/**
 * @param {Element} el
 * @param {Element|null} modal
 * @returns {Element|null|undefined} the veil over it, null for none, undefined when it is hidden outright
 */
export function veilOver(el, modal) {
  if (!isInDocument(el)) return undefined;
  const top = modal && isNativeModal(modal) ? modal : null;
  const chain = [];
  for (let at = /** @type {Element|null} */ (el); at; at = at === top ? null : parentOf(at)) chain.push(at);
  if (top && chain.at(-1) !== top) return undefined;
  let veil = modal;
  for (let index = chain.length - 1; index >= 0; index--) {
    const at = chain[index];
    const facts = tagFactsOf(at);
    const style = getComputedStyle(at);
    const display = displayOf(at, facts, style);
    if (display === 'none' || display === '' || facts.undrawn || isInert(at)) return undefined;
    if (isAriaHidden(at) && !isInPlainSight(at)) return undefined;
    if (veil && escapesVeil(at, style, veil, modal)) veil = null;
    if (index > 0 && (facts.opaque || isClosedTo(at, chain[index - 1]))) return undefined;
    if (!isPanel(facts, display)) continue;
    if (isFadedOut(style)) return undefined;
    if (!veil && isCollapsed(at, style.overflow)) veil = at;
  }
  return veil;
}

/**
 * An image map's area has no box, and is drawn as part of its picture.
 * @param {Element} el
 * @param {TagFacts} facts
 * @param {CSSStyleDeclaration} style
 */
export function displayOf(el, facts, style) {
  return facts.tag === 'area' && pictureOf(el)?.checkVisibility() ? 'inline' : style.display;
}

/** @param {Element} area */
export function pictureOf(area) {
  return treeOf(area).querySelector(`img[usemap="#${CSS.escape(area.closest('map')?.name ?? '')}"]`);
}

/** @param {Element} el */
export function isInert(el) {
  return attribute(el, 'inert') !== null;
}

/**
 * @param {Element} parent
 * @param {Element} child
 */
function isClosedTo(parent, child) {
  return parent instanceof HTMLDetailsElement && !parent.open && !matchesCss(child, 'summary:first-of-type');
}

/**
 * @param {TagFacts} facts
 * @param {string} display
 */
export function isPanel(facts, display) {
  return !facts.textBlock && display !== 'inline' && display !== 'contents';
}

/**
 * Transparency alone does not hide: rows reveal their buttons on hover, articles fade in on scroll.
 * @param {CSSStyleDeclaration} style
 */
export function isFadedOut(style) {
  return style.contentVisibility === 'hidden' || (style.opacity === '0' && style.pointerEvents === 'none');
}

/**
 * @param {Element} el
 * @param {string} overflow
 */
export function isCollapsed(el, overflow) {
  if (overflow === 'visible' || !(el instanceof HTMLElement)) return false;
  const [across, down = across] = overflow.split(' ');
  // A frame that is not laid out yet has no width, and neither has anything in it.
  const isFlat = down !== 'visible' && extentOf(el, 'clientHeight') === 0;
  return (isFlat || (across !== 'visible' && extentOf(el, 'clientWidth') === 0)) && innerWidth > 0 && !awaitsLayout(el);
}

/**
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {Element} veil
 * @param {Element|null} modal
 */
export function escapesVeil(el, style, veil, modal) {
  if (el === modal) return true;
  const { position } = style;
  if (position !== 'fixed' && position !== 'absolute') return false;
  // A dialog's menus and toasts are often attached elsewhere and drawn above it.
  if (veil === modal) return !containsDeep(el, modal) && isOnTop(el);
  if (position === 'fixed') return true;
  return el instanceof HTMLElement && !containsDeep(veil, Reflect.get(HTMLElement.prototype, 'offsetParent', el));
}
