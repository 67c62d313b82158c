// Pastes into an editor and reads it back. An editor keeps its text in a model of its own, which it indents and
// completes for keys, but not for a paste.

import { isPassword } from '../boot/passwords.js';
import { letReact, nextChange, nextFrame } from '../boot/settle.js';
import { cut } from '../dom/strings.js';
import { activeElement, parentOf } from '../dom/tree.js';
import { drawingBoxOf, drawnDocumentIn, editableText, hasEditContext } from '../model/sink.js';
import { fidelityOf, lettersOf } from './fidelity.js';
import { FIELD_REACTION_MS, MAX_VALUE_CHARS, heldText } from './field.js';
import { typedField } from './typing.js';

/** @import { ReadBack } from '../calls.js' */

const PASTE_LIMIT_MS = 1000;

/**
 * @param {'paste' | 'copy'} type
 * @param {DataTransfer} clipboardData
 * @returns {boolean} Whether a listener took the event for itself.
 */
function offerClipboardEvent(type, clipboardData) {
  const event = new ClipboardEvent(type, { bubbles: true, composed: true, cancelable: true, clipboardData });
  const over = new AbortController();
  let wasStopped = true;
  addEventListener(type, () => (wasStopped = false), { signal: over.signal });
  activeElement()?.dispatchEvent(event);
  over.abort();
  return event.defaultPrevented || wasStopped;
}

/**
 * @param {{text: string}} request
 * @returns {Promise<boolean>} Whether the editor took the paste. If not, nothing has changed.
 */
export async function pasteText({ text }) {
  const field = typedField();
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  let hasChanged = false;
  const observer = new MutationObserver(() => (hasChanged = true));
  if (field)
    observer.observe(drawingBoxOf(field) ?? parentOf(field) ?? field, {
      subtree: true,
      childList: true,
      characterData: true,
    });
  const deadline = performance.now() + PASTE_LIMIT_MS;
  const wasTaken = offerClipboardEvent('paste', clipboardData);
  // Some editors put a paste in later, and drop it if the selection moves before that.
  while (wasTaken && !hasChanged && performance.now() < deadline && observer.takeRecords().length === 0)
    await nextChange({ limitMs: FIELD_REACTION_MS });
  observer.disconnect();
  return wasTaken;
}

/**
 * What can be read without a key press.
 * @param {Element} field
 * @returns {string | undefined}
 */
function drawnTextOf(field) {
  const box = drawingBoxOf(field);
  if (!box) return hasEditContext(field) ? heldText(field) : editableText(field);
  const { text, rows, painted } = drawnDocumentIn(box);
  return painted || rows !== '' ? undefined : text;
}

/**
 * The whole of an editor's text, which must be selected.
 * @param {Element} field
 */
function copiedText(field) {
  const copied = new DataTransfer();
  offerClipboardEvent('copy', copied);
  // Others put their selection in the field, for the browser to copy.
  const mirrored =
    field instanceof HTMLTextAreaElement ? field.value.slice(field.selectionStart, field.selectionEnd) : '';
  return copied.getData('text/plain') || mirrored || undefined;
}

/**
 * @param {{text: string, clear: boolean, byCopy: boolean}} request
 * @returns {Promise<ReadBack>}
 */
export async function readEditor({ text, clear, byCopy }) {
  const since = Date.now();
  await nextFrame();
  await letReact(since, FIELD_REACTION_MS);
  const field = typedField()?.isConnected ? typedField() : activeElement();
  const read = field ? ((byCopy ? copiedText(field) : undefined) ?? drawnTextOf(field)) : undefined;
  if (!field || read === undefined) return { fidelity: 'unreadable', value: null };
  /** @type {(text: string) => string} The browser keeps spaces apart with no-break ones, and editors pad with invisible ones. */
  const plain = text =>
    text
      .replace(/\r\n?/g, '\n')
      .replaceAll('\u00a0', ' ')
      .replace(/[\u200b\ufeff]/g, '');
  // With nothing to select, editors copy the empty line that the caret is on.
  const held = plain(text === '' ? read.replace(/^\r?\n$/, '') : read);
  // Empty lines at the end are not drawn.
  const [shown, wanted] = [held, plain(text)].map(whole => (byCopy ? whole : whole.replace(/\n+$/, '')));
  const fidelity = fidelityOf(shown, wanted, clear);
  const hasNone =
    fidelity === 'partial' &&
    !wanted
      .split(/\s+/)
      .some(word => lettersOf(word).length > 0 && lettersOf(shown).includes(lettersOf(word).slice(0, 8)));
  const hasMore = fidelity === 'reformatted' && clear && lettersOf(shown) !== lettersOf(wanted);
  const value = isPassword(field)
    ? null
    : cut(fidelity === 'exact' ? shown + plain(text).slice(wanted.length) : held, MAX_VALUE_CHARS);
  return { fidelity: hasNone ? 'rejected' : hasMore ? 'partial' : fidelity, value };
}
