// What decides how an element is acted on.

import { frameIdOf } from '../boot/bridge.js';
import { idOf } from '../boot/ids.js';
import { activeElement, attribute, matchesCss, selfAndAncestors } from '../dom/tree.js';
import { controlOf, fieldKind, isTextKind, segmentsOf } from '../model/fields.js';
import { listensForClicks } from '../model/reach.js';
import { roleOf } from '../model/roles.js';
import { isDisabled } from '../model/states.js';
import { isShown } from '../model/visibility.js';
import { isForScreenReaders } from './aim.js';
import { checkedStateOf, togglesOnClick } from './toggles.js';
import { mayHideOptions, offersOptions } from './widget.js';

/** @import { Traits } from '../calls.js' */

/** A field, and the boxes that a date picker draws around it. */
const PICKER_LEVELS = 4;

/**
 * @param {Element} element
 * @returns {Traits}
 */
export function traitsOf(element) {
  const control = controlOf(element);
  const select = element instanceof HTMLOptionElement ? element.closest('select') : null;
  const group = Element.prototype.closest.call(control, '[role=group]');
  const kind = fieldKind(control);
  const checked = checkedStateOf(element);
  return {
    shown: isShown(element),
    role: roleOf(element),
    control: idOf(control),
    field: isTextKind(kind) ? 'text' : kind,
    checked: checked === 'mixed' ? false : checked,
    mixed: checked === 'mixed',
    whole: group && segmentsOf(group).includes(control) ? idOf(group) : null,
    toggles: togglesOnClick(element),
    mayPopUp: mayHideOptions(control),
    select: select && idOf(select),
    popsUp: [element, control].some(offersOptions),
    fileInput: control instanceof HTMLInputElement && control.type === 'file',
    multiple: attribute(control, 'multiple') !== null,
    disabled: isDisabled(element),
    forScreenReaders: isForScreenReaders(element),
    hasSuggestions: control instanceof HTMLInputElement && control.list !== null,
    frame: frameIdOf(element),
    wantsClick:
      matchesCss(control, 'input:not([type=range]),textarea') &&
      listensForClicks(control) &&
      activeElement() !== control,
    hasPicker: [...selfAndAncestors(control)].slice(0, PICKER_LEVELS).some(box => box.ariaHasPopup === 'dialog'),
  };
}
