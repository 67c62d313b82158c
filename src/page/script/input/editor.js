// Pastes into an editor and copies from it. An editor keeps its text in a model of its own, which it indents and
// completes for keys, but not for a paste.

import { nextChange, nextFrame } from '../boot/settle.js';
import { activeElement, parentOf } from '../dom/tree.js';
import { drawingBoxOf } from '../model/sink.js';
import { FIELD_REACTION_MS } from './field.js';
import { latestTyping } from './typing.js';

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
  const field = latestTyping()?.field;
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

/** Takes the whole of an editor's text, which must be selected, for the verdict. */
export async function copyEditorText() {
  const [typing, copied] = [latestTyping(), new DataTransfer()];
  if (!typing) return;
  await nextFrame();
  offerClipboardEvent('copy', copied);
  // Others put their selection in the field, for the browser to copy.
  const { field } = typing;
  const mirrored =
    field instanceof HTMLTextAreaElement ? field.value.slice(field.selectionStart, field.selectionEnd) : '';
  typing.copied = copied.getData('text/plain') || mirrored || undefined;
}
