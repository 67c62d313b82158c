// Tells whether the page took a key for itself.

import { onWindow } from '../boot/listeners.js';

/** @type {KeyboardEvent | undefined} */
let latest;

export function watchKeys() {
  onWindow('keydown', event => (latest = event));
}

export function takeKeyOutcome() {
  const isTaken = latest?.defaultPrevented ?? false;
  latest = undefined;
  return isTaken;
}
