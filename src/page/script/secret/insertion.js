// Types a secret from within its field's own document. Real keys go wherever the focus is when they arrive, and a page
// could have moved that to another site's frame.

import { maskForFilling } from '../boot/masks.js';
import { activeElement } from '../dom/tree.js';
import { intendText } from '../input/typed.js';
import { afterKey, isCodeBox, latestTyping } from '../input/typing.js';
import { takesText } from '../model/fields.js';
import { drawingBoxOf } from '../model/sink.js';

/** @import { PlainField } from '../boot/secrets.js' */

const CODE_FOR_BOXES = /^[\p{L}\d]{1,12}$/u;

/** @type {(element: Element | null | undefined) => element is PlainField} */
const isPlainField = element =>
  (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) && takesText(element);

/**
 * A part of a value would not be redacted, so a field gets all of it or none.
 * @param {Element} field
 * @param {{text: string}} request
 */
export function checkRoom(field, { text }) {
  if (!isPlainField(field) || drawingBoxOf(field)) return 'a secret goes only into a plain input or text area';
  if (field.type === 'number' && !/^\d+$/.test(text)) return 'it takes only a number';
  const isTooShort = field.maxLength >= 0 && field.maxLength < text.length;
  return isTooShort && !(isCodeBox(field) && CODE_FOR_BOXES.test(text)) ? 'it is too short for the secret' : undefined;
}

/**
 * @param {PlainField} field
 * @param {string} text
 * @returns {boolean} False if the page moved the focus before the text could go in.
 */
function insertMasked(field, text) {
  const key = { key: [...text].at(-1), bubbles: true, composed: true, cancelable: true };
  maskForFilling(field);
  // A box of a code may cancel the key, and take it itself.
  if (field.dispatchEvent(new KeyboardEvent('keydown', key)) || text.length > 1) {
    if (activeElement() !== field) return false;
    field.select();
    if (activeElement() !== field) return false;
    Document.prototype.execCommand.call(document, 'insertText', false, text);
  }
  field.dispatchEvent(new KeyboardEvent('keyup', key));
  return true;
}

/**
 * @param {PlainField} target
 * @param {{text: string}} request
 * @returns {Promise<boolean>} False if the page took the focus away before any of it went in.
 */
export async function insertSecret(target, { text }) {
  const pieces = isCodeBox(target) && CODE_FOR_BOXES.test(text) ? [...text] : [text];
  if (latestTyping()?.field !== target || !insertMasked(target, pieces[0])) return false;
  let box = target;
  for (const piece of pieces.slice(1)) {
    await afterKey();
    // Some rows of boxes leave it to the person to move on.
    if (activeElement() === box) {
      const all = [...(box.form ?? document).querySelectorAll('input')].filter(isCodeBox);
      all[all.indexOf(/** @type {HTMLInputElement} */ (box)) + 1]?.focus();
      await afterKey();
    }
    const next = activeElement();
    if (next === box || !isPlainField(next) || !isCodeBox(next) || !insertMasked(next, piece)) break;
    box = next;
  }
  intendText({ text, isPrivate: true });
  return true;
}
