// Says what keys and clicks have made of controls that no command named.

import { changedControls, editedSince } from '../boot/edits.js';
import { liveElement } from '../boot/ids.js';
import { secretFields } from '../boot/secrets.js';
import { takesPassword } from '../boot/typed-passwords.js';
import { containsDeep, matchesCss } from '../dom/tree.js';
import { controlOf, fieldKind, takesText } from '../model/fields.js';
import { checkedOf, distinctTextOf, fieldValue } from '../model/states.js';
import { describeTarget } from '../target/describe.js';
import { frameOf } from './frame.js';

/** @import { Content, EditedField } from '../calls.js' */

const MAX_EDITED = 100;
const MAX_NAMED = 20;

/**
 * @param {Element} field
 * @returns {Content}
 */
function contentOf(field) {
  const checked = checkedOf(field);
  if (takesPassword(field) || secretFields.has(field)) return 'password';
  if (typeof checked === 'boolean') return { checked };
  if (field instanceof HTMLSelectElement) return { options: Array.from(field.selectedOptions, distinctTextOf) };
  const isPlain = /^(lines?|formatted|stepped)$/.test(fieldKind(field)) && matchesCss(field, 'input,textarea');
  return isPlain ? { text: fieldValue(field) } : 'unknown';
}

/** @type {(request: {since: number}) => EditedField[]} */
export const editedFields = ({ since }) =>
  editedSince(since)
    .filter(field => fieldKind(field) !== 'terminal')
    .slice(-MAX_EDITED)
    .map(field => ({ field: describeTarget(field, {}), content: contentOf(field) }));

/** @param {{known: number[]}} request `known` are the fields whose values are accounted for. */
export function otherChangedFields({ known }) {
  const accounted = known.flatMap(id => liveElement(id) ?? []).flatMap(el => [el, controlOf(el)]);
  /** @type {(el: Element) => boolean} */
  const isAccounted = el => accounted.some(own => containsDeep(frameOf(own), el) || containsDeep(el, own));
  // An emptied field has usually been sent, and a radio button is taken back by choosing another.
  const isSpent = (/** @type {Element} */ el) =>
    takesText(el)
      ? fieldValue(el) === ''
      : matchesCss(el, '[type=radio]:not(:checked),[role=radio][aria-checked=false]');
  return changedControls()
    .filter(el => !isAccounted(el) && !isSpent(el))
    .slice(-MAX_NAMED)
    .map(el => describeTarget(el, {}));
}
