// What a field holds, as text that can be put back into its like on the same page.

import { isPassword } from '../boot/passwords.js';
import { normalize } from '../dom/strings.js';
import { attribute, innerTextOf, parentOf } from '../dom/tree.js';
import { announceChange } from '../input/field.js';
import { drawingBoxOf, hasEditContext } from '../model/sink.js';

/** @typedef {'text' | 'check' | 'select' | 'rich' | 'password' | 'file' | 'code'} ValueKind */

const HOLDS_NO_INPUT = /^(hidden|button|submit|reset|image)$/;
const NAMES_A_CODE =
  /passw|passcode|one.?time|(?<![a-z])(t?otp|2fa|mfa|pin|cv[cv]|csc)(?![a-z])|(security|verification|authentication).?code/i;

/**
 * Whether it is for a one-time code, a card's security code or a password that is shown.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
function takesCode(field) {
  const clues = [
    ...['autocomplete', 'name', 'id', 'aria-label', 'placeholder'].map(name => attribute(field, name)),
    field.labels?.[0]?.textContent,
  ];
  return field.maxLength === 1 || clues.some(clue => NAMES_A_CODE.test(clue ?? ''));
}

/**
 * @param {Element} element
 * @returns {ValueKind | undefined}
 */
export function valueKindOf(element) {
  if (element instanceof HTMLSelectElement) return 'select';
  if (element instanceof HTMLInputElement) {
    if (HOLDS_NO_INPUT.test(element.type)) return undefined;
    if (element.type === 'checkbox' || element.type === 'radio') return 'check';
    if (element.type === 'file') return 'file';
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    if (isPassword(element) || takesCode(element)) return 'password';
    return drawingBoxOf(element) ? 'code' : 'text';
  }
  if (hasEditContext(element)) return 'code';
  const isEditable = (/** @type {Element | null} */ at) => at instanceof HTMLElement && at.isContentEditable === true;
  if (attribute(element, 'contenteditable') === null || !isEditable(element) || isEditable(parentOf(element)))
    return undefined;
  if (isPassword(element)) return 'password';
  // A code editor draws only a part of its text.
  return /mono|courier|consol|menlo/i.test(getComputedStyle(element).fontFamily) ? 'code' : 'rich';
}

/** @param {Element} field */
export function comparableValueOf(field) {
  if (field instanceof HTMLSelectElement)
    return JSON.stringify(Array.from(field.selectedOptions, option => option.value));
  if (field instanceof HTMLInputElement && valueKindOf(field) === 'check') return String(field.checked);
  return field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement
    ? field.value
    : normalize(innerTextOf(field));
}

/**
 * Sends the events that an edit would, so that the page's own copy of the value follows.
 * @param {HTMLElement} field
 * @param {{kind: ValueKind, value: string, html: string}} saved
 * @returns {boolean} False if the field cannot take the value yet.
 */
export function putValueBack(field, { kind, value, html }) {
  if (kind === 'check') {
    field.click();
  } else if (kind === 'rich') {
    field.focus({ preventScroll: true });
    getSelection()?.selectAllChildren(field);
    Document.prototype.execCommand.call(document, 'insertHTML', false, html);
  } else if (field instanceof HTMLSelectElement) {
    const wanted = /** @type {string[]} */ (JSON.parse(value));
    if (!wanted.every(one => [...field.options].some(option => option.value === one))) return false;
    for (const option of field.options) option.selected = wanted.includes(option.value);
    announceChange(field);
  } else {
    Reflect.set(field, 'value', value);
    announceChange(field);
  }
  return true;
}
