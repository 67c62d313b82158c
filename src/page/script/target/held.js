// Says which of the values that were entered are still in their fields.

import { isPassword } from '../boot/passwords.js';
import { controlOf } from '../model/fields.js';
import { modelOf } from '../model/page.js';
import { checkedOf, fieldValue } from '../model/states.js';
import { plainText } from '../model/text.js';
import { Wanted } from '../model/wording.js';
import { findExactly } from './exact.js';

/** @import { HeldValue } from '../calls.js' */

/** @param {{values: HeldValue[]}} request */
export function areHeld({ values }) {
  const page = modelOf();
  return values.map(({ target, text, checked }) =>
    findExactly(page, target).some(({ el, view }) => {
      const control = controlOf(el);
      if (typeof checked === 'boolean') return (checkedOf(el) ?? checkedOf(control)) === checked;
      return !text || isPassword(control) || new Wanted(text).mayBeIn(`${fieldValue(control)} ${plainText(view)}`);
    }),
  );
}
