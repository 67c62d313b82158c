// What is rendered, and so is in the model. The walk asks `hiderAt` going down, and `isShown` asks it for one element.
//
// A *hider* is an element that hides others without touching their style: a collapsed box that clips its content, or
// an `aria-modal` dialog that blocks the page. A positioned element can get out from under one.

import { extentOf } from '../dom/geometry.js';
import {
  allTrees,
  attribute,
  containsDeep,
  firstChildOf,
  isInDocument,
  isValidSelector,
  matchesCss,
  nextSiblingOf,
  parentOf,
  selectAll,
  shadowRootOf,
  treeOf,
} from '../dom/tree.js';
import { labelsOf } from './labels.js';
import { isNativeModal, isOnTop, topModal } from './modal.js';
import { awaitsLayout, boxesAround, isAriaHidden, isInPlainSight } from './sight.js';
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
function isShownUnder(el, modal) {
  if (el instanceof HTMLOptionElement) {
    const select = el.closest('select');
    if (select) return !el.hidden && isShownUnder(select, modal);
  }
  const drawing = drawingBoxOf(el);
  if (drawing) return isShownUnder(drawing, modal);
  const style = getComputedStyle(el);
  if (hiderOf(el, modal) === null && style.visibility === 'visible') {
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
 * @returns {Element|null|undefined} its hider, null for none, undefined when it is not rendered at all
 */
export function hiderOf(el, modal) {
  if (!isInDocument(el) || (modal && isNativeModal(modal) && !containsDeep(modal, el))) return undefined;
  const chain = [el, ...boxesAround(el)];
  const outermost = chain[chain.length - 1];
  if (parentOf(outermost) && !Element.prototype.checkVisibility.call(outermost)) return undefined;
  /** @type {Element|null|undefined} */
  let hider = modal && containsDeep(modal, outermost) ? null : modal;
  for (let index = chain.length - 1; index >= 0 && hider !== undefined; index--) {
    const at = chain[index];
    const facts = tagFactsOf(at);
    const style = getComputedStyle(at);
    if (facts.undrawn || isInert(at) || (isAriaHidden(at) && !isInPlainSight(at))) return undefined;
    if (index > 0 && (facts.opaque || isClosedTo(at, chain[index - 1]))) return undefined;
    hider = hiderAt(at, facts, style, displayOf(at, facts, style), hider, modal);
  }
  return hider;
}

/**
 * One step down the tree. It answers as `hiderOf` does.
 * @param {Element} el
 * @param {TagFacts} facts
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 * @param {Element|null} outer the hider of its parent
 * @param {Element|null} modal
 */
export function hiderAt(el, facts, style, display, outer, modal) {
  if (display === 'none' || display === '') return undefined;
  const hider = outer && !escapesHider(el, style, outer, modal) ? outer : null;
  if (!isPanel(facts, display)) return hider;
  if (isFadedOut(style)) return undefined;
  return hider ?? (isCollapsed(el, style.overflow) ? el : null);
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
function isFadedOut(style) {
  return style.contentVisibility === 'hidden' || (style.opacity === '0' && style.pointerEvents === 'none');
}

/**
 * @param {Element} el
 * @param {string} overflow
 */
function isCollapsed(el, overflow) {
  if (overflow === 'visible' || !(el instanceof HTMLElement)) return false;
  const [across, down = across] = overflow.split(' ');
  // A frame that is not laid out yet has no width, and neither has anything in it.
  const isFlat = down !== 'visible' && extentOf(el, 'clientHeight') === 0;
  return (isFlat || (across !== 'visible' && extentOf(el, 'clientWidth') === 0)) && innerWidth > 0 && !awaitsLayout(el);
}

/**
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {Element} hider
 * @param {Element|null} modal
 */
function escapesHider(el, style, hider, modal) {
  if (el === modal) return true;
  const { position } = style;
  if (position !== 'fixed' && position !== 'absolute') return false;
  // A dialog's menus and toasts are often attached elsewhere and drawn above it.
  if (hider === modal) return !containsDeep(el, modal) && isOnTop(el);
  if (position === 'fixed') return true;
  return el instanceof HTMLElement && !containsDeep(hider, Reflect.get(HTMLElement.prototype, 'offsetParent', el));
}

/**
 * What matches in the document and its shadow trees.
 * @param {string} css
 * @param {boolean} [includeHidden]
 * @returns {Element[]}
 */
export function findBySelector(css, includeHidden = false) {
  if (!isValidSelector(css)) return [];
  const found = allTrees()
    .flatMap(tree => selectAll(tree, css))
    .toArray();
  if (includeHidden || found.length === 0) return found;
  const modal = topModal();
  return found.filter(el => isShownUnder(el, modal));
}
