// Lets the script hear of events before the page does. Listeners run in the order in which they were added, so the first
// place is taken now, also for the parts of the script that are loaded later.

import { onHook } from './bridge.js';

/** What `input/` has to see, or to stop, before the page gets it. */
const INPUT_EVENTS = [
  ...['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'],
  ...['keydown', 'keyup', 'input', 'change', 'invalid', 'dragover', 'drop'],
];

/** @type {Map<string, ((event: any) => void)[]>} */
const listenersByType = new Map(INPUT_EVENTS.map(type => [type, []]));

/** @param {Event} event */
function passToListeners(event) {
  for (const listener of listenersByType.get(event.type) ?? []) {
    listener(event);
    if (event.cancelBubble) break;
  }
}

/**
 * Listens on the window, ahead of the page.
 * @type {(type: string, listener: (event: any) => void) => void}
 */
export function onWindow(type, listener) {
  listenersByType.set(type, [...(listenersByType.get(type) ?? []), listener]);
  addEventListener(type, passToListeners, true);
}

/**
 * The same, and ahead of the script's other listeners too: for one that keeps an event from the page and from them.
 * @type {typeof onWindow}
 */
export function guardWindow(type, listener) {
  listenersByType.set(type, [listener, ...(listenersByType.get(type) ?? [])]);
  addEventListener(type, passToListeners, true);
}

/** `document.open()` removes all of a window's listeners. */
export function renewListeners() {
  for (const type of listenersByType.keys()) addEventListener(type, passToListeners, true);
}

export function holdFirstPlace() {
  renewListeners();
  onHook('documentOpened', renewListeners);
}
