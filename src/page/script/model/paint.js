// How an element is painted: whether it can be seen, is struck through, or has been moved out of its order.

import { contentRectOf, isOnScreen, rectOf, rectsOverlap } from '../dom/geometry.js';
import { containsDeep, matchesCss, selectAll } from '../dom/tree.js';
import { backdropOf, isSameColour, liesOnPicture, paintsBackground } from './backdrop.js';
import { isOnTop } from './modal.js';
import { FAINTEST_OPACITY, alphaOf, isTuckedAway, liesOffPage } from './sight.js';
import { closestView, newView } from './view.js';

/** @import { View } from './view.js' */

const LEAST_FONT_PX = 4;
const MAX_LAYERS = 3000;

export class Paint {
  constructor() {
    /** @type {View[]} inner ones first */
    this.unseen = [];
    /** @type {{el: Element, rect: DOMRect}[]|undefined} */
    this.layers = undefined;
  }

  /**
   * Finds the text just before an empty box that the box has been laid on.
   * @param {View} cover
   * @param {CSSStyleDeclaration} style
   */
  inspectCover(cover, style) {
    const text = cover.parent?.children.slice(-3, -1).findLast(child => child !== ' ');
    if (
      typeof text !== 'object' ||
      text.textLength === 0 ||
      text.control ||
      text.controlCount > 0 ||
      text.unseen ||
      style.position !== 'absolute'
    )
      return;
    if (alphaOf(style.backgroundColor) < 1 || style.opacity !== '1' || style.mixBlendMode !== 'normal' || !cover.shown)
      return;
    const [sheet, words] = [rectOf(cover.el), contentRectOf(text.el)];
    if (
      sheet.left > words.left + 1 ||
      sheet.right < words.right - 1 ||
      sheet.top > words.top + 2 ||
      sheet.bottom < words.bottom - 2
    )
      return;
    const liesAbove = isOnScreen(sheet)
      ? isOnTop(cover.el) && !isOnTop(text.el)
      : !(Number(style.zIndex) < 0) && text.children.length === 1;
    if (liesAbove && getComputedStyle(text.el).position === 'static') this.markUnseen(text, 'masked');
  }

  /**
   * @param {View} view
   * @param {View['unseen']} how
   */
  markUnseen(view, how) {
    view.unseen = how;
    this.unseen.push(view);
  }

  /**
   * @param {View} view one with text or controls, and with its content complete
   * @param {CSSStyleDeclaration} style
   */
  inspectBox(view, style) {
    // What is taken out of the flow is never inline.
    const position = view.boxed ? style.position : 'static';
    if (view.tag === 'del' || style.textDecorationLine.includes('line-through')) strikeThrough(view);
    view.placed = position === 'absolute' || position === 'fixed' || (view.boxed && style.transform !== 'none');
    if (view.parent?.arranges) {
      view.order = Number(style.order);
      view.placed ||= !view.parent.sideBySide && /^\d/.test(style.gridColumnStart);
    }
    const mayHide = view.placed || (view.boxed && (style.overflow !== 'visible' || style.clipPath !== 'none'));
    if (mayHide && view.tag !== 'body' && isTuckedAway(view.el, style)) this.markUnseen(view, 'away');
    else if (position === 'absolute' && isBeyondItsFrame(view)) this.markUnseen(view, 'masked');
    else if (Number(style.opacity) < FAINTEST_OPACITY || (view.boxed && style.filter === 'opacity(0)'))
      this.markUnseen(view, 'faint');
  }

  /**
   * @param {View} view one with text directly in it
   * @param {CSSStyleDeclaration} style
   */
  inspectText(view, style) {
    const how = view.el instanceof HTMLElement ? this.faultOf(view, style) : svgFaultOf(view.el, style);
    if (how === '') return;
    // Its child elements may set their own size and colour.
    view.children.forEach((child, index) => {
      if (typeof child !== 'string' || child.trim() === '') return;
      const run = newView(view.el, 'span', view);
      run.children.push(child);
      run.textLength = run.looseLength = child.trim().length;
      view.children[index] = run;
      this.markUnseen(run, how);
    });
  }

  /**
   * @param {View} view
   * @param {CSSStyleDeclaration} style
   * @returns {View['unseen']}
   */
  faultOf(view, style) {
    const { el } = view;
    if (parseFloat(style.fontSize) < LEAST_FONT_PX) return 'inkless';
    const ink = style.webkitTextFillColor;
    const isClear = ink.length > 18 || ink[3] === 'a' ? alphaOf(ink) < FAINTEST_OPACITY : false;
    if ((isClear || (isSameColour(ink, backdropOf(view)) && !liesOnPicture(view))) && !isOutlined(view, style)) {
      const layer = this.layerBehind(view, isClear);
      if (!isClear && !layer) return 'masked';
      // Clear text over a canvas is what a document viewer lays over the words that it has painted.
      if (isClear && !(layer instanceof HTMLCanvasElement)) return layer ? 'masked' : 'inkless';
    }
    if (!view.boxed && style.position === 'static') return '';
    const rect = view.boxed && parseFloat(style.textIndent) < -99 ? contentRectOf(el) : rectOf(el);
    return liesOffPage(el, rect) && liesOffPage(el, contentRectOf(el)) ? 'away' : '';
  }

  /**
   * Something other than an ancestor that is painted where the text is, as a photograph is behind a headline.
   * @param {View} view
   * @param {boolean} picturesOnly
   */
  layerBehind(view, picturesOnly) {
    const rect = rectOf(view.el);
    this.layers ??= Array.from(selectAll(document, 'body :not(a,b,br,em,p,strong,svg *)'))
      .slice(0, MAX_LAYERS)
      .map(el => ({ el, rect: rectOf(el) }));
    const under = this.layers.filter(layer => rectsOverlap(layer.rect, rect) && !containsDeep(view.el, layer.el));
    const picture =
      under.find(({ el }) => matchesCss(el, 'canvas')) ??
      under.find(({ el }) => matchesCss(el, 'img,video,svg,iframe'));
    if (picture || picturesOnly) return picture?.el;
    const painted = under.find(({ el }) => !containsDeep(el, view.el) && paintsBackground(getComputedStyle(el)));
    /** @type {(at: View) => boolean} */
    const hasPaintedPart = at =>
      ['::before', '::after'].some(side => {
        const part = getComputedStyle(at.el, side);
        return part.content !== 'none' && paintsBackground(part);
      });
    return painted?.el ?? closestView(view, hasPaintedPart)?.el;
  }
}

/**
 * Whether a lone text is placed wholly outside the box that clips it. One of several is a slide, or a row.
 * @param {View} view
 */
function isBeyondItsFrame({ el, parent, control, controlCount }) {
  if (!parent || control || controlCount > 0 || parent.tag === 'body' || parent.holdsPlaced) return false;
  const { overflow, position } = getComputedStyle(parent.el);
  if (overflow !== 'hidden' || position === 'static' || rectsOverlap(rectOf(parent.el), contentRectOf(el)))
    return false;
  return !(el.nextElementSibling && getComputedStyle(el.nextElementSibling).position === 'absolute');
}

/**
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @returns {View['unseen']}
 */
function svgFaultOf(el, style) {
  if (!(el instanceof SVGTextContentElement)) return '';
  const isUnfilled = style.fill === 'none' || alphaOf(style.fill) * Number(style.fillOpacity) < FAINTEST_OPACITY;
  const rect = rectOf(el);
  if ((isUnfilled && style.stroke === 'none') || rect.height < 1) return 'inkless';
  return liesOffPage(el, rect) ? 'away' : '';
}

/**
 * Whether the letters show by something other than their colour.
 * @param {View} view
 * @param {CSSStyleDeclaration} style
 */
function isOutlined(view, style) {
  if (style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0) return true;
  return (
    closestView(view, at => {
      const { backgroundClip, mixBlendMode, filter } = getComputedStyle(at.el);
      return backgroundClip.includes('text') || mixBlendMode !== 'normal' || filter.includes('invert');
    }) !== null
  );
}

/**
 * Puts `~~` around each line of a view's text, and around the text of each control in it.
 * @param {View} view
 */
function strikeThrough(view) {
  /** @type {[View, number][]} */
  let run = [];
  const close = () => {
    if (run.length === 0) return;
    const [[first, start], [last, end]] = [run[0], run[run.length - 1]];
    first.children[start] = String(first.children[start]).replace(/^\s*/, '$&~~');
    const text = String(last.children[end]);
    last.children[end] = `${text.trimEnd()}~~${text.slice(text.trimEnd().length)}`;
    run = [];
  };
  /** @param {View} holder */
  const gather = holder =>
    holder.children.forEach((child, index) => {
      if (typeof child === 'string') return child.trim() && run.push([holder, index]);
      // The line is not drawn through a box of its own within the text.
      const isExempt = child.struck || child.placed || (child.boxed && !child.block);
      if (isExempt || child.block || child.control) close();
      if (!isExempt) gather(child);
      if (child.block || child.control) close();
    });
  gather(view);
  close();
  view.struck = true;
}
