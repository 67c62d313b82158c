// The page's unfinished work, with what caused each piece. That tells what an action started from what ran anyway.

import {
  CustomEvent,
  HTMLImageElement,
  MessagePort,
  apply,
  getOwnPropertyDescriptor,
  isA,
  listen,
  now,
  then,
  withOwnMethods,
} from './builtins.js';
import { sharedNode, tell } from './channel.js';

/**
 * A chain of work.
 * @typedef {object} Cause
 * @property {number} root When it began.
 * @property {number} timers How many timers deep it is.
 * @property {number} requests How many requests deep.
 * @property {number} spent The delays that its timers asked for, which do not depend on how busy the machine is.
 * @property {number} frames How many animation frames in a row it has had.
 * @property {number} frameAt When the latest of them ran.
 * @property {boolean} isUndrawn A timer stood in for that frame.
 */
/** @typedef {'timer' | 'interval' | 'request' | 'stream' | 'feed' | 'image'} Kind */
/** @typedef {{cause: Cause, kind: Kind, began: number, expires: number, delay: number}} Work */

/** A longer timer is a toast or a session limit, not the page answering. */
export const SHORT_TIMER_MS = 500;
export const FRAME_MS = 16;
/** Frames and idle callbacks never come in a frame that is off screen. */
export const FRAME_PATIENCE_MS = window === top ? 1000 : 100;
/** A chain this deep may be a loop: a poll, a clock or an animation. */
const LOOP_TIMERS = 3;
export const LOOP_REQUESTS = 8;
const LOAD_LOOP_MS = 100;
const MICROTASK_HOPS = 24;
const MAX_WORK = 10000;

const currentEvent = getOwnPropertyDescriptor(window, 'event')?.get;
const resolved = Promise.resolve();
const loadedAt = now();
/** @type {(root: number) => Cause} */
export const chainFrom = root => ({ root, timers: 0, requests: 0, spent: 0, frames: 0, frameAt: 0, isUndrawn: false });

/** @type {Map<any, Work>} */
const unfinished = withOwnMethods(new Map());
/** @type {WeakMap<object, Cause>} */
export const causeOfSender = withOwnMethods(new WeakMap());
/** @type {Cause | undefined} */
let running;
let portCause = chainFrom(0);
let portPosts = 0;
let lastTick = 0;
let needsFrames = false;
let lastMutation = 0;
/** The start of the action that is being waited for. */
let watchedSince = Infinity;

const knownCause = () => {
  if (running) return running;
  const { target: sender, type } =
    (currentEvent && /** @type {Event | undefined} */ (apply(currentEvent, window, []))) ?? {};
  if (type === 'animationiteration' || type === 'timeupdate') return chainFrom(0);
  // A click on a picture does not descend from whatever loaded that.
  if (isA(sender, HTMLImageElement) && type !== 'load' && type !== 'error') return undefined;
  return isA(sender, MessagePort) ? portCause : sender && causeOfSender.get(sender);
};
/** Work of unknown descent begins a chain of its own: waiting for too much is the lesser fault. */
export const currentCause = () => knownCause() ?? chainFrom(now());
/** @type {(cause: Cause, by: number) => Cause} */
export const deeper = (cause, by) => ({ ...cause, requests: cause.requests + by });
/** Makes `cause` the parent of whatever this task and its promise continuations start. */
export const enter = (/** @type {Cause} */ cause) => {
  let hops = MICROTASK_HOPS;
  const leave = () => {
    if (running !== cause) return;
    if (hops--) apply(then, resolved, [leave]);
    else running = undefined;
  };
  running = cause;
  leave();
};
/** @type {(key: unknown, cause: Cause, kind: Kind, patience: number, delay?: number) => void} */
export const begin = (key, cause, kind, patience, delay = Infinity) => {
  if (unfinished.size < MAX_WORK) unfinished.set(key, { cause, kind, began: now(), expires: now() + patience, delay });
};
export const finish = (/** @type {unknown} */ key) => {
  const isWatched = (unfinished.get(key)?.cause.root ?? 0) >= watchedSince;
  if (unfinished.delete(key) && isWatched) tell(new CustomEvent('finished'));
};

/** @type {(sender: EventTarget, endings: string[], patience: number, kind?: Kind) => void} */
export const trackUntil = (sender, endings, patience, kind = 'request') => {
  if (!causeOfSender.has(sender))
    for (let at = 0; at < endings.length; at++) listen(sender, endings[at], () => finish(sender));
  const cause = deeper(currentCause(), 1);
  causeOfSender.set(sender, cause);
  begin(sender, cause, kind, patience);
};

/** @type {(image: HTMLImageElement) => void} */
export const trackImage = image => trackUntil(image, ['load', 'error'], 4 * SHORT_TIMER_MS, 'image');

export function noteTick() {
  lastTick = now();
}

export function noteNeedForFrames() {
  needsFrames = true;
}

/** Frameworks render in slices that they post to themselves. */
export function notePortMessage() {
  portCause = currentCause();
  portPosts++;
}

const mutations = withOwnMethods(
  new MutationObserver(() => {
    if ((knownCause()?.root ?? 0) >= watchedSince) lastMutation = now();
  }),
);
/** @type {(work: {cause: Cause, kind: Kind, began: number}, since: number) => boolean} */
const isOwed = ({ cause: { root, timers, requests, spent }, kind, began }, since) => {
  if (root < since) return false;
  const isShallow = requests <= LOOP_REQUESTS || kind === 'stream';
  if (since > loadedAt) {
    // A loop that an action started is awaited for as long as it changes the page.
    return (
      (isShallow && (timers < LOOP_TIMERS || spent <= SHORT_TIMER_MS)) || began - lastMutation < SHORT_TIMER_MS + 100
    );
  }
  if (kind === 'stream' || kind === 'feed') return now() - root < SHORT_TIMER_MS;
  const budget = kind === 'request' ? SHORT_TIMER_MS : LOAD_LOOP_MS;
  return isShallow && (timers < (kind === 'interval' ? 2 : LOOP_TIMERS) || spent <= budget);
};

export function answerQuestions() {
  listen(sharedNode, 'ask', ({ detail: since }) => {
    let owed = 0;
    let soonest = Infinity;
    if (since !== watchedSince) lastMutation = 0;
    unfinished.forEach((work, key) => {
      // A picture in the page changes no text. One that a script loads for itself is a step of its work.
      if (work.expires < now() || (work.kind === 'image' && (key.isConnected || key.complete))) unfinished.delete(key);
      else if (isOwed(work, since)) {
        owed++;
        if (work.cause.timers < LOOP_TIMERS && work.delay < soonest) soonest = work.delay;
      }
    });
    const slices = isOwed({ cause: portCause, kind: 'timer', began: now() }, since) ? portPosts : 0;
    watchedSince = owed > 0 ? since : Infinity;
    if (owed > 0 && since > loadedAt)
      mutations.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    else mutations.disconnect();
    tell(new CustomEvent('answer', { detail: `${owed} ${slices} ${now() - lastTick} ${soonest} ${+needsFrames}` }));
  });
}
