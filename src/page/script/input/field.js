// What kind of field an element is.

import { isPassword } from '../boot/passwords.js';
import { cut } from '../dom/strings.js';
import { activeElement, attribute, containsDeep, matchesCss, selectWithin } from '../dom/tree.js';
import { segmentsOf, takesRawKeys } from '../model/fields.js';
import { roleOf } from '../model/roles.js';
import { drawingBoxOf, hasEditContext } from '../model/sink.js';
import { fieldValue } from '../model/states.js';

const SET_WHOLE = /^(date|time|datetime-local|month|week|color)$/;
const NOT_FOR_TEXT = new Set(['button', 'checkbox', 'file', 'hidden', 'image', 'radio', 'reset', 'submit']);
export const MAX_VALUE_CHARS = 200000;
const MAX_FIELDS_IN_EDITOR = 10;
const FIELDS =
  'input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false]),[role=slider],[role=textbox]';

/** Timers this short may still take a value back. */
export const FIELD_REACTION_MS = 100;

/** @type {(field: Element) => string} */
export const heldText = field =>
  hasEditContext(field) ? Reflect.get(HTMLElement.prototype, 'editContext', field).text : fieldValue(field);

/** @type {(element: Element | null | undefined) => boolean} */
export const takesText = element =>
  element instanceof HTMLTextAreaElement ||
  (element instanceof HTMLInputElement && !NOT_FOR_TEXT.has(element.type)) ||
  (element instanceof HTMLElement && (element.isContentEditable === true || hasEditContext(element)));

/**
 * The control that stands behind a label, a wrapper or a custom element.
 * @param {Element} element
 */
export function controlOf(element) {
  if (element instanceof HTMLLabelElement) return element.control ?? element;
  if (takesText(element) || element instanceof HTMLSelectElement || segmentsOf(element).length > 0) return element;
  const inside = [...selectWithin(element, FIELDS)];
  if (inside.length === 1) return inside[0].checkVisibility() ? inside[0] : element;
  // An editor has more fields than the one that takes its keys, such as its search box.
  const sinks = inside.length <= MAX_FIELDS_IN_EDITOR ? inside.filter(drawingBoxOf) : [];
  return sinks.length === 1 ? sinks[0] : element;
}

/**
 * @param {Element} field
 * @returns {'text' | 'formatted' | 'stepped' | 'segmented' | 'screen' | 'select' | 'widget' | 'cell' | 'readonly' | 'other'}
 */
export function fieldKind(field) {
  if (field instanceof HTMLSelectElement) return 'select';
  const role = roleOf(field);
  const isReadOnly = attribute(field, 'readonly') !== null || attribute(field, 'aria-readonly') === 'true';
  if (takesText(field) && !matchesCss(field, 'input[type=range]')) {
    if (isReadOnly) return role === 'combobox' ? 'widget' : 'readonly';
    return field instanceof HTMLInputElement && SET_WHOLE.test(field.type) ? 'formatted' : 'text';
  }
  if (role === 'combobox' || role === 'listbox' || attribute(field, 'aria-haspopup') === 'listbox') return 'widget';
  if (role === 'slider' || role === 'spinbutton') return isReadOnly ? 'readonly' : 'stepped';
  if (segmentsOf(field).length > 0) return 'segmented';
  if (role === 'gridcell') return isReadOnly ? 'readonly' : 'cell';
  if (!takesRawKeys(field)) return 'other';
  return isReadOnly ? 'readonly' : 'screen';
}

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
