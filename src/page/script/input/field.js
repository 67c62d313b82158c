// What every kind of input does to a field: focus it, read it, and tell the page of a change.

import { isPassword } from '../boot/passwords.js';
import { cut } from '../dom/strings.js';
import { activeElement, containsDeep } from '../dom/tree.js';
import { controlOf } from '../model/fields.js';
import { isEditingHost } from '../model/roles.js';
import { editableText, hasEditContext } from '../model/sink.js';
import { fieldValue } from '../model/states.js';

export const MAX_VALUE_CHARS = 200000;

/** Timers this short may still take a value back. */
export const FIELD_REACTION_MS = 100;

/** @type {(field: Element) => string} */
export const heldText = field =>
  hasEditContext(field)
    ? Reflect.get(HTMLElement.prototype, 'editContext', field).text
    : isEditingHost(field)
      ? editableText(field)
      : fieldValue(field);

/**
 * @param {Element} field
 * @param {string} type
 */
function announce(field, type) {
  field.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
}

/** @param {Element} field */
export function announceChange(field) {
  announce(field, 'input');
  announce(field, 'change');
}

/** @param {Element} field */
export function shownValue(field) {
  return isPassword(field) ? null : cut(heldText(field), MAX_VALUE_CHARS);
}

/**
 * @param {Element} element
 * @returns {boolean} Whether it took the focus.
 */
export function takeFocus(element) {
  const control = controlOf(element);
  if (control instanceof HTMLElement) HTMLElement.prototype.focus.call(control, { preventScroll: true });
  else if (control instanceof SVGElement) control.focus({ preventScroll: true });
  const focused = activeElement();
  return !!focused && containsDeep(control, focused);
}
