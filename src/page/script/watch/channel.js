// The ways in and out of this folder: messages from the hook, events of the window, and signals to the service.
import { sharedNode, signalService } from '../dom/bridge.js';

const SIGNALS_A_SECOND = 10;

/** @type {[string, (event: any) => void][]} */
const windowListeners = [];
/** @type {Map<string, {since: number, count: number, held?: Parameters<typeof signalService>[0]}>} */
const signalRates = new Map();

/** @type {(name: string, listener: (detail: any) => void) => void} */
export const onHook = (name, listener) =>
  sharedNode.addEventListener(name, event => listener(/** @type {CustomEvent} */ (event).detail));

/** @type {(name: string, detail: string) => void} */
export const tellHook = (name, detail) => void sharedNode.dispatchEvent(new CustomEvent(name, { detail }));

/**
 * Listens ahead of the page, and goes on after `document.open()`.
 * @type {(type: string, listener: (event: any) => void) => void}
 */
export function onWindow(type, listener) {
  windowListeners.push([type, listener]);
  addEventListener(type, listener, true);
}

export function renewListeners() {
  for (const [type, listener] of windowListeners) addEventListener(type, listener, true);
}

/**
 * Of a flood of one type, the first few of each second and the last get through.
 * @param {Parameters<typeof signalService>[0]} signal
 */
export function signalSparingly(signal) {
  const known = signalRates.get(signal.type);
  const rate =
    known && (known.held || performance.now() - known.since < 1000) ? known : { since: performance.now(), count: 0 };
  signalRates.set(signal.type, rate);
  if (++rate.count <= SIGNALS_A_SECOND) return signalService(signal);
  if (!rate.held) {
    setTimeout(() => {
      signalRates.delete(signal.type);
      signalService(rate.held ?? signal);
    }, 1000);
  }
  rate.held = signal;
}
