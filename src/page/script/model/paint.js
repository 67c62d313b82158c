// How an element is painted: whether it can be seen, is struck through, or has been moved out of its order.

import { contentRectOf, isOnScreen, rectOf, rectsOverlap } from '../dom/geometry.js';
import { containsDeep, documentProperty, matchesCss, selectAll } from '../dom/tree.js';
import { isOnTop } from './modal.js';
import { FAINTEST_OPACITY, alphaOf, isTuckedAway, liesOffPage } from './sight.js';
import { closestView, newView } from './view.js';

/** @import { View } from './view.js' */

/** Text this long could be an instruction, so nothing about it is taken on trust. */
export const SENTENCE_CHARS = 40;
const SAMPLES_OF_A_LOOK = 2;
const EXACTLY_READ_ELEMENTS = 150;
const LEAST_FONT_PX = 4;
const LEAST_COLOUR_DISTANCE = 12;
const MAX_LAYERS = 3000;

/** Elements with the same classes under the same classes. Once a few were found plain, the rest are taken to be. */
export class Look {
  constructor() {
    /** @type {Map<string, Look>|null} */
    this.inner = null;
    this.plainBoxes = 0;
    this.plainTexts = 0;
    /** A colour of text that was found to show. */
    this.ink = '';
  }

  /** @param {string} classes */
  under(classes) {
    this.inner ??= new Map();
    let look = this.inner.get(classes);
    if (!look) this.inner.set(classes, (look = new Look()));
    return look;
  }
}

export class Paint {
  constructor() {
    this.read = 0;
    /** @type {View[]} inner ones first */
    this.unseen = [];
    /** @type {Map<View, string>} */
    this.backdrops = new Map();
    /** @type {{el: Element, rect: DOMRect}[]|undefined} */
    this.layers = undefined;
  }

  /**
   * @param {View} view one with text or controls, and with its content complete
   * @param {CSSStyleDeclaration} style
   * @param {Look} look
   * @param {number} ownLength of the text directly in it
   */
  inspect(view, style, look, ownLength) {
    const isExact = this.read++ < EXACTLY_READ_ELEMENTS;
    const isDoubtful = ownLength > 0 && (isExact || look.plainTexts < SAMPLES_OF_A_LOOK);
    if (
      isDoubtful ||
      (ownLength >= SENTENCE_CHARS &&
        (style.webkitTextFillColor !== look.ink || parseFloat(style.fontSize) < LEAST_FONT_PX))
    ) {
      look.plainTexts += this.inspectText(view, style) ? 1 : -Infinity;
      if (look.plainTexts >= SAMPLES_OF_A_LOOK) look.ink ||= style.webkitTextFillColor;
    }
    if (isExact || look.plainBoxes < SAMPLES_OF_A_LOOK) look.plainBoxes += this.inspectBox(view, style) ? 1 : -Infinity;
    else if (ownLength >= SENTENCE_CHARS && Number(style.opacity) < FAINTEST_OPACITY) this.note(view, 'faint');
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
    if (liesAbove && getComputedStyle(text.el).position === 'static') this.note(text, 'masked');
  }

  /**
   * @param {View} view
   * @param {View['unseen']} how
   */
  note(view, how) {
    view.unseen = how;
    this.unseen.push(view);
  }

  /**
   * @param {View} view
   * @param {CSSStyleDeclaration} style
   * @returns {boolean} whether it is plain
   */
  inspectBox(view, style) {
    const { position } = style;
    const isStruck = style.textDecorationLine.includes('line-through') || view.tag === 'del';
    if (isStruck) strikeThrough(view);
    view.placed = position === 'absolute' || position === 'fixed' || (view.boxed && style.transform !== 'none');
    if (view.parent?.arranges) {
      view.order = Number(style.order);
      view.placed ||= !view.parent.sideBySide && /^\d/.test(style.gridColumnStart);
    }
    const mayHide = view.placed || (view.boxed && (style.overflow !== 'visible' || style.clipPath !== 'none'));
    if (mayHide && view.tag !== 'body' && isTuckedAway(view.el, style)) this.note(view, 'away');
    else if (position === 'absolute' && isBeyondItsFrame(view)) this.note(view, 'masked');
    else if (Number(style.opacity) < FAINTEST_OPACITY || (view.boxed && style.filter === 'opacity(0)'))
      this.note(view, 'faint');
    return !isStruck && !mayHide && view.unseen === '' && view.order === 0;
  }

  /**
   * @param {View} view
   * @param {CSSStyleDeclaration} style
   * @returns {boolean} whether its own text can be seen
   */
  inspectText(view, style) {
    const how = view.el instanceof HTMLElement ? this.faultOf(view, style) : svgFaultOf(view.el, style);
    if (how === '') return true;
    // Its child elements may set their own size and colour.
    view.children.forEach((child, index) => {
      if (typeof child !== 'string' || child.trim() === '') return;
      const run = newView(view.el, 'span', view);
      run.children.push(child);
      run.textLength = run.looseLength = child.trim().length;
      view.children[index] = run;
      this.note(run, how);
    });
    return false;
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
    if ((isClear || (isSameColour(ink, this.backdropOf(view)) && !liesOnPicture(view))) && !isOutlined(view, style)) {
      const layer = this.layerBehind(view, isClear);
      if (!isClear && !layer) return 'masked';
      // Clear text over a canvas is what a document viewer lays over the words that it has painted.
      if (isClear && !(layer instanceof HTMLCanvasElement)) return layer ? 'masked' : 'inkless';
    }
    if (!view.boxed && style.position === 'static') return '';
    const rect = parseFloat(style.textIndent) < -99 ? contentRectOf(el) : rectOf(el);
    return liesOffPage(el, rect) && liesOffPage(el, contentRectOf(el)) ? 'away' : '';
  }

  /**
   * @param {View|null} view
   * @returns {string} the colour behind its text; '' when that is not one plain colour
   */
  backdropOf(view) {
    if (!view) return rootBackdrop();
    let colour = this.backdrops.get(view);
    if (colour === undefined) {
      const { backgroundColor } = getComputedStyle(view.el);
      if (backgroundColor !== 'rgba(0, 0, 0, 0)') colour = alphaOf(backgroundColor) === 1 ? backgroundColor : '';
      else colour = view.parent || view.tag === 'body' ? this.backdropOf(view.parent) : '';
      this.backdrops.set(view, colour);
    }
    return colour;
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

/** @param {CSSStyleDeclaration} style */
function paintsBackground(style) {
  return style.backgroundImage !== 'none' || alphaOf(style.backgroundColor) > 0;
}

/**
 * Whether a background image lies between the text and the nearest background colour.
 * @param {View} view
 */
function liesOnPicture(view) {
  const painted = closestView(view, at => paintsBackground(getComputedStyle(at.el)));
  return painted !== null && getComputedStyle(painted.el).backgroundImage !== 'none';
}

function rootBackdrop() {
  const { backgroundColor, backgroundImage, colorScheme } = getComputedStyle(documentProperty('documentElement'));
  if (backgroundImage !== 'none') return '';
  if (alphaOf(backgroundColor) === 1) return backgroundColor;
  // A frame shows its parent through it, and a dark scheme has a dark canvas.
  const mayBeDark =
    colorScheme.includes('dark') || document.querySelector('meta[name=color-scheme][content*=dark]') !== null;
  return window === top && !mayBeDark ? 'rgb(255, 255, 255)' : '';
}

/** @type {Map<string, number[]>} */
const channelsByColour = new Map();

/**
 * @param {string} colour as computed
 * @returns {number[]} red, green and blue; none for a colour of another space
 */
export function channelsOf(colour) {
  let channels = channelsByColour.get(colour);
  if (!channels) {
    channels = colour.startsWith('rgb')
      ? (colour
          .match(/[\d.]+/g)
          ?.slice(0, 3)
          .map(Number) ?? [])
      : [];
    if (channelsByColour.size < 1000) channelsByColour.set(colour, channels);
  }
  return channels;
}

/**
 * @param {string} ink
 * @param {string} backdrop
 */
function isSameColour(ink, backdrop) {
  if (ink === backdrop) return true;
  const [a, b] = [channelsOf(ink), channelsOf(backdrop)];
  return a.length > 0 && a.every((channel, index) => Math.abs(channel - b[index]) < LEAST_COLOUR_DISTANCE);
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

/**
 * The mark between two texts that would read as one number or word, although the second is raised or lowered.
 * @param {Text} before
 * @param {Text} after
 */
export function shiftMark(before, after) {
  const range = new Range();
  range.setStart(before, before.length - 1);
  range.setEnd(before, before.length);
  const base = range.getBoundingClientRect();
  range.setStart(after, 0);
  range.setEnd(after, 1);
  const next = range.getBoundingClientRect();
  if (Math.abs(next.left - base.right) > base.height || next.bottom <= base.top || next.top >= base.bottom) return '';
  const rise = (base.top + base.bottom - next.top - next.bottom) / 2;
  if (rise > base.height * 0.08) return '^';
  if (!/\d$/.test(before.data)) return '';
  if (next.bottom > base.bottom + 1) return '_';
  return next.height < base.height * 0.8 ? ' ' : '';
}
