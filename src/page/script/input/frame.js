// What a person takes for one field is often a box around a bare input. Its value may stand in that box, as text or as chips.

import { contentRectOf, rectOf, rectsOverlap } from '../dom/geometry.js';
import { normalize } from '../dom/strings.js';
import { ancestorsOf, attribute, containsDeep, matchesCss, selectWithin, selfAndAncestors } from '../dom/tree.js';
import { takesText } from '../model/fields.js';
import { nameOf } from '../model/names.js';
import { isControlTag, listensForClicks } from '../model/reach.js';
import { isPainted } from '../model/sight.js';
import { placeholderOf } from '../model/states.js';
import { isSameValue } from './same-value.js';

/** @typedef {{text: string, remover: Element}} Chip */

const FRAME_LEVELS = 5;
const NEARBY_LEVELS = 3;
const MAX_FRAME_NODES = 400;
const MAX_NEARBY_NODES = 5000;
const SAME_PLACE_PX = 20;
const REMOVES = /remove|delete|close|cancel|clear|dismiss|^[x×✕✖]$/i;
const NO_VALUE = 'label,legend,script,style,option,textarea,[role=option],[role=menu],[role=alert],[aria-live]';

/** @param {Element} el */
function isOutlined(el) {
  const { borderBottomWidth, borderBottomStyle, boxShadow } = getComputedStyle(el);
  return (borderBottomStyle !== 'none' && parseFloat(borderBottomWidth) > 0) || boxShadow !== 'none';
}

/**
 * The box that is drawn as the field.
 * @param {Element} field
 */
export function frameOf(field) {
  if (!takesText(field) || isOutlined(field)) return field;
  let frame = field;
  for (const at of ancestorsOf(field).take(FRAME_LEVELS)) {
    const fields = [...selectWithin(at, 'input,textarea,select')].filter(other => other !== field && isPainted(other));
    if (matchesCss(at, 'body,form,fieldset,td,tr') || fields.some(takesText)) break;
    if (isOutlined(at)) return at;
    if (getComputedStyle(at).cursor === 'text' || matchesCss(at, '[role=combobox]')) frame = at;
  }
  return frame;
}

/**
 * The texts in a box that a person can see, apart from labels and from lists that have popped up.
 * @param {Element} box
 * @param {Element} frame
 * @param {number} maxNodes
 */
function* textsIn(box, frame, maxNodes) {
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  /** @type {(el: Element) => boolean} */
  const hasPoppedUp = el =>
    !containsDeep(el, frame) &&
    /absolute|fixed/.test(getComputedStyle(el).position) &&
    !rectsOverlap(rectOf(el), rectOf(frame));
  for (let left = maxNodes, node = walker.nextNode(); node && left > 0; node = walker.nextNode(), left--) {
    const [text, holder] = [normalize(node.nodeValue ?? ''), node.parentElement];
    const excluded = holder?.closest(NO_VALUE);
    if (!text || !holder || (excluded && !containsDeep(excluded, frame))) continue;
    yield { text, node, isShown: () => isPainted(holder) && !selfAndAncestors(holder).some(hasPoppedUp) };
  }
}

/**
 * What stands in a field's frame.
 * @param {Element} field
 */
export function textsInFrame(field) {
  const frame = frameOf(field);
  return [...textsIn(frame, frame, MAX_FRAME_NODES).filter(({ isShown }) => isShown())];
}

/**
 * Whether a text stands by itself in or beside a field, as a tag or a chosen option does.
 * @param {Element} field
 * @param {string} wanted
 */
export function standsBeside(field, wanted) {
  const frame = frameOf(field);
  const around = [frame, ...ancestorsOf(frame).take(NEARBY_LEVELS)].findLast(
    at =>
      at === frame || selectWithin(at, 'input:not([type=hidden])').length <= selectWithin(frame, 'input').length + 1,
  );
  const texts = textsIn(around ?? frame, frame, MAX_NEARBY_NODES);
  return texts.some(({ text, isShown }) => isSameValue(text.replace(/^#|\s*[×✕✖]$/g, ''), wanted) && isShown());
}

/** @param {Element} el */
function isRemover(el) {
  const text = normalize(el.textContent ?? '');
  if (/[\p{L}\p{N}]/u.test(text)) return REMOVES.test(text) && matchesCss(el, 'a,button,i,[role=button]');
  const marks = ['class', 'aria-label', 'title', 'data-testid'].map(name => attribute(el, name) ?? '');
  return [text, ...marks].some(mark => REMOVES.test(mark)) || isControlTag(el) || listensForClicks(el);
}

/**
 * The values in a field's frame that each have a control to remove them.
 * @param {Element} field
 * @returns {Chip[]}
 */
export function chipsOf(field) {
  const [frame, texts] = [frameOf(field), textsInFrame(field)];
  /** @type {Map<Element, Chip>} */
  const chips = new Map();
  for (const remover of texts.length > 0 ? [...selectWithin(frame, ':not(input)')].slice(0, MAX_FRAME_NODES) : []) {
    if (containsDeep(remover, field) || !isRemover(remover)) continue;
    for (const chip of ancestorsOf(remover)) {
      if (chip === frame || containsDeep(chip, field) || chips.has(chip)) break;
      const own = texts.filter(({ node }) => chip.contains(node) && !remover.contains(node));
      if (own.length === 0) continue;
      chips.set(chip, {
        text: own
          .map(({ text }) => text)
          .join(' ')
          .replace(/[ ,;]+$/, ''),
        remover,
      });
      break;
    }
  }
  return [...chips.values()];
}

/**
 * Whether an empty input has a value or a prompt drawn in its place. What is typed there only searches.
 * @param {Element} field
 */
export function isDrawnOver(field) {
  const [box, own] = [rectOf(field), [nameOf(field), placeholderOf(field)]];
  return textsInFrame(field).some(({ text, node }) => {
    const { left, top, bottom } = contentRectOf(node);
    return !own.includes(text) && Math.abs(left - box.left) <= SAME_PLACE_PX && top < box.bottom && bottom > box.top;
  });
}
