// Describes elements for messages.

import { idOf } from '../boot/ids.js';
import { cut } from '../dom/strings.js';
import { containsDeep, selfAndAncestors, tagOf } from '../dom/tree.js';
import { shownRole } from '../model/clickable.js';
import { nameOf, textOfElement } from '../model/names.js';
import { recordAround } from '../model/records.js';
import { roleOf } from '../model/roles.js';
import { distinctTextOf } from '../model/states.js';
import { plainText } from '../model/text.js';
import { closestView } from '../model/view.js';

/** @import { PageModel } from '../model/page.js' */

const MAX_CANDIDATE_NAME_CHARS = 80;
const MAX_CONTEXT_CHARS = 100;

/**
 * An element with enough of its surroundings to tell it from its twins.
 * @param {PageModel} page
 * @param {Element} el
 */
export function candidateOf(page, el) {
  const [own, view] = [page.viewOf(el), page.viewAround(el)];
  const option = el instanceof HTMLOptionElement ? distinctTextOf(el) : undefined;
  const name = option ?? (own ? page.namer.name(own) || plainText(own) : nameOf(el));
  const record = view && recordAround(view, page.namer)?.box;
  const around = record ?? (view && closestView(view, at => at.textLength > (own?.textLength ?? 0)));
  const context = around ? plainText(around) : '';
  return {
    id: idOf(el),
    role: own?.control ? shownRole(own) : roleOf(el),
    name: cut(name, MAX_CANDIDATE_NAME_CHARS),
    context: cut(context, MAX_CONTEXT_CHARS),
  };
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
  return `<${tagOf(named)}${id ? `#${cut(id, 40)}` : ''}> ${JSON.stringify(cut(nameOf(named) || textOfElement(named), 80))}`;
}
