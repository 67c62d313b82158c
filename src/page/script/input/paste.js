// Pastes the session's clipboard, with the events and the result of a real paste.

import { frameIdOf } from '../boot/bridge.js';
import { activeElement, pageRoot } from '../dom/tree.js';

/** @import { Contents } from '../boot/copy.js' */

/** @type {(() => void) | undefined} */
let expectedPaste;

/**
 * The markup without anything that could run, load a page or restyle the one that it goes into.
 * @param {string | undefined} html
 */
function harmlessHtml(html) {
  const { body } = document.implementation.createHTMLDocument('');
  const removeElements = ['script', 'style', 'link', 'meta', 'base', 'form', 'iframe', 'object', 'embed'];
  if (html) Reflect.get(body, 'setHTML')?.call(body, html, { sanitizer: { removeElements } });
  return body.innerHTML;
}

/** @type {(command: string, value: string) => boolean} */
function runCommand(command, value) {
  try {
    return Document.prototype.execCommand.call(document, command, false, value);
  } catch {
    // A page that demands Trusted Types takes no markup.
    return false;
  }
}

/** @param {Contents} contents */
function paste(contents) {
  const items = new Map(contents);
  const html = harmlessHtml(items.get('text/html'));
  const clipboardData = new DataTransfer();
  for (const [type, data] of items) clipboardData.setData(type, data);
  const options = { bubbles: true, composed: true, cancelable: true };
  const caret = getSelection()?.anchorNode;
  const focused = activeElement() ?? pageRoot();
  const atCaret = caret instanceof Element ? caret : caret?.parentElement;
  const target = atCaret && focused?.contains(atCaret) && !focused.matches('input,textarea') ? atCaret : focused;
  if (!target?.dispatchEvent(new ClipboardEvent('paste', { ...options, clipboardData }))) return;

  // A listener may have moved the focus, so that the text lands in a field of its own.
  const field = activeElement();
  const text = (items.get('text/plain') ?? '').replace(/\r\n?/g, '\n');
  if (!field || !(text || html)) return;
  const editContext = Reflect.get(field, 'editContext');
  if (!field.matches(':read-write') && !editContext) return;
  const isPlain = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  const selection = getSelection();
  const targetRanges = !isPlain && selection?.rangeCount ? [new StaticRange(selection.getRangeAt(0))] : [];
  const payload = isPlain ? { data: text } : { dataTransfer: clipboardData, targetRanges };
  if (
    !field.dispatchEvent(new InputEvent('beforeinput', { ...options, inputType: 'insertFromPaste', ...payload })) ||
    editContext
  )
    return;
  const takesHtml = !isPlain && Reflect.get(field, 'contentEditable') !== 'plaintext-only';
  if (takesHtml && html && runCommand('insertHTML', html)) return;
  runCommand('insertText', field instanceof HTMLInputElement ? text.replace(/\n+$/, '').replaceAll('\n', ' ') : text);
}

/** @returns {string | undefined} The child frame that has the focus. */
export function focusedFrame() {
  const focused = activeElement();
  return focused ? frameIdOf(focused) : undefined;
}

/**
 * Pastes after the next key, unless the page cancels that key, and ahead of any timer that the key starts.
 * @param {{contents: Contents}} request
 */
export function expectPaste({ contents }) {
  const over = new AbortController();
  /** @type {KeyboardEvent | undefined} */
  let key;
  const conclude = () => {
    if (over.signal.aborted) return;
    over.abort();
    if (!key?.defaultPrevented) paste(contents);
  };
  expectedPaste = conclude;
  /** @param {KeyboardEvent} event */
  const noteKey = event => {
    if (!event.isTrusted || !/^(v|insert)$/i.test(event.key)) return;
    key = event;
    setTimeout(conclude);
  };
  addEventListener('keydown', noteKey, { capture: true, signal: over.signal });
}

/** Pastes now if that has not happened, as in a sandbox that calls no listener. */
export function finishPaste() {
  expectedPaste?.();
  expectedPaste = undefined;
}
