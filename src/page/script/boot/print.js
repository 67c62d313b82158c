// Copies a document as it is at the moment that it asks to be printed, in markup that needs no script.

import { cut } from '../dom/strings.js';
import { firstChildOf, nextSiblingOf, pageTitle, tagOf } from '../dom/tree.js';
import { closedRootOf, onHook, signalService, syncHook } from './bridge.js';
import { isPassword } from './passwords.js';
import { withoutSecrets } from './secrets.js';

const MAX_PRINTED_CHARS = 16_000_000;
const MAX_PRINTED_DEPTH = 400;
/** One more than the service keeps, so that it reports a flood. */
const PRINTS_A_SECOND = 6;
const UNPRINTED = /^(script|noscript|template|base|meta|embed)$/;
const VOID_TAGS = /^(area|br|col|hr|img|input|link|source|track|wbr)$/;

/** @type {number[]} */
let recentPrints = [];

/** @param {string} text */
const escapeMarkup = text => text.replace(/[&<"]/g, character => `&#${character.charCodeAt(0)};`);

/** @type {<T>(read: () => T) => T | undefined} A canvas, a style sheet or a frame may belong to another origin. */
const ifReadable = read => {
  try {
    return read();
  } catch {
    return undefined;
  }
};

/** @param {CSSStyleSheet} sheet Scripts add rules that the element's text does not have. */
const rulesOf = sheet =>
  Array.from(sheet.cssRules, rule => rule.cssText)
    .join('\n')
    .replaceAll('</', '<\\/');

/**
 * Its attributes, with those that say what it shows now. An undefined one is left out.
 * @param {any} element
 * @param {string} tag
 * @param {number} depth
 * @returns {Record<string, string | undefined>}
 */
function presentAttributes(element, tag, depth) {
  const written = Object.fromEntries(
    Array.from(Reflect.get(Element.prototype, 'attributes', element), ({ name, value }) => [name, value]),
  );
  const flag = (/** @type {boolean} */ isSet) => (isSet ? '' : undefined);
  if (tag === 'input')
    return {
      ...written,
      value: isPassword(element) ? '' : withoutSecrets(element.value),
      checked: flag(element.checked),
    };
  if (tag === 'option') return { ...written, selected: flag(element.selected) };
  if (tag === 'img') return { ...written, loading: undefined };
  if (tag === 'iframe')
    return {
      ...written,
      src: undefined,
      srcdoc: element.contentDocument ? documentCopy(element.contentDocument, depth) : '',
    };
  if (tag !== 'canvas') return written;
  const picture = ifReadable(() => element.toDataURL()) ?? '';
  // Without scripts a canvas has no box of its own.
  const size = `display:inline-block;width:${element.clientWidth || element.width}px;height:${element.clientHeight || element.height}px`;
  return { ...written, style: `${size};${written.style ?? ''};content:url(${picture})` };
}

/**
 * @param {any} node Of this document or a frame's, whose types are not this window's.
 * @param {number} depth
 * @returns {string}
 */
function nodeCopy(node, depth) {
  if (node.nodeType === Node.TEXT_NODE) return escapeMarkup(withoutSecrets(node.data));
  if (node.nodeType === Node.COMMENT_NODE || !('localName' in node) || depth > MAX_PRINTED_DEPTH) return '';
  const tag = tagOf(node);
  if (UNPRINTED.test(tag)) return '';
  const attributes = Object.entries(presentAttributes(node, tag, depth + 1)).filter(
    ([name, value]) => value !== undefined && /^[\w:-]+$/.test(name),
  );
  const opening = `<${tag}${attributes.map(([name, value]) => ` ${name}="${escapeMarkup(value ?? '')}"`).join('')}>`;
  if (VOID_TAGS.test(tag)) return opening;
  if (tag === 'style')
    return `${opening}${node.sheet && !node.sheet.disabled ? (ifReadable(() => rulesOf(node.sheet)) ?? '') : ''}</style>`;
  if (tag === 'textarea')
    return `${opening}\n${isPassword(node) ? '' : escapeMarkup(withoutSecrets(node.value))}</textarea>`;
  const root = Reflect.get(Element.prototype, 'shadowRoot', node) ?? closedRootOf(node);
  const shadow = root
    ? `<template shadowrootmode="open">${childrenCopy(root, depth + 1)}${adoptedRules(root)}</template>`
    : '';
  return `${opening}${shadow}${tag === 'canvas' || tag === 'iframe' ? '' : childrenCopy(node, depth + 1)}</${tag}>`;
}

/** @type {(parent: Node, depth: number) => string} */
function childrenCopy(parent, depth) {
  let markup = '';
  for (let child = firstChildOf(parent); child && markup.length <= MAX_PRINTED_CHARS; child = nextSiblingOf(child))
    markup += nodeCopy(child, depth);
  return markup;
}

/** @param {Document | ShadowRoot} tree */
const adoptedRules = tree => tree.adoptedStyleSheets.map(sheet => `<style>${rulesOf(sheet)}</style>`).join('');

/** @type {(source: Document, depth: number) => string} */
function documentCopy(source, depth) {
  const doctype = source.compatMode === 'CSS1Compat' ? '<!doctype html>' : '';
  return `${doctype}<base href="${escapeMarkup(source.baseURI)}">${nodeCopy(source.documentElement, depth)}${adoptedRules(source)}`;
}

export function watchPrinting() {
  onHook('print', () => {
    recentPrints = recentPrints.filter(at => performance.now() - at < 1000);
    if (recentPrints.length >= PRINTS_A_SECOND) return;
    recentPrints.push(performance.now());
    syncHook();
    const html = ifReadable(() => documentCopy(document, 0));
    signalService({
      type: 'print',
      origin,
      title: cut(pageTitle(), 100),
      html: html && html.length <= MAX_PRINTED_CHARS ? html : null,
    });
  });
}
