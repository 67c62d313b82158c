// Draws a field that holds a secret as dots, and lets nothing take the secret or a part of it out.

import { activeElement, selectAll } from '../dom/tree.js';
import { knownTrees } from './changes.js';
import { onWindow } from './listeners.js';
import { hasSecrets, isSecretValue, secretFields } from './secrets.js';

/** @import { PlainField } from './secrets.js' */

const MASK_PROPERTY = '-webkit-text-security';

/** @type {WeakMap<Element, string>} The own style of each field that has ever held a secret. */
const stylesBeforeMask = new WeakMap();
/** @type {WeakSet<Element>} They stay masked if the page changes what was put in, as by setting it in groups. */
const filledFields = new WeakSet();
/** @type {WeakMap<Element, string>} Ordinary typing may pass through a value, as "administrator" does through "admin". */
const handTypedValues = new WeakMap();
/** A page may draw a field anew, and this masks the copy before it is painted. */
const redrawObserver = new MutationObserver(maskSecretFields);

/** @param {PlainField} field It is about to get a secret. */
export function maskForFilling(field) {
  filledFields.add(field);
  maskField(field);
}

/** @param {PlainField} field */
function maskField(field) {
  if (!secretFields.has(field)) {
    stylesBeforeMask.set(field, field.style.getPropertyValue(MASK_PROPERTY));
    secretFields.add(field);
    redrawObserver.observe(field.getRootNode(), { subtree: true, childList: true });
  }
  if (field.style.getPropertyValue(MASK_PROPERTY) !== 'disc')
    field.style.setProperty(MASK_PROPERTY, 'disc', 'important');
}

/** @param {PlainField} field */
function unmaskField(field) {
  secretFields.delete(field);
  filledFields.delete(field);
  field.style.setProperty(MASK_PROPERTY, stylesBeforeMask.get(field) ?? '');
}

export function maskSecretFields() {
  if (!hasSecrets()) return;
  const fields = knownTrees().flatMap(tree => [
    ...selectAll(tree, 'textarea,input:not([type=hidden],[type=checkbox],[type=radio])'),
  ]);
  for (const field of /** @type {Set<PlainField>} */ (new Set([...secretFields, ...fields]))) {
    const { value } = field;
    if (filledFields.has(field) ? value !== '' : isSecretValue(value) && handTypedValues.get(field) !== value)
      maskField(field);
    else if (secretFields.has(field)) unmaskField(field);
  }
}

/** @param {Event} event */
function keepInField(event) {
  const field = activeElement();
  if (!field || !secretFields.has(field)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * What is left of a value after a small edit would not be redacted, so any edit replaces all of it.
 * @param {InputEvent} event
 */
function replaceWhole(event) {
  const [field, [target]] = [/** @type {PlainField} */ (activeElement()), event.composedPath()];
  if (event.inputType?.startsWith('history')) {
    if (stylesBeforeMask.has(field) || stylesBeforeMask.has(/** @type {Element} */ (target))) event.preventDefault();
  } else if (secretFields.has(field) && !(field instanceof HTMLInputElement && event.inputType === 'insertLineBreak')) {
    field.select();
    Document.prototype.execCommand.call(document, 'delete');
    if (field.value === '') unmaskField(field);
    else event.preventDefault();
  }
}

/** @param {Event} event */
function noteHandTyping({ isTrusted }) {
  const field = /** @type {PlainField | null} */ (isTrusted && hasSecrets() ? activeElement() : null);
  if (field && !secretFields.has(field)) handTypedValues.set(field, field.value);
}

/** Call it before anything else listens for copies. */
export function guardSecretFields() {
  for (const type of ['copy', 'cut', 'dragstart']) onWindow(type, keepInField);
  onWindow('beforeinput', replaceWhole);
  onWindow('input', noteHandTyping);
}
