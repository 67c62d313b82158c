// Whether a person could see an element that is rendered: where it lies, what clips it and what covers it.
// `visibility.js` says what is rendered, and `reach.js` what can be pressed.

import { contentRectOf, extentOf, rectOf, rectsOverlap } from '../dom/geometry.js';
import { attribute, containsDeep, documentProperty, matchesCss, parentOf } from '../dom/tree.js';

/** No layout puts content this far beside the window by accident. */
const FAR_ASIDE_PX = 3000;
export const FAINTEST_OPACITY = 0.05;

/**
 * The top layer is drawn over the page. No box around such an element clips it, moves it or fades it.
 * @param {Element} el
 */
const isInTopLayer = el => matchesCss(el, ':popover-open,dialog:modal');

/**
 * The ancestors that have a say in how an element is painted, the nearest first.
 * @param {Element} el
 */
export function* boxesAround(el) {
  for (let at = /** @type {Element|null} */ (el); at && !isInTopLayer(at);) {
    at = parentOf(at);
    if (at) yield at;
  }
}

/**
 * Whether it has a box, is visible and is not wholly transparent, wherever that box lies.
 * @param {Element} el
 */
export function isPainted(el) {
  return Element.prototype.checkVisibility.call(el, { visibilityProperty: true }) && !isTransparent(el);
}

/**
 * @param {string} colour as computed
 * @returns {number}
 */
export function alphaOf(colour) {
  return Number(/(?:^rgba\(.*,|\/) ([\d.e-]+)\)$/.exec(colour)?.[1] ?? 1);
}

/**
 * Whether a box that belongs to `el` lies where no scrolling or paging leads.
 * @param {Element} el
 * @param {DOMRect} rect
 */
export function liesOffPage(el, rect) {
  if (rect.width === 0 && rect.height === 0 && rect.x === 0 && rect.y === 0) return false;
  if (rect.right > 0 && rect.bottom > 0 && rect.left < innerWidth) return false;
  if (innerWidth === 0) return false;
  let [x, y] = [0, 0];
  let isFixed = getComputedStyle(el).position === 'fixed';
  for (const at of boxesAround(el)) {
    if (isFixed || at === documentProperty('scrollingElement') || at === documentProperty('documentElement')) break;
    const style = getComputedStyle(at);
    const around = rectOf(at);
    // A track of slides, or a sheet that is panned, brings its parts into view.
    if (rectsOverlap(around, rect) && around.right > 0 && around.bottom > 0 && around.left < innerWidth) return false;
    const scrollsAcross =
      /auto|scroll/.test(style.overflowX) && extentOf(at, 'scrollWidth') > extentOf(at, 'clientWidth');
    if (scrollsAcross && (style.direction === 'rtl' || rect.left >= innerWidth)) return false;
    if (style.flexDirection === 'column-reverse' && /auto|scroll/.test(style.overflowY)) return false;
    const { e, f } = new DOMMatrix(style.transform || 'none');
    x += extentOf(at, 'scrollLeft') - e;
    y += extentOf(at, 'scrollTop') - f;
    isFixed = style.position === 'fixed';
  }
  if (isFixed)
    return rect.right + x <= 0 || rect.bottom + y <= 0 || (rect.left + x >= innerWidth && isPushedAside(el, 0));
  if (rect.bottom + y + scrollY <= 0) return true;
  const [left, right] = [rect.left + x + scrollX, rect.right + x + scrollX];
  if (getComputedStyle(documentProperty('body') ?? el).direction === 'rtl')
    return left >= innerWidth || right < -FAR_ASIDE_PX;
  return right <= 0 || (left > innerWidth + FAR_ASIDE_PX && isPushedAside(el, FAR_ASIDE_PX));
}

/**
 * Tells what was put beyond the right edge from the far end of a long row.
 * @param {Element} el
 * @param {number} distance
 */
function isPushedAside(el, distance) {
  return [el, ...boxesAround(el).take(3)].some(at => {
    const { position } = getComputedStyle(at);
    const isAlone = position === 'fixed' || (position === 'absolute' && !hasPlacedSibling(at));
    return isAlone && rectOf(at).left >= innerWidth + distance;
  });
}

/** @param {Element} el */
function hasPlacedSibling(el) {
  const sibling = el.previousElementSibling;
  return sibling instanceof Element && getComputedStyle(sibling).position === 'absolute' && rectOf(sibling).left > 0;
}

/**
 * Whether the element is off the page with its content, or cuts its content down to a dot.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 */
export function isTuckedAway(el, style) {
  if (style.display === 'contents' || innerWidth === 0) return false;
  const rect = rectOf(el);
  if (rect.width <= 2 || rect.height <= 2) {
    if (style.display !== 'inline' && style.overflow !== 'visible' && !awaitsLayout(el))
      return !holdsBoxPlacedOutside(el);
    const { a, b, c, d } = new DOMMatrix(style.transform || 'none');
    if (Math.abs(a * d - b * c) < 0.01 || style.scale === '0') return true;
  }
  if (/^(inset\((50|[5-9]\d|100)%|circle\(0(px|%)|polygon\((0(px|%) 0(px|%)(, )?)+\))/.test(style.clipPath))
    return true;
  const [top, right, bottom, left] = style.clip.match(/-?[\d.]+|auto/g)?.map(Number) ?? [];
  if ((bottom - top <= 1 || right - left <= 1) && /absolute|fixed/.test(style.position)) return true;
  if (rect.top >= innerHeight && style.position === 'fixed' && Reflect.get(el, 'offsetParent') === null) return true;
  if (!liesOffPage(el, rect)) return false;
  const content = contentRectOf(el);
  return (content.width === 0 && content.height === 0) || liesOffPage(el, content);
}

/**
 * A box of no size clips nothing that is placed against something outside it.
 * @param {Element} el
 */
function holdsBoxPlacedOutside(el) {
  const isAnchor = getComputedStyle(el).position !== 'static';
  return Iterator.from(Element.prototype.querySelectorAll.call(el, '*'))
    .take(30)
    .some(inner => {
      const { position } = getComputedStyle(inner);
      return position === 'fixed' || (position === 'absolute' && !isAnchor);
    });
}

/**
 * With `content-visibility: auto`, a section has no height until it comes near the screen.
 * @param {Element} el
 */
export function awaitsLayout(el) {
  let at = /** @type {Element|null} */ (el);
  for (let depth = 0; at instanceof Element && depth < 4; depth++, at = at.firstElementChild) {
    if (getComputedStyle(at).contentVisibility === 'auto')
      return depth === 0 || getComputedStyle(el).maxHeight !== '0px';
  }
  return false;
}

/** @param {Element} el */
export function isTransparent(el) {
  const { checkVisibility } = Element.prototype;
  if (checkVisibility.call(el, { opacityProperty: true }) || getComputedStyle(el).display === 'contents') return false;
  // The browser's answer also counts the boxes outside the top layer.
  return !checkVisibility.call(el) || [el, ...boxesAround(el)].some(at => getComputedStyle(at).opacity === '0');
}

/** @param {Element} el */
export function isAriaHidden(el) {
  return attribute(el, 'aria-hidden')?.toLowerCase() === 'true' && !matchesCss(el, 'html,body');
}

/**
 * The stricter test for what its author calls hidden: any sign that it is counts.
 * @param {Element} el
 */
export function isInPlainSight(el) {
  const style = getComputedStyle(el);
  if (isTransparent(el) || isTuckedAway(el, style)) return false;
  let rect = rectOf(el);
  if (rect.width <= 1 || rect.height <= 1) rect = contentRectOf(el);
  if (rect.width <= 1 || rect.height <= 1) return false;
  for (const at of style.position === 'fixed' ? [] : boxesAround(el)) {
    if (matchesCss(at, 'body,html')) break;
    const outer = getComputedStyle(at);
    if (isTuckedAway(at, outer)) return false;
    if (
      outer.overflow !== 'visible' &&
      outer.display !== 'contents' &&
      outer.display !== 'inline' &&
      !awaitsLayout(at)
    ) {
      const box = rectOf(at);
      const across = Math.min(rect.right, box.right) - Math.max(rect.left, box.left);
      const down = Math.min(rect.bottom, box.bottom) - Math.max(rect.top, box.top);
      if ((across <= 1 && /hidden|clip/.test(outer.overflowX)) || (down <= 1 && /hidden|clip/.test(outer.overflowY)))
        return false;
      if (across <= 1 || down <= 1) return !isUnderLayer(el, box);
    }
    if (outer.position === 'fixed') break;
  }
  return !isUnderLayer(el, rect);
}

/**
 * Whether an overlay has taken the page from the element, or something opaque lies on it.
 * @param {Element} el
 * @param {DOMRect} rect
 */
function isUnderLayer(el, rect) {
  const body = documentProperty('body');
  if (body && getComputedStyle(body).pointerEvents === 'none' && getComputedStyle(el).pointerEvents === 'none')
    return true;
  const [left, top] = [Math.max(rect.left, 0), Math.max(rect.top, 0)];
  const [width, height] = [Math.min(rect.right, innerWidth) - left, Math.min(rect.bottom, innerHeight) - top];
  if (width < 1 || height < 1) return layersOver(el, 2, innerHeight / 2).some(isOverlay);
  return [0.5, 0.1, 0.9].every(part =>
    layersOver(el, left + width * part, top + height * part).some(
      layer => isOverlay(layer) || isOpaqueSheet(layer, el),
    ),
  );
}

/**
 * @param {Element} el
 * @param {number} x
 * @param {number} y
 */
function layersOver(el, x, y) {
  const stack = Document.prototype.elementsFromPoint.call(document, x, y);
  const reached = stack.findIndex(hit => containsDeep(el, hit) || containsDeep(hit, el));
  return stack.slice(0, Math.max(reached, 0));
}

/** @param {Element} layer */
function isOverlay(layer) {
  const { width, height } = rectOf(layer);
  return (
    width >= innerWidth * 0.9 && height >= innerHeight * 0.9 && /fixed|absolute/.test(getComputedStyle(layer).position)
  );
}

/**
 * A bar that stays put does not count: scrolling gets things out from under it.
 * @param {Element} layer
 * @param {Element} el
 */
function isOpaqueSheet(layer, el) {
  // What lets the pointer through is missing from the stack, and may well be on top.
  if (getComputedStyle(el).pointerEvents === 'none' || isTransparent(layer)) return false;
  if (!matchesCss(layer, 'img,video') && alphaOf(getComputedStyle(layer).backgroundColor) < 1) return false;
  return ![layer, ...boxesAround(layer)].some(
    at => /fixed|sticky/.test(getComputedStyle(at).position) && !containsDeep(at, el),
  );
}
