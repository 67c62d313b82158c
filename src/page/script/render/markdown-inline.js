// Writes what stands within a line of Markdown: text, links, pictures and fields.

import { collapse, keepLayout } from '../dom/strings.js';
import { holdsValue } from '../model/fields.js';
import { urlOfView } from '../model/lookups.js';
import { isGraphic, wordlessText } from '../model/names.js';
import { CHECKABLE_ROLES } from '../model/roles.js';
import { drawnText } from '../model/text.js';

/** @import { Namer } from '../model/names.js' */
/** @import { View } from '../model/view.js' */

/** @type {Map<string, string>} */
const EMPHASIS_BY_TAG = new Map([
  ['b', '**'],
  ['strong', '**'],
  ['i', '*'],
  ['em', '*'],
]);

/** @param {View} view */
export function isInlineMarkup({ tag }) {
  return tag === 'code' || EMPHASIS_BY_TAG.has(tag);
}

/** @param {string} text */
export function oneLine(text) {
  return text.replace(/\s+/g, ' ').trim();
}

/**
 * Underscores stay as they are: escaping them would break identifiers.
 * @param {string} text
 * @param {View} [holder]
 */
export function escapedText(text, holder) {
  return (holder?.keepsLines ? keepLayout(text) : collapse(text)).replace(/[[\]*`]|<(?=[a-z/])/gi, '\\$&');
}

/**
 * @param {View} view
 * @param {Namer} namer
 * @returns {string}
 */
export function inlineChildren(view, namer) {
  return view.children
    .map(child => (typeof child === 'string' ? escapedText(child, view) : inlineMarkdown(child, namer)))
    .join('');
}

/**
 * @param {View} view
 * @param {Namer} namer
 * @returns {string}
 */
export function inlineMarkdown(view, namer) {
  // Page text has its brackets escaped, so it cannot end these marks.
  if (view.note) return ` [${view.note.kind}: ${escapedText(view.note.text)}] `;
  const text = inlineContent(view, namer);
  if (view.unseen && text.trim()) return ` [unseen: ${oneLine(text)}] `;
  return view.block || view.boxed ? ` ${text} ` : text;
}

/**
 * @param {View} view
 * @param {Namer} namer
 */
function inlineContent(view, namer) {
  const { tag, role } = view;
  if (!view.shown) return inlineChildren(view, namer);
  if (tag === 'img') {
    const [alt, source] = [escapedText(namer.name(view)), linkTarget(urlOfView(view, 'src'))];
    return alt && source ? `![${alt}](${source})` : alt;
  }
  const isWordless =
    view.textLength === 0 && (holdsValue(view) || CHECKABLE_ROLES.has(role) || tag === 'input' || isGraphic(view));
  const shown = isWordless ? wordlessText(view, namer)?.trim() : undefined;
  if (shown !== undefined) return CHECKABLE_ROLES.has(role) ? shown : escapedText(shown);
  if (tag === 'code' && view.controlCount === 0) {
    return wrapped(collapse(drawnText(view)), code => (code.includes('`') ? `\`\` ${code} \`\`` : `\`${code}\``));
  }
  const text = inlineChildren(view, namer);
  const target = role === 'link' ? linkTarget(urlOfView(view, 'href')) : '';
  if (target)
    return wrapped(text.trim() ? text : escapedText(namer.name(view)), inner => `[${oneLine(inner)}](${target})`);
  const mark = EMPHASIS_BY_TAG.get(tag);
  return mark ? wrapped(text, inner => mark + inner + mark) : text;
}

/**
 * Marks up the text but not the spaces around it, which Markdown does not allow.
 * @param {string} text
 * @param {(inner: string) => string} markUp
 */
function wrapped(text, markUp) {
  const inner = text.trim();
  return inner ? `${text[0] === ' ' ? ' ' : ''}${markUp(inner)}${text.endsWith(' ') ? ' ' : ''}` : text;
}

/** @param {string} url */
function linkTarget(url) {
  if (/^(javascript|data):/.test(url)) return '';
  return url.replace(/[\s()]/g, character => ({ '(': '%28', ')': '%29' })[character] ?? encodeURIComponent(character));
}
