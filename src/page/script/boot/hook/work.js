// The page's unfinished work, with what caused each piece. That tells what an action started from what ran anyway.

import {
  CustomEvent,
  HTMLImageElement,
  MessagePort,
  apply,
  getOwnPropertyDescriptor,
  isA,
  listen,
  listenFirst,
  now,
  then,
  withOwnMethods,
} from './builtins.js';
import { sharedNode, tell } from './channel.js';

/**
 * A chain of work.
 * @typedef {object} Cause
 * @property {number} root When it began.
 * @property {Trace} trace
 * @property {boolean} isTyped It began with typing.
 * @property {number} lastDelay That of its latest timer.
 * @property {number} timers How many timers deep it is.
 * @property {number} requests How many requests deep.
 * @property {number} spent The delays that its timers asked for, which do not depend on how busy the machine is.
 * @property {number} frames How many animation frames in a row it has had.
 * @property {number} frameAt When the latest of them ran.
 * @property {boolean} isUndrawn A timer stood in for that frame.
 */
/**
 * What all work of one chain has in common.
 * @typedef {object} Trace
 * @property {number} changedAt When it last changed the page.
 * @property {number} idleMessages How many messages of an event stream have come since.
 * @property {number} [overdueSince] The start of the action whose wait gave up on it.
 */
/** @typedef {'timer' | 'delay' | 'interval' | 'request' | 'stream' | 'feed' | 'events' | 'image'} Kind */
/** @typedef {{cause: Cause, kind: Kind, began: number, expires: number, delay: number, name: string}} Work */

/** A longer timer is owed only on further evidence. */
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
const MAX_NAMED = 20;
/** For how long a loop that only moves or restyles things is taken for a transition. */
const RESTYLING_MS = 1500;
/** One that does so this seldom is a blinking caret. */
const BLINK_MS = 250;
/** An event stream that has written into the page may pause for this long. */
const STREAM_PAUSE_MS = 10_000;
/** Work that goes on for longer is part of the page's life, as a long poll is. */
const LOOP_LIFE_MS = 30_000;
const REQUEST_LIFE_MS = 120_000;
const CLOCK = /^\D{0,20}\d+(:\d\d)+(\.\d+)?\D{0,5}$|^\s*\d+\.\d+ ?s?\s*$/;

const currentEvent = getOwnPropertyDescriptor(window, 'event')?.get;
const resolved = Promise.resolve();
const loadedAt = now();
/** From an edit until the next press or Enter. */
let isTyping = false;
/** @type {() => Trace} */
export const newTrace = () => ({ changedAt: 0, idleMessages: 0 });
/** @type {(root: number) => Cause} */
export const chainFrom = root => ({
  ...{ root, trace: newTrace(), isTyped: isTyping },
  ...{ timers: 0, lastDelay: 0, requests: 0, spent: 0, frames: 0, frameAt: 0, isUndrawn: false },
});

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
/** When the chain began that ran last, or the latest input came. */
let latestRoot = 0;
let observedUntil = 0;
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
export const currentCause = () => {
  const known = knownCause();
  latestRoot = known?.root ?? latestRoot;
  return known ?? chainFrom(now());
};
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
  latestRoot = cause.root;
  leave();
};
/** @type {(key: unknown, cause: Cause, kind: Kind, patience: number, delay?: number, name?: string) => void} */
export const begin = (key, cause, kind, patience, delay = Infinity, name = '') => {
  if (unfinished.size < MAX_WORK)
    unfinished.set(key, { cause, kind, began: now(), expires: now() + patience, delay, name });
};
export const finish = (/** @type {unknown} */ key) => {
  const isWatched = (unfinished.get(key)?.cause.root ?? 0) >= watchedSince;
  if (unfinished.delete(key) && isWatched) tell(new CustomEvent('finished'));
};

/** @type {(sender: EventTarget, endings: string[], patience: number, kind?: Kind, name?: string) => void} */
export const trackUntil = (sender, endings, patience, kind = 'request', name = '') => {
  if (!causeOfSender.has(sender))
    for (let at = 0; at < endings.length; at++) listen(sender, endings[at], () => finish(sender));
  const cause = deeper(currentCause(), 1);
  causeOfSender.set(sender, cause);
  begin(sender, cause, kind, patience, Infinity, name);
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

/** @type {(record: MutationRecord, cause: Cause) => boolean} */
const isProgress = ({ type, target }, { spent, lastDelay }) =>
  type === 'attributes'
    ? spent <= RESTYLING_MS && lastDelay < BLINK_MS
    : target.childNodes.length > 1 || !CLOCK.test(target.textContent ?? '');

/** @type {MutationObserver} */
const mutations = withOwnMethods(
  new MutationObserver(records => {
    if (now() > observedUntil) return mutations.disconnect();
    const cause = knownCause();
    let at = 0;
    while (cause && at < records.length && !isProgress(records[at], cause)) at++;
    if (!cause || at === records.length) return;
    cause.trace.changedAt = now();
    cause.trace.idleMessages = 0;
  }),
);

/** @type {(work: {cause: Cause, kind: Kind, began: number}, since: number) => boolean} */
const isOwed = ({ cause: { root, trace, timers, requests, spent }, kind, began }, since) => {
  if (root < since) return false;
  const isShallow = requests <= LOOP_REQUESTS || kind === 'stream';
  if (since > loadedAt) {
    // Messages that change nothing are a heartbeat.
    if (kind === 'events') return trace.idleMessages < 2 && now() - trace.changedAt < STREAM_PAUSE_MS;
    const isBrief = timers < LOOP_TIMERS || spent <= SHORT_TIMER_MS || kind === 'delay';
    // A loop that an action started is awaited for as long as it changes the page.
    return (isShallow && isBrief) || began - trace.changedAt < SHORT_TIMER_MS + 100;
  }
  if (kind === 'delay' || kind === 'events') return false;
  if (kind === 'stream' || kind === 'feed') return now() - root < SHORT_TIMER_MS;
  const budget = kind === 'request' ? SHORT_TIMER_MS : LOAD_LOOP_MS;
  return isShallow && (timers < (kind === 'interval' ? 2 : LOOP_TIMERS) || spent <= budget);
};

/** @type {(work: Work) => boolean} */
const isOverdue = work => {
  const { root, trace } = work.cause;
  const since = trace.overdueSince ?? Infinity;
  const life = since > loadedAt && work.delay === Infinity ? REQUEST_LIFE_MS : LOOP_LIFE_MS;
  return now() - root < life && now() < work.expires && isOwed(work, since);
};

/** Says which chain the write or the exception that comes next is part of. */
export const tellCause = (root = latestRoot) => tell(new CustomEvent('cause', { detail: root }));

export function followInput() {
  /** @type {(type: string, typing: (event: any) => boolean) => void} */
  const note = (type, typing) =>
    listenFirst(type, event => {
      latestRoot = now();
      isTyping = typing(event);
    });
  note('pointerdown', () => false);
  note('click', () => false);
  note('keydown', event => event.key !== 'Enter');
  note('paste', () => true);
  note('input', event => event.inputType !== undefined);
  for (const type of ['error', 'unhandledrejection']) listen(window, type, () => tellCause());
}

export function answerQuestions() {
  listen(sharedNode, 'ask', ({ detail: since }) => {
    let owed = 0;
    let delays = 0;
    let soonest = Infinity;
    let isFollowing = false;
    unfinished.forEach((work, key) => {
      // A picture in the page changes no text. One that a script loads for itself is a step of its work.
      if (work.expires < now() || (work.kind === 'image' && (key.isConnected || key.complete))) unfinished.delete(key);
      else if (!isOwed(work, since)) isFollowing ||= isOverdue(work);
      else if (work.kind === 'delay' && !work.cause.isTyped) delays++;
      else {
        owed++;
        if (work.cause.timers < LOOP_TIMERS && work.delay < soonest) soonest = work.delay;
      }
    });
    const slices = isOwed({ cause: portCause, kind: 'timer', began: now() }, since) ? portPosts : 0;
    watchedSince = owed + delays > 0 ? since : Infinity;
    const isObserving = isFollowing || (owed + delays > 0 && since > loadedAt);
    // Work counts as finished a moment before the page shows its result.
    observedUntil = isObserving ? now() + REQUEST_LIFE_MS : Math.min(observedUntil, now() + SHORT_TIMER_MS);
    if (isObserving)
      mutations.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    const detail = `${owed} ${delays} ${slices} ${now() - lastTick} ${soonest} ${+needsFrames}`;
    tell(new CustomEvent('answer', { detail }));
  });
  listen(sharedNode, 'overdue', ({ detail: since }) =>
    unfinished.forEach(work => {
      if (isOwed(work, +since)) work.cause.trace.overdueSince = +since;
    }),
  );
  listen(sharedNode, 'name', () => {
    let names = '';
    let count = 0;
    unfinished.forEach(work => {
      if (isOverdue(work) && count++ < MAX_NAMED)
        names += `${work.name || (work.delay < Infinity ? 'timers' : 'work of a script')}\n`;
    });
    tell(new CustomEvent('named', { detail: names }));
  });
}
