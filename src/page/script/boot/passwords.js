// Which fields hold passwords, and text without what they hold.

import { attribute, selectAll } from '../dom/tree.js';
import { knownTrees } from './changes.js';
import { secretFields } from './secrets.js';

/** @type {WeakSet<Element>} so that a "show password" toggle does not reveal it to the caller */
const seenPasswords = new WeakSet();

/** @type {(el: Element) => boolean} */
export const isDotted = el => /disc|circle|square/.test(getComputedStyle(el).getPropertyValue('-webkit-text-security'));

/** @param {Element} el */
export function isPassword(el) {
  if (seenPasswords.has(el) || secretFields.has(el)) return true;
  const masked =
    (el instanceof HTMLInputElement && el.type === 'password') ||
    /-password\b/i.test(attribute(el, 'autocomplete') ?? '') ||
    isDotted(el);
  if (masked) seenPasswords.add(el);
  return masked;
}

/** @param {string} text */
export function withoutPasswords(text) {
  const fields = knownTrees().flatMap(tree => /** @type {HTMLInputElement[]} */ ([...selectAll(tree, 'input')]));
  const held = fields.filter(field => field.value && text.includes(field.value) && isPassword(field));
  return held.reduce((rest, field) => rest.replaceAll(field.value, '(hidden)'), text);
}
