// Prepares a field for key presses, and tells afterwards what it made of them.
import { roleOf } from '../dom/roles.js';
import { fieldValue, isPassword } from '../dom/states.js';
import { cut } from '../dom/text.js';
import { activeElement, attribute, containsDeep, rectOf, selectWithin } from '../dom/tree.js';
import { letReact, nextFrame } from '../tab/settle.js';
import { isoValue } from './dates.js';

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
/** Timers this short are part of how a field handles a key. */
const KEY_REACTION_MS = 20;
/** Timers this short may still take the text back. */
const FIELD_REACTION_MS = 100;

/** @type {{field: Element, before: string, changed: boolean, since: number} | undefined} */
let typing;

/** @type {(element: Element) => {text: string} | undefined} */
const editContextOf = element => (element instanceof HTMLElement && Reflect.get(HTMLElement.prototype, 'editContext', element)) || undefined;

/** @type {(field: Element) => string} */
const heldText = field => editContextOf(field)?.text ?? fieldValue(field);

/** @type {(element: Element | null | undefined) => boolean} */
const takesText = element =>
  element instanceof HTMLTextAreaElement ||
  (element instanceof HTMLInputElement && !NOT_FOR_TEXT.has(element.type)) ||
  (element instanceof HTMLElement && (element.isContentEditable === true || editContextOf(element) !== undefined));

/**
 * The control that stands behind a label, a wrapper or a custom element.
 * @param {Element} element
 */
export function controlOf(element) {
  if (element instanceof HTMLLabelElement) return element.control ?? element;
  if (takesText(element) || element instanceof HTMLSelectElement) return element;
  const controls = 'input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false])';
  const inside = selectWithin(element, controls);
  return inside.length === 1 && inside[0].checkVisibility() ? inside[0] : element;
}

/**
 * @param {Element} field
 * @returns {'text' | 'formatted' | 'select' | 'widget' | 'readonly' | 'other'}
 */
export function fieldKind(field) {
  if (field instanceof HTMLSelectElement) return 'select';
  if (!takesText(field)) return /^(combobox|listbox)$/.test(roleOf(field)) || attribute(field, 'aria-haspopup') === 'listbox' ? 'widget' : 'other';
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
 * @param {{text: string}} request
 * @returns {Promise<{format?: string, undone?: boolean}>} `format` is what the field wants, if `text` is not that.
 */
export async function setFormatted(field, { text }) {
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode());
  const wanted = text.trim();
  trial.value = wanted;
  trial.value ||= isoValue(field.type, wanted) ?? '';
  const isSame = field.type === 'range' ? +trial.value === +wanted : trial.value === wanted.toLowerCase();
  if (field.type === 'range' || field.type === 'color' ? !isSame : wanted && !trial.value) {
    return { format: FORMATS.get(field.type) };
  }
  const [before, since] = [field.value, Date.now()];
  field.focus({ preventScroll: true });
  field.value = trial.value;
  announceChange(field);
  await letReact(since, FIELD_REACTION_MS);
  return { undone: field.value === before && before !== trial.value };
}

/**
 * Focuses a field with its content selected, or with the caret at its end.
 * @param {HTMLElement} target
 * @param {{text: string, clear: boolean}} request
 * @returns {Promise<{refusal?: string, empty?: boolean, shape?: 'line' | 'lines' | 'rich', ownSelection?: boolean}>}
 */
export async function beginTyping(target, { text, clear }) {
  if (target instanceof HTMLInputElement && target.type === 'number' && !/^\s*[-+\d.eE]*\s*$/.test(text)) {
    return { refusal: 'it takes only a number such as 1234.5' };
  }
  // It is remembered as a password even if the page shows it later.
  isPassword(target);
  let host = target;
  while (host.isContentEditable && host.parentElement?.isContentEditable === true) host = host.parentElement;
  const since = Date.now();
  host.focus({ preventScroll: true });
  await letReact(since, FIELD_REACTION_MS);
  // A page may hand the focus on, as to the search box of an overlay.
  const focused = activeElement();
  if (!focused || !takesText(focused)) return { refusal: 'it does not take the focus' };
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
  typing = { field, before: heldText(field), changed: false, since };
  const shape = field instanceof HTMLInputElement ? 'line' : field instanceof HTMLTextAreaElement ? 'lines' : 'rich';
  return { empty: typing.before === '', shape, ownSelection: !!editContextOf(field) };
}

/** @returns {Promise<boolean>} Whether the next key would still go to a field. */
export async function afterKey() {
  if (!typing) return true;
  typing.changed ||= heldText(typing.field) !== typing.before;
  await letReact(typing.since, KEY_REACTION_MS);
  const focus = activeElement();
  if (focus && takesText(focus) && !typing.field.isConnected) typing.field = focus;
  // Card forms pass the focus on to another frame.
  return takesText(focus) || !document.hasFocus();
}

/** @param {Element} field */
export function shownValue(field) {
  return isPassword(field) ? null : cut(heldText(field), MAX_VALUE_CHARS);
}

/**
 * Code editors and terminals take keys through a text area that nobody sees, and keep the text elsewhere.
 * @param {Element} field
 */
function isKeySink(field) {
  const { width, height } = rectOf(field);
  return field instanceof HTMLTextAreaElement && (width < 20 || height < 5 || getComputedStyle(field).opacity === '0');
}

/**
 * @param {{text: string, clear: boolean}} request
 * @returns {Promise<{took: boolean, partial: boolean, value: string | null} | null>}
 */
export async function finishTyping({ text, clear }) {
  if (!typing) return null;
  await afterKey();
  await letReact(typing.since, FIELD_REACTION_MS);
  const { field, before, changed } = typing;
  if (isKeySink(field)) return { took: true, partial: false, value: null };
  const after = heldText(field);
  // A mask adds and drops punctuation and changes case.
  const [was, is, wanted] = [before, after, text].map(value => value.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''));
  const whole = is.includes(wanted) && !(clear && was !== '' && wanted !== '' && is === was + wanted);
  const focus = activeElement();
  // A tag box empties itself at a separator, and a code field passes the focus on.
  const movedOn = !field.isConnected || !focus || !(containsDeep(field, focus) || containsDeep(focus, field));
  const consumed = changed && (movedOn || (/[,;\s]/.test(text) && after !== before) || (after === '' && /[,;\s]$/.test(text)));
  const holdsIt = after === before ? clear && (is === wanted || (changed && whole)) : after !== '' && (is !== '' || wanted === '');
  const took = text === '' ? !clear || is === '' || after !== before : holdsIt || consumed || !text.trim();
  return { took, partial: !whole && !(consumed && (movedOn || after === '')), value: shownValue(field) };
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
