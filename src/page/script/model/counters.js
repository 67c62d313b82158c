// The values of CSS counters. The browser gives no script their text, so they are counted here as it counts them.

import { documentProperty, flatChildren } from '../dom/tree.js';
import { elementsWithGeneratedText, generatedText } from './generated.js';
import { itemNumbersAround, numberedByPage, numeral } from './lists.js';
import { addToCounts } from './view.js';
import { MAX_VIEW_DEPTH } from './walk.js';

/** @import { Side } from './generated.js' */
/** @import { View } from './view.js' */

/**
 * Generated text that shows a counter.
 * @typedef {object} Counted
 * @property {View} view
 * @property {Side} side
 * @property {View} run the empty view that gets the text
 * @property {string} content as computed
 * @property {string} gap
 */
/** @typedef {{name: string, value: number, scope: Element | null}} Counter It lasts to the end of `scope`. */

const MAX_COUNTED_ELEMENTS = 50_000;

/**
 * Counting starts at the top of the document, since a counter may go on from before the part that was read.
 * @param {Counted[]} counted
 */
export function fillInCounters(counted) {
  const waiting = Map.groupBy(counted, it => it.view.el);
  const hasText = elementsWithGeneratedText();
  /** @type {Counter[]} the innermost last */
  let counters = [];
  let room = MAX_COUNTED_ELEMENTS;

  /** @type {(style: CSSStyleDeclaration, scope: Element | null) => void} */
  const count = (style, scope) => {
    for (const [name, value] of changesIn(style.counterReset)) {
      counters = [...counters.filter(it => it.name !== name || it.scope !== scope), { name, value, scope }];
    }
    /** @param {string} name */
    const named = name =>
      counters.findLast(it => it.name === name) ?? counters[counters.push({ name, value: 0, scope }) - 1];
    for (const [name, by] of changesIn(style.counterIncrement)) named(name).value += by;
    for (const [name, value] of changesIn(style.counterSet)) named(name).value = value;
  };
  /** @type {(el: Element, side: Side) => void} */
  const visitSide = (el, side) => {
    const style = !hasText || hasText.has(el) || waiting.has(el) ? getComputedStyle(el, side) : undefined;
    if (style && style.content !== 'none') count(style, el);
    for (const text of waiting.get(el) ?? []) if (text.side === side) fillIn(text, counters);
  };
  /** @type {(el: Element, parent: Element | null, depth: number) => void} */
  const visit = (el, parent, depth) => {
    const style = getComputedStyle(el);
    if (style.display === 'none' || depth > MAX_VIEW_DEPTH || room-- < 0) return;
    count(style, parent);
    visitSide(el, '::before');
    for (const child of flatChildren(el)) if (child instanceof Element && waiting.size > 0) visit(child, el, depth + 1);
    visitSide(el, '::after');
    waiting.delete(el);
    if (counters.at(-1)?.scope === el) counters = counters.filter(it => it.scope !== el);
  };
  if (waiting.size > 0) visit(documentProperty('documentElement'), null, 0);
}

/**
 * @param {string} computed such as `item 1 note 0`
 * @returns {[string, number][]}
 */
function changesIn(computed) {
  return computed === 'none'
    ? []
    : Array.from(computed.matchAll(/(\S+) (-?\d+)/g), ([, name, by]) => [name, Number(by)]);
}

/**
 * @param {Counted} counted
 * @param {Counter[]} counters
 */
function fillIn({ view, run, content, gap }, counters) {
  const text = generatedText(content, (kind, parameters) => {
    const [, name, between, style = 'decimal'] = /^([^,]+)(?:, "(.*)")?(?:, ([\w-]+))?$/.exec(parameters) ?? [];
    if (!kind.startsWith('counter') || style === 'none') return '';
    const values =
      name === 'list-item' ? itemNumbersAround(view) : counters.filter(it => it.name === name).map(it => it.value);
    return values
      .slice(kind === 'counters' ? 0 : -1)
      .map(value => numeral(value, style))
      .join(between);
  });
  Object.assign(run, { children: [gap + text + gap], textLength: text.trim().length });
  addToCounts(run, 1);
  // An item that draws its own number needs no other.
  if (view.role === 'listitem') numberedByPage.add(view);
}
