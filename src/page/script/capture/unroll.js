// Lays a page out so that one picture or PDF holds all of it, and puts it back afterwards.

import { frameOwnerOf } from '../boot/bridge.js';
import { extentOf, rectOf } from '../dom/geometry.js';
import { allTrees, attribute, containsDeep, matchesCss, selectAll, selfAndAncestors } from '../dom/tree.js';
import { isPainted } from '../model/sight.js';

/** @typedef {HTMLElement} Box */

const MAX_ELEMENTS = 100_000;
const MAX_PANES = 30;
/** Less than this out of sight is rounding or padding. */
const SLACK_PX = 8;
const LEAST_PANE_PX = 40;

/** @type {(() => void)[]} */
const undoings = [];
/** @type {Set<Element>} */
const restyled = new Set();
/** @type {Map<Element, number>} With the height of its content. */
const unrolledPanes = new Map();

/** The document's elements, those in shadow trees too. */
export const allElements = () =>
  allTrees()
    .flatMap(tree => selectAll(tree, '*'))
    .take(MAX_ELEMENTS)
    .toArray();

/** @type {(undo: () => void) => void} */
export const undoLater = undo => void undoings.push(undo);

/** @type {(element: Box, styles: Record<string, string>) => void} */
function restyle(element, styles) {
  const style = Reflect.get(HTMLElement.prototype, 'style', element);
  if (!restyled.has(element)) {
    restyled.add(element);
    const [written, parsed] = [attribute(element, 'style'), style.cssText];
    undoLater(() => {
      // Unless the page has changed it meanwhile, the attribute gets its own spelling back.
      if (style.cssText !== parsed || attribute(element, 'style') === written) return;
      if (written === null) element.removeAttribute('style');
      else element.setAttribute('style', written);
      if (style.cssText !== parsed) style.cssText = parsed;
    });
    styles = { 'transition-property': 'none', ...styles };
  }
  for (const [name, value] of Object.entries(styles)) {
    const [earlier, priority] = [style.getPropertyValue(name), style.getPropertyPriority(name)];
    undoLater(() => {
      // With its size still in the old style, a transition would play on the way back.
      if (name === 'transition-property') rectOf(element);
      style.setProperty(name, earlier, priority);
    });
    style.setProperty(name, value, 'important');
  }
}

/**
 * Sections that were skipped come back at their true size, so the one in view says where the same place then is.
 * @param {Element} scroller
 * @param {Element[]} sections
 */
function keepScroll(scroller, sections) {
  const [top, left] = [extentOf(scroller, 'scrollTop'), extentOf(scroller, 'scrollLeft')];
  const edge = () => (scroller === document.scrollingElement ? 0 : rectOf(scroller).top);
  const anchor =
    top > 0 ? sections.find(section => rectOf(section).bottom > edge() && containsDeep(scroller, section)) : undefined;
  const offset = () => (anchor ? rectOf(anchor).top - edge() : 0);
  const earlier = offset();
  undoLater(() => {
    scroller.scrollTo({ top, left, behavior: 'instant' });
    scroller.scrollBy({ top: offset() - earlier, behavior: 'instant' });
  });
}

/** @param {Element} element */
const hiddenHeight = element => extentOf(element, 'scrollHeight') - extentOf(element, 'clientHeight');

/** @param {Element} element */
function isOnShow(element) {
  const { width, height, left, right } = rectOf(element);
  const isSizeable = width >= LEAST_PANE_PX && height >= LEAST_PANE_PX && right > 0 && left < innerWidth;
  return isSizeable && isPainted(element);
}

/**
 * @param {Element} element
 * @param {'overflowX' | 'overflowY'} way
 */
function scrolls(element, way) {
  const hidden =
    way === 'overflowY' ? hiddenHeight(element) : extentOf(element, 'scrollWidth') - extentOf(element, 'clientWidth');
  if (
    hidden <= SLACK_PX ||
    element === document.scrollingElement ||
    !/auto|scroll/.test(getComputedStyle(element)[way])
  )
    return false;
  // The body's overflow is the viewport's, unless the root has one of its own.
  return (
    (element !== document.body || getComputedStyle(document.documentElement).overflow !== 'visible') &&
    isOnShow(element)
  );
}

/**
 * A side bar or a dialog that is fixed to the viewport has no place to grow into. A whole application has.
 * @param {Element} element
 */
function floatsOverPage(element) {
  const { width, height } = rectOf(element);
  return getComputedStyle(element).position === 'fixed' && width * height < (innerWidth * innerHeight) / 2;
}

/** @type {(box: Box, by: number, isForPaper: boolean) => void} */
function grow(box, by, isForPaper) {
  const { height, position, display, overflowY } = getComputedStyle(box);
  if (display === 'contents' || display === 'inline') return;
  if (position === 'fixed') restyle(box, { position: 'absolute' });
  // Paper has another width, so there the content decides, and a box that clips would not break across pages.
  if (isForPaper && !(box instanceof HTMLIFrameElement)) {
    if (/absolute|fixed/.test(position)) restyle(box, { position: 'relative' });
    return restyle(box, {
      height: 'auto',
      'max-height': 'none',
      'overflow-x': 'visible',
      'overflow-y': 'visible',
      contain: 'none',
    });
  }
  if (by >= 1) restyle(box, { 'min-height': `${parseFloat(height) + by}px`, 'max-height': 'none' });
  if (overflowY !== 'visible' && box === document.documentElement)
    restyle(box, { 'overflow-x': 'visible', 'overflow-y': 'visible' });
}

/**
 * Makes each pane as tall as its content, and the boxes around it so much taller that it keeps its place in them.
 * @param {Map<Box, number>} panes With how much each hides, where that cannot be measured here.
 * @param {number} limit
 * @param {boolean} isForPaper
 */
function growPanes(panes, limit, isForPaper) {
  /** @type {Map<Box, {depth: number, room: Map<Element, number>}>} */
  const boxes = new Map();
  /** @type {(outer: Element, inner: Element) => number} */
  const roomAround = (outer, inner) => rectOf(outer).height - rectOf(inner).height;
  /** @type {Map<Element, number>} */
  const roomBelow = new Map();
  for (const pane of panes.keys()) {
    const chain = [...selfAndAncestors(pane)]
      .filter(box => box instanceof HTMLElement)
      .filter(box => getComputedStyle(box).display !== 'contents');
    chain.forEach((box, index) => {
      const entry = boxes.get(box) ?? { depth: chain.length - index, room: new Map() };
      const inner = chain[index - 1];
      if (inner) entry.room.set(inner, roomAround(box, inner));
      if (inner) roomBelow.set(inner, rectOf(box).bottom - rectOf(inner).bottom);
      boxes.set(box, entry);
    });
  }
  for (const [box, { room }] of [...boxes].sort(([, a], [, b]) => b.depth - a.depth)) {
    const lost = [...room].flatMap(([inner, had]) => [
      had - roomAround(box, inner),
      (roomBelow.get(inner) ?? 0) - rectOf(box).bottom + rectOf(inner).bottom,
    ]);
    const needed = panes.has(box) ? Math.max(panes.get(box) ?? 0, hiddenHeight(box)) : Math.max(0, ...lost);
    grow(box, Math.min(needed, limit + innerHeight - rectOf(box).height), isForPaper);
  }
}

/**
 * @param {{frames: [string, number][], limit: number, isForPaper: boolean}} request `frames` says how much each child
 *   frame hides, and `limit` how tall a box need be at most.
 * @returns {number} How much of this document its own viewport hides.
 */
export function unroll({ frames, limit, isForPaper }) {
  const elements = allElements().filter(element => element instanceof HTMLElement);
  const sections = elements.filter(element => getComputedStyle(element).contentVisibility === 'auto');
  for (const element of elements) {
    if (extentOf(element, 'scrollTop') || extentOf(element, 'scrollLeft') || element === document.scrollingElement)
      keepScroll(element, sections);
  }
  // With `auto`, a section keeps the size that it was drawn at once it is skipped again.
  for (const section of sections)
    restyle(section, { 'contain-intrinsic-size': 'auto none', 'content-visibility': 'visible' });

  /** @type {Map<Box, number>} */
  const panes = new Map(
    elements.filter(it => !matchesCss(it, 'select,textarea') && scrolls(it, 'overflowY')).map(pane => [pane, 0]),
  );
  for (const [frameId, hidden] of frames) {
    const owner = frameOwnerOf(frameId);
    if (owner instanceof HTMLIFrameElement && hidden > SLACK_PX && owner.scrolling !== 'no' && isOnShow(owner))
      panes.set(owner, hidden);
  }
  const largest = [...panes]
    .filter(([pane]) => !selfAndAncestors(pane).some(floatsOverPage))
    .sort(([a], [b]) => rectOf(b).height - rectOf(a).height);
  for (const [pane, isFrame] of largest.slice(0, MAX_PANES))
    if (!isFrame) unrolledPanes.set(pane, Math.min(limit, extentOf(pane, 'scrollHeight')));
  growPanes(new Map(largest.slice(0, MAX_PANES)), limit, isForPaper);
  return (document.scrollingElement?.scrollHeight ?? 0) - innerHeight;
}

/**
 * A list that draws only the rows in view leaves the rest of its height empty.
 * @param {Element[]} elements
 */
function countPartlyDrawn(elements) {
  /** @type {Map<Element, number>} */
  const drawn = new Map();
  for (const element of unrolledPanes.size > 0 ? elements : []) {
    const bottom = ownContentBottom(element);
    const pane = bottom === undefined ? undefined : selfAndAncestors(element).find(outer => unrolledPanes.has(outer));
    if (pane) drawn.set(pane, Math.max(drawn.get(pane) ?? 0, Number(bottom) - rectOf(pane).top));
  }
  return [...drawn].filter(([pane, height]) => (unrolledPanes.get(pane) ?? 0) - height > innerHeight).length;
}

/**
 * Where its picture or its own text ends, if it has either.
 * @param {Element} element
 */
function ownContentBottom(element) {
  if (matchesCss(element, 'img,svg,canvas,video,iframe,input')) return rectOf(element).bottom;
  const text = [...Reflect.get(Node.prototype, 'childNodes', element)].findLast(
    child => child instanceof Text && child.data.trim(),
  );
  if (!text) return undefined;
  const range = new Range();
  range.selectNodeContents(text);
  return range.getBoundingClientRect().bottom;
}

/** @returns {number} How many panes still keep some of their content out of the picture. */
export function countCutPanes() {
  const elements = allElements();
  const isCutFrame =
    window !== top &&
    (document.scrollingElement?.scrollHeight ?? 0) - innerHeight > LEAST_PANE_PX &&
    innerHeight >= LEAST_PANE_PX;
  const cutPanes = elements.filter(element => scrolls(element, 'overflowY') || scrolls(element, 'overflowX'));
  return cutPanes.length + countPartlyDrawn(elements) + Number(isCutFrame);
}

export function rollBack() {
  for (const undo of undoings.splice(0).reverse()) undo();
  restyled.clear();
  unrolledPanes.clear();
}
