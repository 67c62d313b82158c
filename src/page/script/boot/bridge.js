// The isolated world's ways in and out: to the hook in the page's world, and to the service.

/** @import { Signal } from '../calls.js' */

const SIGNALS_A_SECOND = 10;
const MAX_SUSPECTS = 2000;
const NO_ANSWER = '0 0 0 Infinity Infinity 1';

/** A detached node that only this world and the hook hold. */
const sharedNode = new Comment();
/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** @type {WeakSet<Node>} */
const listenedTo = new WeakSet();
/** @type {WeakSet<Node>} */
const wantingClicks = new WeakSet();
/** @type {WeakSet<Node>} */
const hearingKeys = new WeakSet();
/** @type {WeakMap<Element, string>} */
const frameIds = new WeakMap();
/** @type {Map<string, WeakRef<Element>>} */
const frameOwners = new Map();
/** @type {WeakSet<Element>} */
const everSuspected = new WeakSet();
/** @type {Element[]} */
const suspects = [];

/** @type {WeakMap<Element, Map<string, string|undefined>>|undefined} unset on the many pages that have none */
let internalAria;

let hookAnswers = false;

/** @type {() => any[]} */
const carriedNodes = () => Array.from(CSS.highlights.get('tabyard') ?? [], range => range.startContainer);

sharedNode.addEventListener('roots', () => adoptRoots(...carriedNodes()));
sharedNode.addEventListener('presses', () => carriedNodes().forEach(node => listenedTo.add(node)));
sharedNode.addEventListener('clicks', () =>
  carriedNodes().forEach(node => listenedTo.add(node) && wantingClicks.add(node)),
);
sharedNode.addEventListener('keys', () => carriedNodes().forEach(node => hearingKeys.add(node)));
sharedNode.addEventListener('internals', event => {
  const settings = /** @type {CustomEvent<string>} */ (event).detail.split('\0');
  carriedNodes().forEach((host, index) => {
    const [, name, value] = /^([^=]*)(?:=(.*))?$/s.exec(settings[index]) ?? [];
    internalAria ??= new WeakMap();
    internalAria.set(host, (internalAria.get(host) ?? new Map()).set(name, value));
  });
});
// The hook takes it from here. An event would not do: a popup starts paused, and calls no listener then.
CSS.highlights.set(
  'tabyard',
  new Highlight(
    new StaticRange({ startContainer: sharedNode, startOffset: 0, endContainer: sharedNode, endOffset: 0 }),
  ),
);

export function syncHook() {
  // A popup keeps its window when it gets its first real document, and a node of the old one calls no listener.
  if (sharedNode.ownerDocument !== document) document.adoptNode(sharedNode);
  sharedNode.dispatchEvent(new Event('sync'));
}

/**
 * @param {number} since Milliseconds since 1970.
 * @returns {{owed: number, delays: number, slices: number, idleMs: number, soonestMs: number, needsFrames: boolean}} How
 *   much work begun since then is unfinished, how many long timers that may only end a message, a count that grows while a
 *   framework renders, how long ago any timer or animation frame ran, the shortest delay among the timers that are owed, and
 *   whether the page has ever asked for what only a frame delivers.
 */
export function askHook(since) {
  let answer = NO_ANSWER;
  sharedNode.addEventListener('answer', event => (answer = /** @type {CustomEvent} */ (event).detail), { once: true });
  sharedNode.dispatchEvent(new CustomEvent('ask', { detail: since }));
  hookAnswers ||= answer !== NO_ANSWER;
  const [owed, delays, slices, idleMs, soonestMs, needsFrames] = answer.split(' ').map(Number);
  return { owed, delays, slices, idleMs, soonestMs, needsFrames: needsFrames === 1 };
}

/** What the hook calls each piece of work that is still owed after a wait has given up on it. */
export function overdueWork() {
  let names = '';
  sharedNode.addEventListener('named', event => (names = /** @type {CustomEvent} */ (event).detail), { once: true });
  tellHook('name', '');
  return names.split('\n').filter(Boolean);
}

/** Tells the service what began each write and each exception, just before the browser reports it. */
export function reportCauses() {
  onHook('cause', root =>
    signalService({ type: 'cause', began: Math.round(root), loaded: Math.round(performance.timeOrigin) }),
  );
}

/** False in a sandbox without scripts, where even this world's timers are never called. */
export function runsCallbacks() {
  if (!hookAnswers) askHook(Infinity);
  return hookAnswers;
}

/** @type {(listener: () => void, signal: AbortSignal) => void} */
export const onWorkFinished = (listener, signal) => sharedNode.addEventListener('finished', listener, { signal });

/** @type {(element: Element) => ShadowRoot | undefined} */
export const closedRootOf = element => closedRoots.get(element);

/**
 * What a custom element has set through ElementInternals, by the names of the attributes that would say the same.
 * @type {(element: Element) => Map<string, string|undefined> | undefined}
 */
export const internalAriaOf = element => internalAria?.get(element);

/** @type {(element: Element) => boolean} */
export const hasClickListener = element => listenedTo.has(element);

/**
 * The document stands for the window and for shadow roots too.
 * @type {(node: Node) => boolean}
 */
export const hasKeyListener = node => hearingKeys.has(node);

/**
 * Whether it listens for `click` itself, which takes the release as well as the press.
 * @type {(element: Element) => boolean}
 */
export const wantsWholeClick = element => wantingClicks.has(element);

/**
 * For a listener that is written as an attribute, which the hook does not see.
 * @type {(element: Element) => void}
 */
export const noteClickListener = element => void listenedTo.add(element);

/** @param {ShadowRoot[]} roots */
export function adoptRoots(...roots) {
  for (const root of roots) closedRoots.set(root.host, root);
}

/**
 * The parser attaches declarative shadow roots without the hook, so only the protocol can tell whether one is there.
 * @param {Element} element
 */
export function suspectHost(element) {
  if (suspects.length >= MAX_SUSPECTS || everSuspected.has(element)) return;
  everSuspected.add(element);
  suspects.push(element);
}

export const hasSuspects = () => suspects.length > 0;

export const takeSuspects = () => suspects.splice(0);

/** @type {(element: Element) => string | undefined} */
export const frameIdOf = element => frameIds.get(element);

/** @type {(frameId: string) => Element | undefined} */
export const frameOwnerOf = frameId => frameOwners.get(frameId)?.deref();

/** @type {(frameId: string, owner: Element) => void} */
export const adoptFrame = (frameId, owner) => {
  for (const [id, known] of frameOwners) if (!known.deref()?.isConnected) frameOwners.delete(id);
  frameIds.set(owner, frameId);
  frameOwners.set(frameId, new WeakRef(owner));
};

/**
 * Tells the service something at once. Unlike the answer to a call, it arrives even if the document is about to go.
 * @param {Signal} signal
 */
export function signalService(signal) {
  Reflect.get(globalThis, 'tabyardSignal')?.(JSON.stringify(signal));
}

/** @type {Map<string, {since: number, count: number, held?: Signal}>} */
const signalRates = new Map();

/** @type {(name: string, listener: (detail: any) => void) => void} */
export const onHook = (name, listener) =>
  sharedNode.addEventListener(name, event => listener(/** @type {CustomEvent} */ (event).detail));

/** @type {(name: string, detail: string) => void} */
export const tellHook = (name, detail) => void sharedNode.dispatchEvent(new CustomEvent(name, { detail }));

/**
 * Of a flood of one type, the first few of each second and the last get through.
 * @param {Signal} signal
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
