// Code editors and terminals take keys in a field that nobody sees, a *sink*, and draw their text beside it.

import { contentRectOf, extentOf, rectOf } from '../dom/geometry.js';
import { ancestorsOf, attribute, matchesCss, parentOf, selectWithin } from '../dom/tree.js';
import { isAriaHidden, isPainted } from './sight.js';

/** @typedef {{el: Element, text: string, rect: DOMRect}} DrawnLine */
/**
 * @typedef {object} DrawnDocument
 * @property {string} text the lines that are drawn, from top to bottom
 * @property {string} rows which lines those are; '' when they are all
 * @property {boolean} painted it draws on a canvas, where its text cannot be read
 */

const MAX_SURFACE_SEARCH = 400;
/** A pane that holds the lines is padded, to push its own scroll bars out of sight. */
const SCROLLBAR_ROOM_PX = 50;
const NOT_A_LINE =
  'textarea,input,select,button,style,script,svg,[role=button],[role=listbox],[role=dialog],[role=tooltip],[role=alert],[aria-live]';

/** @param {Element} el */
export function hasEditContext(el) {
  return el instanceof HTMLElement && Boolean(Reflect.get(HTMLElement.prototype, 'editContext', el));
}

/**
 * The box in which a sink's text is drawn.
 * @param {Element} el
 * @returns {Element|null} null for anything but a sink
 */
export function drawingBoxOf(el) {
  if (!(el instanceof HTMLTextAreaElement ? !isAriaHidden(el) : hasEditContext(el)) || !showsNoText(el)) return null;
  const box = ancestorsOf(el)
    .take(4)
    .find(at => {
      const { width, height } = rectOf(at);
      return width > 40 && height > 10;
    });
  return box && !matchesCss(box, 'body,html,form') && hasTextSurface(box) && !isStore(el, box) ? box : null;
}

/**
 * A field of chips hides a text area too, but only to hold its value. The keys go to an input among the chips.
 * @param {Element} field
 * @param {Element} box
 */
function isStore(field, box) {
  /** @type {(input: Element) => boolean} */
  const isAmongText = input => isPainted(input) && getComputedStyle(parentOf(input) ?? input).cursor === 'text';
  const isOutOfTabOrder = field instanceof HTMLTextAreaElement && field.tabIndex < 0;
  return [...selectWithin(box, 'input:read-write,[contenteditable]:read-write')].some(
    input => isOutOfTabOrder || isAmongText(input),
  );
}

/** @param {Element} field */
function showsNoText(field) {
  if (!field.checkVisibility({ visibilityProperty: true })) return false;
  const { width, height } = rectOf(field);
  if (width <= 24 || height <= 4) return true;
  const { zIndex, opacity } = getComputedStyle(field);
  if (Number(zIndex) < 0 || (opacity === '0' && height < 30)) return true;
  const wrapper = parentOf(field);
  return (
    wrapper !== null &&
    extentOf(wrapper, 'clientHeight') === 0 &&
    extentOf(wrapper, 'clientWidth') <= 24 &&
    getComputedStyle(wrapper).overflow === 'hidden'
  );
}

/** @param {Element} box */
function hasTextSurface(box) {
  const least = rectOf(box).width / 3;
  return [box, ...box.querySelectorAll(':not(span,input,textarea)')].slice(0, MAX_SURFACE_SEARCH).some(el => {
    const { cursor, whiteSpaceCollapse, fontFamily } = getComputedStyle(el);
    const isSurface =
      cursor === 'text' ||
      whiteSpaceCollapse !== 'collapse' ||
      /mono/i.test(fontFamily) ||
      el instanceof HTMLCanvasElement ||
      isAriaHidden(el);
    return isSurface && rectOf(el).width >= least;
  });
}

/**
 * @param {Element} box from `drawingBoxOf`
 * @returns {DrawnDocument}
 */
export function drawnDocumentIn(box) {
  const { lines, numbers } = partGutter(textBlocksIn(box));
  if (lines.length === 0) {
    const painted = Array.from(box.querySelectorAll('canvas')).some(
      canvas => rectOf(canvas).width > rectOf(box).width / 2,
    );
    return { text: '', rows: '', painted };
  }
  lines.sort((a, b) => (Math.abs(a.rect.top - b.rect.top) > 3 ? a.rect.top - b.rect.top : a.rect.left - b.rect.left));
  const pitch = Math.min(...lines.map(line => line.rect.height));
  /** @type {(line: DrawnLine) => number} NaN for a line that only carries on the one above */
  const numberOf = line =>
    parseInt(numbers.find(number => Math.abs(number.rect.top - line.rect.top) < pitch / 2)?.text ?? '', 10);
  const isNumbered =
    numbers.length > 0 &&
    numbers.every(
      (number, index) => index === 0 || parseInt(number.text, 10) === parseInt(numbers[index - 1].text, 10) + 1,
    );
  const blanks = Array.from(lines[0].el.parentElement?.children ?? [], rectOf).filter(
    rect =>
      rect.top < lines[0].rect.top - pitch / 2 && Math.abs(rect.height - pitch) < 1 && rect.left === lines[0].rect.left,
  );
  const first = isNumbered ? parseInt(numbers[0].text, 10) : 1;
  let text = '\n'.repeat(
    isNumbered ? numbers.filter(number => number.rect.top < lines[0].rect.top - pitch / 2).length : blanks.length,
  );
  lines.forEach((line, index) => {
    const gap = index === 0 ? -1 : Math.round((line.rect.top - lines[index - 1].rect.bottom) / pitch);
    if (gap >= 0 && isNumbered && Number.isNaN(numberOf(line))) text += line.text.trimStart();
    else text += '\n'.repeat(Math.min(Math.max(gap + 1, 0), 100)) + line.text;
  });
  text = text.replaceAll('\u00a0', ' ').replaceAll('\u200b', '').trimEnd();
  const last = first + (isNumbered ? numbers.length : text.split('\n').length) - 1;
  const below = linesBelow(
    box,
    lines[0].el,
    Math.max(lines[lines.length - 1].rect.bottom, numbers.at(-1)?.rect.bottom ?? 0),
    pitch,
  );
  return {
    text,
    rows: first > 1 || below > 0 ? `${first}-${last}/${below > 0 ? '~' : ''}${last + below}` : '',
    painted: false,
  };
}

/**
 * The innermost blocks that draw text, leaving out the editor's own buttons and popups.
 * @param {Element} box
 */
function textBlocksIn(box) {
  /** @type {DrawnLine[]} */
  const blocks = [];
  /** @type {(el: Element, around: DrawnLine|null) => void} */
  const visit = (el, around) => {
    const style = getComputedStyle(el);
    if (style.display === 'none' || style.opacity === '0' || matchesCss(el, NOT_A_LINE)) return;
    const line = around && /^(inline|contents)/.test(style.display) ? around : { el, text: '', rect: rectOf(el) };
    if (line !== around) blocks.push(line);
    for (const child of el.childNodes) {
      if (child instanceof HTMLBRElement) line.text += child.nextSibling ? '\n' : '';
      else if (child instanceof Element) visit(child, line);
      else if (child instanceof Text && style.visibility === 'visible' && contentRectOf(child).height > 0)
        line.text += child.data;
    }
  };
  visit(box, null);
  const frame = rectOf(box);
  return blocks.filter(
    ({ text, rect }) =>
      text.replaceAll('\u200b', '').trim() !== '' &&
      rect.height > 4 &&
      rect.right > frame.left &&
      rect.bottom > frame.top - 5000,
  );
}

/**
 * Line numbers stand to the left of all text, and where the text has the I-beam cursor, nothing else is text.
 * @param {DrawnLine[]} blocks
 */
function partGutter(blocks) {
  /** @type {(block: DrawnLine) => boolean} */
  const isNumber = block => /^\s*\d+\s*$/.test(block.text);
  const typed = blocks.filter(block => getComputedStyle(block.el).cursor === 'text');
  const words = (typed.length > 0 ? typed : blocks).filter(block => !isNumber(block));
  const margin = Math.min(...words.map(block => contentRectOf(block.el).left));
  /** @type {(block: DrawnLine) => boolean} */
  const isInGutter = block =>
    words.length > 0
      ? contentRectOf(block.el).right <= margin + 1
      : !/text|auto/.test(getComputedStyle(block.el).cursor);
  const numbers = blocks.filter(block => isNumber(block) && isInGutter(block)).sort((a, b) => a.rect.top - b.rect.top);
  return { numbers, lines: (typed.length > 0 ? typed : blocks).filter(block => !numbers.includes(block)) };
}

/**
 * About how many lines follow those that are drawn, by the height that the editor keeps for them.
 * @param {Element} box
 * @param {Element} line any of its lines
 * @param {number} bottom of the last that is drawn
 * @param {number} pitch
 */
function linesBelow(box, line, bottom, pitch) {
  const frame = rectOf(box);
  if (bottom < frame.bottom - pitch) return 0;
  const panes = Array.from(box.children).filter(
    el => /auto|scroll/.test(getComputedStyle(el).overflowY) && el.scrollHeight > el.clientHeight,
  );
  const pane = panes.find(el => !el.contains(line)) ?? panes[0];
  const sheet = ancestorsOf(line)
    .take(3)
    .find(at => at !== box && box.contains(at) && rectOf(at).height > frame.height);
  const end = pane
    ? frame.top + pane.scrollHeight - pane.scrollTop - (pane.contains(line) ? SCROLLBAR_ROOM_PX : 0)
    : sheet
      ? rectOf(sheet).bottom
      : bottom;
  return Math.max(Math.floor((end - bottom) / pitch + 0.25), 0);
}

/**
 * The text of editable content, one line for each block. `innerText` doubles some line breaks.
 * @param {Node} host
 */
export function editableText(host) {
  let text = '';
  let startsLine = false;
  /** @param {Node} node */
  const add = node => {
    if (node instanceof HTMLBRElement || (node instanceof Text && node.data !== '')) {
      const isLayout =
        node instanceof Text &&
        /^\s*\n\s*$/.test(node.data) &&
        getComputedStyle(node.parentElement ?? document.body).whiteSpaceCollapse === 'collapse';
      if (isLayout) return;
      text +=
        (startsLine && text !== '' && !text.endsWith('\n') ? '\n' : '') + (node instanceof Text ? node.data : '\n');
      startsLine = false;
    } else if (node instanceof Element && !isAriaHidden(node) && !isPlaceholder(node)) {
      const { display } = getComputedStyle(node);
      const isBlock = !/^(inline|contents)/.test(display);
      startsLine ||= isBlock;
      if (display !== 'none') node.childNodes.forEach(add);
      startsLine ||= isBlock;
    }
  };
  host.childNodes.forEach(add);
  // A last line break only gives the caret a line.
  return text.replace(/\n$/, '');
}

/**
 * The text of an editable element that keeps each line in a block of its own, and may draw only some.
 * @param {Element} host
 * @returns {DrawnDocument|null} null when it is not built that way
 */
export function editedLinesOf(host) {
  const blocks = Array.from(host.childNodes);
  if (
    blocks.length === 0 ||
    !blocks.every(block => block instanceof HTMLDivElement) ||
    host.querySelector(':scope > * :is(div,p,li,tr)')
  )
    return null;
  const lines = blocks.filter(block => block.firstChild !== null || attribute(block, 'contenteditable') !== 'false');
  if (lines.length === 0) return null;
  const text = lines.map(editableText).join('\n');
  // Lines that are far from the screen are stood in for by padding, or by an empty block.
  const [whole, top, bottom] = [rectOf(host), rectOf(lines[0]), rectOf(lines[lines.length - 1])];
  const drawn = lines.reduce((sum, line) => sum + rectOf(line).height, 0);
  const pitch = drawn / lines.length;
  if (lines.length < 10 || !(whole.height - drawn > Math.max(innerHeight, 10 * pitch)) || bottom.height === 0)
    return { text, rows: '', painted: false };
  const run = lines.length > 1 && rectOf(lines[1]).top - top.bottom > pitch ? 1 : 0;
  const first = Math.round((rectOf(lines[run]).top - whole.top) / pitch) + 1;
  return {
    text: lines.slice(run).map(editableText).join('\n'),
    rows: `${first}-${first + lines.length - run - 1}/~${Math.round(whole.height / pitch)}`,
    painted: false,
  };
}

/**
 * Whether it only prompts for text. A chip or a mention cannot be edited either, but is part of the text.
 * @param {Element} el
 */
const isPlaceholder = el =>
  attribute(el, 'contenteditable') === 'false' && /placeholder/i.test(attribute(el, 'class') ?? '');

/** @param {Element} el */
export const isMonospaced = el => /mono|courier|consol|menlo/i.test(getComputedStyle(el).fontFamily);
