// What a page makes of a drag that is let go over it.

import { onWindow } from '../boot/listeners.js';
import { parentOf } from '../dom/tree.js';

/** @type {{event: Event, passedUntaken: boolean, wasLeft?: boolean} | undefined} the latest `dragover` or `drop` */
let latestDrag;

/** @param {Event} event */
function noteDrag(event) {
  // Pages cancel every drop at the top, only to keep the browser from opening the file.
  const outermost = event.composedPath().find(at => at instanceof Element && parentOf(at) === document.body);
  const noted = (latestDrag = { event, passedUntaken: !outermost });
  outermost?.addEventListener(event.type, () => (noted.passedUntaken = !event.defaultPrevented), { once: true });
  if (event.type === 'drop') keepFilesFromBrowser(event, () => (latestDrag = { ...noted, wasLeft: true }));
}

/**
 * Cancels a drop of files once the page has had its turn, since the browser would try to open them.
 * @param {Event} event
 * @param {() => void} noteLeft
 */
function keepFilesFromBrowser(event, noteLeft) {
  if (!(event instanceof DragEvent && event.dataTransfer?.types.includes('Files'))) return;
  /** @param {Event} passing */
  const cancelAtEnd = passing => {
    if (passing !== event || event.defaultPrevented || !(event.cancelBubble || event.currentTarget === window)) return;
    event.preventDefault();
    noteLeft();
  };
  for (const stop of event.composedPath()) stop.addEventListener('drop', cancelAtEnd, { once: true });
}

export function watchDrops() {
  for (const type of ['dragover', 'drop']) onWindow(type, noteDrag);
}

/**
 * Who took the latest event of that type: something under the pointer, or only the page as a whole.
 * @param {{type: 'dragover' | 'drop'}} request
 * @returns {'unseen' | 'nobody' | 'page' | 'element'}
 */
export function takerOf({ type }) {
  const latest = latestDrag;
  latestDrag = undefined;
  if (latest?.event.type !== type) return 'unseen';
  if (!latest.event.defaultPrevented || latest.wasLeft) return 'nobody';
  return latest.passedUntaken ? 'page' : 'element';
}
