// Says which field a person's next key would go to.

import { idOf, liveElement } from '../../boot/ids.js';
import { activeElement } from '../../dom/tree.js';
import { takesText } from '../../model/fields.js';

/**
 * Whether one field passes the typing on to the other, as a full field does, or a box of a code.
 * @param {Element | undefined} from
 * @param {Element | null} to
 */
function handsOn(from, to) {
  if (!(from instanceof HTMLInputElement && to instanceof HTMLInputElement)) return false;
  const isNext = (from.compareDocumentPosition(to) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
  const areBoxes = from.value.length === 1 && from.type === to.type && to.value === '' && from.size === to.size;
  return isNext && (from.value.length === from.maxLength || (areBoxes && from.className === to.className));
}

/** @param {{meant: number | null}} request */
export function lookAtCaret({ meant }) {
  const focus = activeElement();
  return {
    field: focus && takesText(focus) ? idOf(focus) : null,
    isHandedOn: meant !== null && handsOn(liveElement(meant), focus),
  };
}
