// Judges checkboxes, radio buttons, switches and file inputs.

import { latestFileInput } from '../boot/files.js';
import { innerTextOf, matchesCss, pageRoot } from '../dom/tree.js';
import { controlOf } from '../model/fields.js';
import { CHECKABLE_ROLES, roleOf } from '../model/roles.js';
import { checkedOf, fieldValue } from '../model/states.js';
import { isShown } from '../model/visibility.js';
import { follow } from '../target/describe.js';
import { intend, unlessAsked } from './verdict.js';

/** @import { Judgement } from '../calls.js' */

/** @type {(element: Element) => boolean | 'mixed' | undefined} */
export const checkedStateOf = element => checkedOf(element) ?? checkedOf(controlOf(element));

/**
 * Whether a plain click is sure to be meant to change its state.
 * @param {Element} element
 */
export function togglesOnClick(element) {
  const control = element instanceof HTMLLabelElement ? controlOf(element) : element;
  const isChosenRadio = matchesCss(control, '[type=radio],[role$=radio]') && checkedOf(control) === true;
  // Some menus give `aria-checked` to every item.
  const isStated = matchesCss(control, '[aria-checked]') && CHECKABLE_ROLES.has(roleOf(control));
  return (isStated || matchesCss(control, 'input:is([type=checkbox],[type=radio])')) && !isChosenRadio;
}

/**
 * @param {Element} element
 * @param {{checked: boolean | null}} request Null for any state but the present one.
 */
export function intendChecked(element, { checked }) {
  const before = checkedStateOf(element);
  /** @type {(now: Element) => Judgement} */
  const judge = now => {
    const state = checkedStateOf(now);
    const value = state === 'mixed' ? state : state ? 'checked' : 'unchecked';
    if (checked === null ? state !== before : state === checked) return { outcome: 'exact', value };
    // A menu that has closed may bring its ticks up to date only when it opens again.
    return isShown(now) ? { outcome: 'other', value } : { outcome: 'gone' };
  };
  intend({ control: follow(element), judge: unlessAsked(judge) });
}

/** @param {{names: string[]}} request */
export function intendFiles({ names }) {
  const [input, value] = [latestFileInput(), names.join(', ')];
  intend({
    control: () => input,
    judge(now) {
      const [held, root] = [fieldValue(now), pageRoot()];
      // Many pages empty the input once they have taken its files.
      const isListed = () => root !== null && names.every(name => innerTextOf(root).includes(name));
      if (held === value || (held === '' && isListed())) return { outcome: 'exact', value };
      return { outcome: held === '' ? 'unshown' : 'other', value: held };
    },
  });
}
