// Describes elements for messages.

import { idOf } from '../boot/ids.js';
import { cut, normalize } from '../dom/strings.js';
import { containsDeep, innerTextOf, selfAndAncestors, tagOf } from '../dom/tree.js';
import { nameOf } from '../model/names.js';
import { roleOf } from '../model/roles.js';

/** @param {Element} element */
const textOf = element => normalize(innerTextOf(element));

/** @param {Element} element */
function summarize(element) {
  return {
    id: idOf(element),
    role: roleOf(element) || tagOf(element),
    name: cut(nameOf(element) || textOf(element), 80),
  };
}

/**
 * An element with enough of its surroundings to tell it from its twins.
 * @param {Element} element
 */
export function candidateOf(element) {
  const own = textOf(element);
  const around = selfAndAncestors(element)
    .map(textOf)
    .find(text => text.length > own.length);
  return { ...summarize(element), context: cut(around ?? '', 100) };
}

/**
 * Names what is in the way: the whole bar or overlay, not the word of it that the point fell on.
 * @param {Element} cover
 * @param {Element} covered
 */
export function describeCover(cover, covered) {
  const layers = [...selfAndAncestors(cover)].filter(layer => !containsDeep(layer, covered));
  const floating = layers.findLast(layer => /fixed|sticky|absolute/.test(getComputedStyle(layer).position));
  const named = floating ?? cover;
  const id = Element.prototype.getAttribute.call(named, 'id');
  return `<${tagOf(named)}${id ? `#${cut(id, 40)}` : ''}> ${JSON.stringify(cut(nameOf(named) || textOf(named), 80))}`;
}
