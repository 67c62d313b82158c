// Tells the service what is typed into a field for a password or a code, so that it stays out of the session's record
// and, if a person typed it, out of the agent's replies.

import { activeElement, attribute } from '../dom/tree.js';
import { signalService } from './bridge.js';
import { onWindow } from './listeners.js';
import { isPassword } from './passwords.js';
import { secretFields } from './secrets.js';

const MAX_PASSWORD_CHARS = 256;
const TAKES_NO_TEXT = /^(hidden|button|submit|reset|image|checkbox|radio|file)$/;
const NAMES_A_CODE =
  /passw|passcode|one.?time|(?<![a-z])(t?otp|2fa|mfa|pin|cv[cv]|csc)(?![a-z])|(security|verification|authentication).?code/i;

/** @type {WeakRef<Element> | undefined} Until it is left or sent: the site may have that text from then on. */
let lastField;

/**
 * Also true for a one-time code, a card's security code and a password that is shown.
 * @param {Element} field
 */
export function takesPassword(field) {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement))
    return field instanceof HTMLElement && field.isContentEditable === true && isPassword(field);
  if (TAKES_NO_TEXT.test(field.type)) return false;
  const clues = [
    ...['autocomplete', 'name', 'id', 'aria-label', 'placeholder'].map(name => attribute(field, name)),
    field.labels?.[0]?.textContent,
  ];
  return isPassword(field) || field.maxLength === 1 || clues.some(clue => NAMES_A_CODE.test(clue ?? ''));
}

/** @type {(field: Element) => boolean} */
export const isTypingPassword = field => field === lastField?.deref();

/** @param {Event} event */
function report({ isTrusted }) {
  const field = activeElement();
  if (!isTrusted || !(field instanceof HTMLInputElement) || secretFields.has(field) || !takesPassword(field)) return;
  if (field.value && field.value.length <= MAX_PASSWORD_CHARS)
    signalService({ type: 'passwordTyped', text: field.value, origin, continues: isTypingPassword(field) });
  lastField = new WeakRef(field);
}

export function reportPasswords() {
  onWindow('input', report);
  onWindow('focusout', () => (lastField = undefined));
  onWindow('keydown', ({ key }) => key === 'Enter' && (lastField = undefined));
}
