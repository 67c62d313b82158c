// Puts many lines into a field at once. The browser's own insertion lays the field out again for each line.

import { activeElement } from '../dom/tree.js';

/** @param {{text: string}} request The text goes where the caret is. */
export function insertLines({ text }) {
  const field = activeElement();
  const edit = { bubbles: true, composed: true, inputType: 'insertFromPaste', data: text };
  if (!field?.dispatchEvent(new InputEvent('beforeinput', { ...edit, cancelable: true }))) return;
  if (field instanceof HTMLTextAreaElement) {
    const { selectionStart, selectionEnd, maxLength, textLength } = field;
    const room = maxLength < 0 ? Infinity : Math.max(0, maxLength - textLength + selectionEnd - selectionStart);
    field.setRangeText(text.slice(0, room), selectionStart, selectionEnd, 'end');
  } else {
    const lines = new DocumentFragment();
    for (const line of text.split('\n')) lines.append(line, document.createElement('br'));
    lines.lastChild?.remove();
    const range = getSelection()?.getRangeAt(0);
    range?.deleteContents();
    range?.insertNode(lines);
    getSelection()?.collapseToEnd();
  }
  field.dispatchEvent(new InputEvent('input', edit));
}
