// The person's keys. They go to the page while the live view's unseen text field has the focus.

/** @import { RawInput } from './types.js' */

const NAMED_KEY = /^(Enter|Tab|Backspace|Delete|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right))$/;

/**
 * @param {HTMLTextAreaElement} keyboard
 * @param {(input: RawInput) => void} send
 * @param {() => void} onEscape
 */
export function relayKeys(keyboard, send, onEscape) {
  function sendTyped() {
    if (keyboard.value) send({ kind: 'text', text: keyboard.value });
    keyboard.value = '';
  }

  keyboard.addEventListener('keydown', event => {
    if (event.isComposing) return;
    if (event.key === 'Escape') return onEscape();
    // AltGr reports Control with Alt, and a paste must reach the field to give its text.
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey && /^[a-uw-z]$/i.test(event.key);
    if (!isShortcut && !NAMED_KEY.test(event.key)) return;
    event.preventDefault();
    send({ kind: 'key', key: [...modifiers(event), event.key].join('+') });
  });
  // A keyboard on a screen names no keys.
  keyboard.addEventListener('beforeinput', ({ inputType, isComposing }) => {
    if (inputType === 'deleteContentBackward' && !isComposing) send({ kind: 'key', key: 'Backspace' });
  });
  keyboard.addEventListener('input', event => {
    if (!(event instanceof InputEvent && event.isComposing)) sendTyped();
  });
  for (const type of ['compositionend', 'blur']) keyboard.addEventListener(type, sendTyped);
}

/**
 * A Mac's Command key stands for Control, since the page's browser is seldom on a Mac.
 * @param {MouseEvent | KeyboardEvent} event
 */
export function modifiers({ ctrlKey, metaKey, altKey, shiftKey }) {
  const held = { Control: ctrlKey || metaKey, Alt: altKey, Shift: shiftKey };
  return Object.entries(held).flatMap(([name, isHeld]) => (isHeld ? [name] : []));
}
