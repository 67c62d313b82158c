// Says what has become of the values that were entered.

import { liveElement } from '../boot/ids.js';
import { isPassword } from '../boot/passwords.js';
import { matchesCss, selfAndAncestors, textContentOf } from '../dom/tree.js';
import { controlOf } from '../model/fields.js';
import { modelOf } from '../model/page.js';
import { checkedOf, fieldValue } from '../model/states.js';
import { findExactly } from '../target/exact.js';
import { frameOf, textsInFrame } from './frame.js';

/** @import { AskedField, HeldValue, Holding } from '../calls.js' */
/** @import { PageModel } from '../model/page.js' */

/** @type {(text: string) => string[]} */
const wordsOf = text => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** @type {(text: string) => string} */
const lettersOf = text => wordsOf(text).join('');

/**
 * @param {Element} el
 * @param {HeldValue} value
 * @returns {Holding}
 */
function compare(el, { text, checked, isChoice }) {
  const control = el.closest('select') ?? controlOf(el);
  if (typeof checked === 'boolean') return (checkedOf(el) ?? checkedOf(control)) === checked ? 'held' : 'replaced';
  if (matchesCss(control, 'input[type=file]')) return 'unsure';
  const [words, own] = [wordsOf(text ?? ''), lettersOf(fieldValue(control))];
  if (words.length === 0 || isPassword(control)) return 'held';
  const wanted = words.join('');
  if (own === wanted || (text?.endsWith('…') && own.startsWith(wanted))) return 'held';
  if (control instanceof HTMLSelectElement) return 'replaced';
  // The page may have made chips of the text, or may draw it beside an input that only takes the keys.
  const beside = lettersOf(textsInFrame(control).reduce((all, chip) => `${all} ${chip.text}`, ''));
  const inside = matchesCss(el, 'input,textarea') ? '' : lettersOf(textContentOf(el));
  if ((beside + own).includes(wanted) && !own.includes(wanted)) return 'held';
  if (inside.includes(wanted) && !own.includes(wanted)) return 'held';
  if (isChoice) return 'unsure';
  if ((own + inside).includes(words[0]) || words.some(word => beside.includes(word))) return 'edited';
  return own === '' ? 'emptied' : 'replaced';
}

/**
 * @param {Element} el
 * @param {HeldValue} value
 * @returns {Holding}
 */
function holdingIn(el, value) {
  const holding = compare(el, value);
  if (frameOf(el.closest('select') ?? el).checkVisibility()) return holding;
  // A dialog that has closed has done its work, while a panel that is folded away still belongs to its form.
  const dialog = selfAndAncestors(el).find(at => matchesCss(at, 'dialog,[role=dialog],[role=alertdialog]'));
  if (dialog && !dialog.checkVisibility()) return 'missing';
  return holding === 'held' ? 'unsure' : holding;
}

/**
 * @param {{fields: AskedField[]}} request
 * @returns {Holding[]}
 */
export function holdingOf({ fields }) {
  /** @type {PageModel | undefined} */
  let page;
  return fields.map(({ id, value }) => {
    const el = (id && liveElement(id)) || (value.target && findExactly((page ??= modelOf()), value.target)[0]?.el);
    return el ? holdingIn(el, value) : 'missing';
  });
}
