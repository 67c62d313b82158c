// Text that CSS puts before and after an element.

/** @import { View } from './view.js' */

/** Asking for a pseudo-element's style is slow, so one element answers for those that look like it. */
export class GeneratedText {
  constructor() {
    /** @type {Map<string, Set<string>>} by the parent's look, the looks found to have no generated text */
    this.plainLooks = new Map();
  }

  /**
   * @param {View} view
   * @param {string} classes its own, or else its tag
   * @param {string} outerClasses the same of its parent
   */
  addTo(view, classes, outerClasses) {
    const isEmpty = view.children.length === 0;
    const plain = this.plainLooksUnder(outerClasses);
    if (plain.has(classes) && !(isEmpty && view.control)) return;
    const family = familyOf(classes);
    if (!isEmpty && plain.has(family)) return;
    const before = generatedText(view.el, '::before');
    const after = generatedText(view.el, '::after');
    if (!before && !after) plain.add(classes).add(family);
    if (before) view.children.unshift(before);
    if (after) view.children.push(after);
    view.textLength += before.length + after.length;
  }

  /** @param {string} classes */
  plainLooksUnder(classes) {
    let plain = this.plainLooks.get(classes);
    if (plain) return plain;
    const family = familyOf(classes);
    plain = this.plainLooks.get(family) ?? new Set();
    this.plainLooks.set(classes, plain).set(family, plain);
    return plain;
  }
}

/**
 * Classes that differ only in a number are taken to look alike.
 * @param {string} classes
 */
function familyOf(classes) {
  return classes.replace(/(?<=[-_])\d+\b/g, '');
}

/**
 * @param {Element} el
 * @param {'::before'|'::after'} side
 * @returns {string} '' when there is none, or only icon-font glyphs
 */
function generatedText(el, side) {
  const style = getComputedStyle(el, side);
  const { content } = style;
  if (content.length < 3 || !content.includes('"')) return '';
  let text = '';
  for (const [part, string] of content.matchAll(/[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^")])*\)|"((?:[^"\\]|\\.)*)"|\//gs)) {
    // What follows a slash is the alternative text, which replaces the rest.
    if (part === '/') text = '';
    else if (string) text += unescapeCss(string);
  }
  text = text.replace(/\p{Co}/gu, '');
  if (!text.trim() || style.display === 'none' || style.visibility !== 'visible') return '';
  return style.display === 'inline' ? text : ` ${text} `;
}

/** @param {string} string */
function unescapeCss(string) {
  return string.replace(
    /\\([\da-f]{1,6}) ?|\\(.)/gis,
    (_, hex, plain) => plain ?? String.fromCodePoint(parseInt(hex, 16)),
  );
}
