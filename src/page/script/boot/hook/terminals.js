// A terminal that draws with WebGL leaves no text in the page. Told that its context is lost, it draws with elements.
// Refusing the context outright would break a page that expects to get one; a page that ignores the loss goes on as it was.

import { apply, dispatchEvent, then, wrap } from './builtins.js';

/** A terminal takes its keys in a text area of one line. */
const TERMINAL_INPUT = 'textarea[aria-multiline=false]';
const soon = Promise.resolve();

let isRefusing = false;

/** @param {HTMLCanvasElement} canvas */
function loseContextOfTerminal(canvas) {
  if (!canvas.parentElement?.querySelector(TERMINAL_INPUT)) return;
  const { setTimeout } = window;
  /** @type {Function[]} */
  const waits = [];
  // It would wait some seconds for the context to come back, and may then ask for a new one.
  Reflect.set(window, 'setTimeout', (/** @type {Function} */ callback) => -waits.push(callback));
  isRefusing = true;
  try {
    apply(dispatchEvent, canvas, [new Event('webglcontextlost', { cancelable: true })]);
    window.setTimeout = setTimeout;
    for (const callback of waits) callback();
  } finally {
    window.setTimeout = setTimeout;
    isRefusing = false;
  }
}

export function keepTerminalsReadable() {
  wrap(HTMLCanvasElement.prototype, 'getContext', (original, canvas, args) => {
    if (args[0] !== 'webgl2') return apply(original, canvas, args);
    if (isRefusing) return null;
    // By then the canvas is in its place.
    apply(then, soon, [() => loseContextOfTerminal(canvas)]);
    return apply(original, canvas, args);
  });
}
