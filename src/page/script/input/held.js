// Says which of the values that were entered are still in their fields.

import { isPassword } from '../boot/passwords.js';
import { controlOf } from '../model/fields.js';
import { modelOf } from '../model/page.js';
import { checkedOf, fieldValue } from '../model/states.js';
import { plainText } from '../model/text.js';
import { Wanted } from '../model/wording.js';
import { findExactly } from '../target/exact.js';
import { textsInFrame } from './frame.js';

/** @import { HeldValue } from '../calls.js' */

/** @param {{values: HeldValue[]}} request */
export function areHeld({ values }) {
  const page = modelOf();
  return values.map(({ target, text, checked }) =>
    findExactly(page, target).some(({ el, view }) => {
      const control = controlOf(el);
      if (typeof checked === 'boolean') return (checkedOf(el) ?? checkedOf(control)) === checked;
      const words = (text?.match(/[\p{L}\p{N}]+/gu) ?? []).map(word => new Wanted(word));
      if (words.length === 0 || isPassword(control)) return true;
      // The page may have made chips of the text, or of a part of it.
      return (
        words[0].mayBeIn(`${fieldValue(control)} ${plainText(view)}`) ||
        textsInFrame(control).some(chip => words.some(word => word.mayBeIn(chip.text)))
      );
    }),
  );
}
