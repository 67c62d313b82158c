// Types without key events where the page would not hear them. Each of those costs two trips to the service.

import { hasKeyListener, syncHook } from '../boot/bridge.js';
import { activeElement, matchesCss, selfAndAncestors } from '../dom/tree.js';
import { takesText } from '../model/fields.js';
import { afterKey } from './typing.js';

const KEY_ATTRIBUTES = '[onkeydown],[onkeypress],[onkeyup],[onbeforeinput]';
/** The service decides again after this long, since a dialog or its deadline may have come meanwhile. */
const SLICE_MS = 50;

/** @type {(element: Element) => boolean} */
export const listensForKeys = element => hasKeyListener(element) || matchesCss(element, KEY_ATTRIBUTES);

function isFocusUnheard() {
  const field = activeElement();
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) || !takesText(field)) return false;
  syncHook();
  return document.hasFocus() && !hasKeyListener(document) && ![...selfAndAncestors(field)].some(listensForKeys);
}

/**
 * The page still gets an `input` event for each character, and the same time to react to it.
 * @param {{text: string}} request
 * @returns {Promise<number | null>} How many characters went in, or null if the next one would go to no field.
 */
export async function typeUnheard({ text }) {
  const sliceEnd = performance.now() + SLICE_MS;
  let count = 0;
  for (const character of text) {
    if (performance.now() > sliceEnd || !isFocusUnheard() || !document.execCommand('insertText', false, character))
      break;
    count++;
    if (!(await afterKey())) return null;
  }
  return count;
}
