// Remembers which fields were edited, and what they held before. A value alone does not tell: a script may have put it
// there, and frameworks make each new one the field's default.

import { signalService } from '../boot/bridge.js';
import { onWindow } from '../boot/listeners.js';
import { secretFields } from '../boot/secrets.js';
import { activeElement, containsDeep } from '../dom/tree.js';
import { comparableValueOf, valueKindOf } from './values.js';

const MAX_TYPED_PASSWORDS = 10;
const MAX_PASSWORD_CHARS = 256;

/** @type {WeakSet<Element>} */
export const editedFields = new WeakSet();
/** @type {WeakMap<Element, string>} */
export const valuesBeforeEdit = new WeakMap();
/** @type {Map<Element, string>} A page may show a password by moving it to a plain field. */
export const typedPasswords = new Map();

/** @param {Event} event */
function noteEdit(event) {
  const [target] = event.composedPath();
  // A date picker announces what a person has picked. A page that fills its own fields does so without one.
  if (!(target instanceof Element) || !(event.isTrusted || navigator.userActivation.isActive)) return;
  editedFields.add(target);
  // The event may name a paragraph of an editor, or the host of a closed shadow tree.
  const focused = activeElement();
  if (focused && (containsDeep(target, focused) || containsDeep(focused, target))) editedFields.add(focused);
  if (focused instanceof HTMLInputElement && focused.type === 'password' && focused.value !== '')
    typedPasswords.set(focused, focused.value);
  if (typedPasswords.size > MAX_TYPED_PASSWORDS)
    typedPasswords.delete(/** @type {Element} */ (typedPasswords.keys().next().value));
}

/** @type {WeakRef<Element> | undefined} */
let lastPasswordField;

/**
 * The service keeps it out of the session's record, wherever the page puts it.
 * @param {Event} event
 */
function reportPassword({ isTrusted }) {
  const field = activeElement();
  if (
    !isTrusted ||
    !(field instanceof HTMLInputElement) ||
    secretFields.has(field) ||
    valueKindOf(field) !== 'password'
  )
    return;
  if (field.value && field.value.length <= MAX_PASSWORD_CHARS)
    signalService({ type: 'passwordTyped', text: field.value, continues: field === lastPasswordField?.deref() });
  lastPasswordField = new WeakRef(field);
}

function noteValueBefore() {
  const field = activeElement();
  if (field && !editedFields.has(field) && /text|select|rich/.test(valueKindOf(field) ?? ''))
    valuesBeforeEdit.set(field, comparableValueOf(field));
}

export function watchEdits() {
  onWindow('input', reportPassword);
  onWindow('focusin', noteValueBefore);
  for (const type of ['beforeinput', 'input', 'change', 'paste']) onWindow(type, noteEdit);
}
