// Finds a point where a press really reaches an element.

import { hasClickListener } from '../boot/bridge.js';
import { elementAt, extentOf, isInShownArea, rectOf, shownArea } from '../dom/geometry.js';
import {
  attribute,
  containsDeep,
  matchesCss,
  parentOf,
  selectWithin,
  selfAndAncestors,
  shadowRootOf,
  tagOf,
  textContentOf,
} from '../dom/tree.js';
import { labelsOf } from './labels.js';
import { pictureOf } from './visibility.js';

/** @import { Point } from '../dom/geometry.js' */

const CONTROLS =
  'a[href],button,input,select,textarea,summary,[role=button],[role=link],[role=checkbox],[role=switch],[role=menuitem],[role=tab],[role=treeitem]';
const BRANCH = ':is([role=group],[role=menu]):has([role=treeitem],[role=menuitem])';
/** Places to try within a box, as fractions of its size: the middle, then further and further out. */
const FRACTIONS = [0.5, 0.25, 0.75, 0.06, 0.94];
const MAX_BOXES = 8;

/** @type {(element: Element) => boolean} */
export const isControlTag = element => matchesCss(element, CONTROLS);

/** @type {(element: Element) => boolean} */
export const listensForClicks = element => hasClickListener(element) || matchesCss(element, '[onclick],[onmousedown]');

/**
 * One box for each line of an element or, where it has none of its own, the boxes of its content.
 * @param {Element} element
 * @returns {DOMRect[]}
 */
export function boxesOf(element) {
  if (element instanceof HTMLAreaElement) return areaBoxes(element);
  const hasArea = (/** @type {DOMRect} */ box) => box.width > 0 && box.height > 0;
  const own = [...Element.prototype.getClientRects.call(element)].filter(hasArea);
  // An inline box around a block or a floated child can lie beside everything that is drawn.
  const content = new Range();
  content.selectNodeContents(shadowRootOf(element) ?? element);
  // The box of an item that is open holds the items under it too.
  const branch =
    matchesCss(element, '[role=treeitem],[role=menuitem]') && Element.prototype.querySelector.call(element, BRANCH);
  if (branch && !shadowRootOf(element)) {
    content.setEndBefore(branch);
    const line = [...content.getClientRects()].filter(hasArea);
    if (line.length) return line.slice(0, MAX_BOXES);
  }
  if (own.length && getComputedStyle(element).display !== 'inline') return own;
  const boxes = [...own, ...[...content.getClientRects()].filter(hasArea)];
  if (boxes.length) return boxes.slice(0, MAX_BOXES);
  const inner = innerElements(element).slice(0, MAX_BOXES).flatMap(boxesOf);
  return inner.length ? inner : stretchedBoxes(element);
}

/**
 * A link can be stretched over a whole card by a positioned pseudo-element.
 * @param {Element} element
 */
function stretchedBoxes(element) {
  const isStretched = ['::before', '::after'].some(side => getComputedStyle(element, side).position === 'absolute');
  const card = isStretched && element instanceof HTMLElement && element.offsetParent;
  return card instanceof Element ? [rectOf(card)] : [];
}

/** @param {Element} element */
function innerElements(element) {
  if (element instanceof HTMLSlotElement) return element.assignedElements({ flatten: true });
  return [...Element.prototype.querySelectorAll.call(element, ':scope > *')];
}

/** @param {HTMLAreaElement} area */
function areaBoxes(area) {
  const image = pictureOf(area);
  if (!image) return [];
  const frame = rectOf(image);
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  if (numbers.length < 3) return [frame];
  const [x, y, radius] = numbers;
  const corners = numbers.length === 3 ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [0, 1].map(axis => corners.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(frame.x + left, frame.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

/**
 * What a person would press to reach `element`: itself, or a label of it.
 * @param {Element} element
 * @returns {Element[]}
 */
export function surfacesOf(element) {
  const caption = captionControlOf(element);
  if (caption) return [caption, element];
  const labels = element instanceof HTMLInputElement ? labelsOf(element) : [];
  const own = rectOf(element);
  const isTuckedAway = own.width < 3 || own.height < 3 || own.right + scrollX < 0 || own.bottom + scrollY < 0;
  return [...(isTuckedAway ? [...labels, element] : [element, ...labels]), ...wrapperOf(element)];
}

/**
 * The link that does the work of a menu item or a tab, and may fill only a corner of it.
 * @param {Element} element
 */
function captionControlOf(element) {
  if (!matchesCss(element, '[role]:not(a[href],button,label)')) return undefined;
  const inner = selectWithin(element, 'a[href],button');
  return inner.length === 1 && !isRival(inner[0], element) ? inner[0] : undefined;
}

/**
 * The box that is drawn in place of a checkbox, radio button or slider, and takes its clicks by script.
 * @param {Element} element
 */
function wrapperOf(element) {
  const isThumb = matchesCss(element, 'input[type=range]') && getComputedStyle(element).position === 'absolute';
  if (isThumb) return [...selfAndAncestors(element).drop(1).take(1)];
  if (!matchesCss(element, 'input:is([type=checkbox],[type=radio])')) return [];
  const around = selfAndAncestors(element).drop(1).take(2);
  return [...around.filter(at => listensForClicks(at) && selectWithin(at, CONTROLS).length === 1).take(1)];
}

/**
 * Whether a press on `inner` would do something other than what `surface` stands for. The link that fills a menu item
 * is that item, but a card's delete button is not the card.
 * @param {Element} inner
 * @param {Element} surface
 */
function isRival(inner, surface) {
  if (surface instanceof HTMLLabelElement) return isControlTag(inner) && surface.control !== inner;
  if (!isControlTag(inner) && !listensForClicks(inner)) return false;
  const isCaption =
    attribute(surface, 'aria-label') === null && textContentOf(inner).trim() === textContentOf(surface).trim();
  return !isCaption || (listensForClicks(surface) && !isControlTag(surface) && !matchesCss(inner, 'a[href],input'));
}

/**
 * The bounds of the fixed or sticky box that `cover` is part of, which no scrolling moves.
 * @param {Element | null} cover
 * @param {Element} covered
 */
export function barOver(cover, covered) {
  const layers = cover ? [...selfAndAncestors(cover)].filter(layer => !containsDeep(layer, covered)) : [];
  const isFixed = layers.some(layer => /fixed|sticky/.test(getComputedStyle(layer).position));
  return isFixed
    ? layers.map(rectOf).reduce((tallest, box) => (box.height > tallest.height ? box : tallest))
    : undefined;
}

/** @type {(box: DOMRect | undefined) => boolean} */
export const fillsViewport = box => box !== undefined && box.height >= innerHeight && box.width >= innerWidth;

/**
 * Whether no scrolling would let a person see and press it: it is in a closed drawer, or behind an overlay.
 * @param {Element} element
 */
export function isOutOfReach(element) {
  const [box] = boxesOf(surfacesOf(element)[0]);
  if (!box) return true;
  const styles = [...selfAndAncestors(element)].map(at => getComputedStyle(at));
  const isOutside = box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;
  const isInPane = selfAndAncestors(element).some(at => at !== document.scrollingElement && isPane(at));
  if (isOutside && !isInPane) {
    const isBeforePage = box.bottom + scrollY <= 0 || (box.right + scrollX <= 0 && styles[0].direction === 'ltr');
    if (isBeforePage || styles.some(style => style.position === 'fixed')) return true;
  }
  const [x, y] = [Math.min(Math.max(box.left, 0), innerWidth - 1), Math.min(Math.max(box.top, 0), innerHeight - 1)];
  const found = isOutside ? { cover: elementAt({ x, y }) } : findPoint(element);
  return 'cover' in found && fillsViewport(barOver(found.cover, element));
}

/** @param {Element} element */
function isPane(element) {
  const overflows =
    extentOf(element, 'scrollHeight') > extentOf(element, 'clientHeight') ||
    extentOf(element, 'scrollWidth') > extentOf(element, 'clientWidth');
  return overflows && /auto|scroll/.test(getComputedStyle(element).overflow);
}

/**
 * @param {Element} surface
 * @param {Element | null} hit
 * @returns {'yes' | 'inner-control' | 'no'} Whether a press on `hit` is a press on `surface`.
 */
export function reaches(surface, hit) {
  if (!hit) return 'no';
  const crossed = [];
  for (const at of selfAndAncestors(hit)) {
    if (at === surface) return crossed.some(inner => isRival(inner, surface)) ? 'inner-control' : 'yes';
    crossed.push(at);
  }
  // A caption or icon that lets presses through to the control around it.
  const passesThrough = !isControlTag(surface) && getComputedStyle(surface).pointerEvents === 'none';
  return passesThrough &&
    tagOf(hit) !== 'body' &&
    tagOf(hit) !== 'html' &&
    // A long list takes no presses while it is being scrolled, and its pane does nothing with them.
    !isPane(hit) &&
    (containsDeep(hit, surface) || isCaptionOn(hit, surface))
    ? 'yes'
    : 'no';
}

/**
 * Whether `caption` is drawn on a shape that comes just before it in one group, as the label of a diagram's node is.
 * @param {Element} shape
 * @param {Element} caption
 */
function isCaptionOn(shape, caption) {
  const isEarlier = (shape.compareDocumentPosition(caption) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
  const isInGroup = selfAndAncestors(caption)
    .drop(1)
    .take(3)
    .some(group => group === parentOf(shape) && tagOf(group) !== 'body');
  return isEarlier && isInGroup && getComputedStyle(shape).zIndex === 'auto';
}

/** @param {Element} surface */
function* candidatePoints(surface) {
  const area = shownArea();
  for (const box of boxesOf(surface)) {
    const [left, top] = [Math.max(box.left, Math.ceil(area.left)), Math.max(box.top, Math.ceil(area.top))];
    const [width, height] = [Math.min(box.right, area.right) - left, Math.min(box.bottom, area.bottom) - top];
    if (width < 1 || height < 1) continue;
    for (const down of FRACTIONS) {
      for (const across of FRACTIONS) {
        yield { x: Math.floor(left + width * across), y: Math.floor(top + height * down) };
      }
    }
  }
  if (!(surface instanceof SVGGeometryElement)) return;
  // A line or an outline takes presses only on its stroke.
  for (const part of FRACTIONS) {
    const { x, y } = surface
      .getPointAtLength(surface.getTotalLength() * part)
      .matrixTransform(surface.getScreenCTM() ?? undefined);
    if (isInShownArea({ x, y })) yield { x, y };
  }
}

/**
 * @param {Element} element
 * @returns {{point: Point, surface: Element} | {cover: Element | null}}
 */
export function findPoint(element) {
  let cover = null;
  let onInnerControl;
  for (const surface of surfacesOf(element)) {
    for (const point of candidatePoints(surface)) {
      const hit = elementAt(point);
      const verdict = reaches(surface, hit);
      if (verdict === 'yes') return { point, surface };
      if (verdict === 'no') cover ??= hit;
      // A link inside a label does not tick the box.
      else if (surface === element) onInnerControl ??= { point, surface };
    }
  }
  return onInnerControl ?? { cover };
}
