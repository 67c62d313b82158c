// Tells a page that it is being left while it still runs, so that what it then saves can be waited for. Once a page has
// really gone, nothing says whether its last requests arrived.

import { tellHook } from './bridge.js';
import { endRest } from './rest.js';
import { finishWork } from './settle.js';

const ENDINGS = ['beforeunload', 'pagehide', 'visibilitychange', 'unload'];

/** @param {Event} event */
function keepFromPage(event) {
  if (event.isTrusted) event.stopImmediatePropagation();
}

const announceVisibility = () => document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));

/** @param {{limitMs: number}} request */
export async function leave({ limitMs }) {
  const since = Date.now();
  endRest();
  // The page would save everything again at its real end.
  for (const type of ENDINGS) addEventListener(type, keepFromPage, true);
  dispatchEvent(new Event('beforeunload', { cancelable: true }));
  dispatchEvent(new PageTransitionEvent('pagehide'));
  tellHook('rest', 'left');
  announceVisibility();
  dispatchEvent(new Event('unload'));
  await finishWork(since, limitMs);
}

/** For a page that stays after all. It is told what the browser tells one that comes back from the history. */
export function comeBack() {
  for (const type of ENDINGS) removeEventListener(type, keepFromPage, true);
  tellHook('rest', 'awake');
  announceVisibility();
  dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }));
}
