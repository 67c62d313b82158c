// Prepares a field for key presses, and tells afterwards what it made of them.
import { activeElement, attribute, containsDeep, shadowRootOf } from './dom.js';
import { roleOf } from './roles.js';
import { nextFrame } from './settle.js';
import { fieldValue, isPassword } from './states.js';
import { cut } from './text.js';

/** Inputs that ignore typed characters, with the form that their value takes. */
const FORMATS = new Map([
  ['date', 'YYYY-MM-DD'],
  ['time', 'HH:MM, in 24 hours'],
  ['datetime-local', 'YYYY-MM-DDTHH:MM'],
  ['month', 'YYYY-MM'],
  ['week', 'YYYY-Www'],
  ['color', '#rrggbb'],
  ['range', 'a number on its scale'],
]);
const NOT_FOR_TEXT = new Set(['button', 'checkbox', 'file', 'hidden', 'image', 'radio', 'reset', 'submit']);
const MAX_VALUE_CHARS = 200000;

/** @type {{field: Element, before: string, changed: boolean} | undefined} */
let typing;

/** @type {(element: Element | null | undefined) => element is HTMLElement} */
const takesText = element =>
  element instanceof HTMLTextAreaElement ||
  (element instanceof HTMLInputElement && !NOT_FOR_TEXT.has(element.type)) ||
  (element instanceof HTMLElement && element.isContentEditable === true);

/**
 * The control that stands behind a label, a wrapper or a custom element.
 * @param {Element} element
 */
export function controlOf(element) {
  if (element instanceof HTMLLabelElement) return element.control ?? element;
  if (takesText(element) || element instanceof HTMLSelectElement) return element;
  const controls = 'input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])';
  const root = shadowRootOf(element);
  const inside = root ? root.querySelectorAll(controls) : Element.prototype.querySelectorAll.call(element, controls);
  return inside.length === 1 && inside[0].checkVisibility() ? inside[0] : element;
}

/**
 * @param {Element} field
 * @returns {'text' | 'formatted' | 'select' | 'widget' | 'readonly' | 'other'}
 */
export function fieldKind(field) {
  if (field instanceof HTMLSelectElement) return 'select';
  if (!takesText(field)) return /^(combobox|listbox)$/.test(roleOf(field)) ? 'widget' : 'other';
  const isReadOnly = attribute(field, 'readonly') !== null || attribute(field, 'aria-readonly') === 'true';
  if (isReadOnly) return roleOf(field) === 'combobox' ? 'widget' : 'readonly';
  return field instanceof HTMLInputElement && FORMATS.has(field.type) ? 'formatted' : 'text';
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

/**
 * @param {HTMLInputElement} field
 * @param {string} text
 * @returns {string | undefined} The form that the field wants, if `text` is not in it.
 */
export function setFormatted(field, text) {
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode());
  const wanted = text.trim();
  trial.value = wanted;
  const isSame = field.type === 'range' ? +trial.value === +wanted : trial.value === wanted.toLowerCase();
  if (field.type === 'range' || field.type === 'color' ? !isSame : wanted && !trial.value) {
    return FORMATS.get(field.type);
  }
  field.focus({ preventScroll: true });
  field.value = trial.value;
  announceChange(field);
  return undefined;
}

function noteKeyUp() {
  if (typing) typing.changed ||= fieldValue(typing.field) !== typing.before;
}

/**
 * Focuses a field with its content selected, or with the caret at its end.
 * @param {HTMLElement} target
 * @param {{text: string, clear: boolean}} request
 * @returns {Promise<{refusal?: string, empty?: boolean}>}
 */
export async function beginTyping(target, { text, clear }) {
  if (target instanceof HTMLInputElement && target.type === 'number' && !/^\s*[-+\d.eE]*\s*$/.test(text)) {
    return { refusal: 'it takes only a number such as 1234.5' };
  }
  // It is remembered as a password even if the page shows it later.
  isPassword(target);
  let host = target;
  while (host.isContentEditable && host.parentElement?.isContentEditable) host = host.parentElement;
  host.focus({ preventScroll: true });
  // A page may hand the focus on, as to the search box of an overlay.
  const focused = activeElement();
  if (!takesText(focused)) return { refusal: 'it does not take the focus' };
  const field = focused === host ? target : focused;
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    field.select();
    if (!clear) getSelection()?.modify('move', 'forward', 'documentboundary');
  } else {
    // Editors restore their own selection after focus, and read ours only after `selectionchange`.
    await nextFrame();
    getSelection()?.selectAllChildren(field);
    if (!clear) getSelection()?.collapseToEnd();
    await nextFrame();
  }
  typing = { field, before: fieldValue(field), changed: false };
  addEventListener('keyup', noteKeyUp, true);
  return { empty: typing.before === '' };
}

/** @param {Element} field */
export function shownValue(field) {
  return isPassword(field) ? null : cut(fieldValue(field), MAX_VALUE_CHARS);
}

/**
 * @param {{text: string, clear: boolean}} request
 * @returns {{took: boolean, partial: boolean, value: string | null} | null}
 */
export function finishTyping({ text, clear }) {
  if (!typing) return null;
  const { field, before, changed } = typing;
  const after = fieldValue(field);
  // A mask adds and drops punctuation and changes case.
  const gist = (/** @type {string} */ value) => value.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const whole = gist(after).includes(gist(text));
  const focus = activeElement();
  // A tag box empties itself at a separator, and a code field passes the focus on.
  const movedOn = !field.isConnected || !focus || !(containsDeep(field, focus) || containsDeep(focus, field));
  const consumed = changed && (movedOn || /[,;\s]/.test(text));
  const holdsIt = after === before ? clear && whole : after !== '' && (gist(after) !== '' || gist(text) === '');
  const took = text === '' ? !clear || gist(after) === '' || after !== before : holdsIt || consumed || !text.trim();
  return { took, partial: !whole && !(consumed && (movedOn || after === '')), value: shownValue(field) };
}

/**
 * @param {Element} element
 * @returns {boolean} Whether it took the focus.
 */
export function takeFocus(element) {
  const control = controlOf(element);
  if (control instanceof HTMLElement || control instanceof SVGElement) control.focus({ preventScroll: true });
  const focused = activeElement();
  return !!focused && containsDeep(control, focused);
}
