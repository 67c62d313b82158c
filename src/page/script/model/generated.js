// Text that CSS puts before and after an element.

import { documentProperty, selectAll } from '../dom/tree.js';
import { newView } from './view.js';

/** @import { Counted } from './counters.js' */
/** @import { View } from './view.js' */

/** @typedef {'::before' | '::after'} Side */

/** @type {Side[]} */
export const SIDES = ['::before', '::after'];
const ANY_ELEMENT = '*';
/** A function, a string, or the slash before the alternative text. */
const CONTENT_PART = /([\w-]+)\(((?:"(?:[^"\\]|\\.)*"|[^")])*)\)|"((?:[^"\\]|\\.)*)"|\//gs;

/** @type {WeakMap<CSSStyleSheet, {count: number, last: CSSRule | undefined, selectors: string[]}>} */
const selectorsBySheet = new WeakMap();

/**
 * Asking for a pseudo-element's style is slow, so the style sheets say which elements are worth asking.
 * @returns {Set<Element> | undefined} Those of the document's own tree. Undefined if any may have generated text.
 */
export function elementsWithGeneratedText() {
  const sheets = [...documentProperty('styleSheets'), ...documentProperty('adoptedStyleSheets')];
  const selectors = sheets.flatMap(selectorsOfSheet);
  if (selectors.includes(ANY_ELEMENT)) return undefined;
  return new Set(selectors.length > 0 ? selectAll(document, `:is(${selectors.join()})`) : []);
}

/**
 * @param {CSSStyleSheet} sheet
 * @returns {string[]}
 */
function selectorsOfSheet(sheet) {
  let rules;
  try {
    rules = sheet.cssRules;
  } catch {
    // It is another origin's.
    return [ANY_ELEMENT];
  }
  const [known, count, last] = [selectorsBySheet.get(sheet), rules.length, rules[rules.length - 1]];
  if (known?.count === count && known.last === last) return known.selectors;
  const selectors = selectorsOfRules(rules, '');
  selectorsBySheet.set(sheet, { count, last, selectors });
  return selectors;
}

/**
 * @param {CSSRuleList} rules
 * @param {string} outer the selector of the rule that they are nested in
 * @returns {string[]} the elements to which they may give generated text, whatever their conditions
 */
function selectorsOfRules(rules, outer) {
  return Array.from(rules).flatMap(rule => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? selectorsOfSheet(rule.styleSheet) : [ANY_ELEMENT];
    const own = rule instanceof CSSStyleRule ? rule.selectorText : outer;
    const inner = 'cssRules' in rule ? /** @type {CSSRuleList} */ (rule.cssRules) : undefined;
    const found = inner?.length ? selectorsOfRules(inner, own) : [];
    const content =
      /::(before|after)/.test(own) && 'style' in rule ? /** @type {CSSStyleRule} */ (rule).style.content : '';
    // Most such content is empty or an icon font's glyph.
    if (!/[^\s"\p{Co}]/u.test(content) || /^(none|normal)$/.test(content)) return found;
    // A rule that is nested or scoped is taken to apply under any element.
    return [...found, own.replace(/&|:scope\b|::(before|after)/g, ':where(*)')];
  });
}

/**
 * @param {View} view with its content complete
 * @param {Counted[]} counted gets each text that still needs a counter's value
 */
export function addGeneratedText(view, counted) {
  for (const side of SIDES) {
    const style = getComputedStyle(view.el, side);
    const { content } = style;
    if (!/"|counter/.test(content) || style.display === 'none' || style.visibility !== 'visible') continue;
    const gap = style.display === 'inline' ? '' : ' ';
    const hasCounter = content.includes('counter');
    const text = generatedText(content, () => '');
    if (!text.trim() && !hasCounter) continue;
    const run = hasCounter ? newView(view.el, 'span', view) : gap + text + gap;
    if (typeof run !== 'string') counted.push({ view, side, run, content, gap });
    if (side === '::before') view.children.unshift(run);
    else view.children.push(run);
    if (!hasCounter) view.textLength += text.length + 2 * gap.length;
  }
}

/**
 * @param {string} content as computed
 * @param {(name: string, parameters: string) => string} call gives the text of a function, such as `counter`
 * @returns {string} without icon-font glyphs
 */
export function generatedText(content, call) {
  let text = '';
  for (const [part, name, parameters, string] of content.matchAll(CONTENT_PART)) {
    // The alternative text replaces the rest.
    if (part === '/') text = '';
    else text += name ? call(name, parameters) : unescapeCss(string);
  }
  return text.replace(/\p{Co}/gu, '');
}

/** @param {string} string */
function unescapeCss(string) {
  return string.replace(
    /\\([\da-f]{1,6}) ?|\\(.)/gis,
    (_, hex, plain) => plain ?? String.fromCodePoint(parseInt(hex, 16)),
  );
}
