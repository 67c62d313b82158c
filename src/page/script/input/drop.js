// What a page makes of a drag that is let go over it.
import { parentOf } from '../dom/tree.js';

/** @type {{event: Event, passedUntaken: boolean} | undefined} the latest `dragover` or `drop` */
let latestDrag;

/** @param {Event} event */
function noteDrag(event) {
  // Pages cancel every drop at the top, only to keep the browser from opening the file.
  const outermost = event.composedPath().find(at => at instanceof Element && parentOf(at) === document.body);
  const noted = (latestDrag = { event, passedUntaken: !outermost });
  outermost?.addEventListener(event.type, () => (noted.passedUntaken = !event.defaultPrevented), { once: true });
}

for (const type of ['dragover', 'drop']) addEventListener(type, noteDrag, true);

/**
 * Who took the latest event of that type: something under the pointer, or only the page as a whole.
 * @param {{type: 'dragover' | 'drop'}} request
 * @returns {'unseen' | 'nobody' | 'page' | 'element'}
 */
export function takerOf({ type }) {
  const latest = latestDrag;
  latestDrag = undefined;
  if (latest?.event.type !== type) return 'unseen';
  if (!latest.event.defaultPrevented) return 'nobody';
  return latest.passedUntaken ? 'page' : 'element';
}
