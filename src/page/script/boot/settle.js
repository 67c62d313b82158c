// Waits for evidence that what an action started is over.

import { selectAll } from '../dom/tree.js';
import { awaitsItsApp } from '../model/blank.js';
import { askHook, onWorkFinished, overdueWork, runsCallbacks, tellHook } from './bridge.js';
import { knownTrees } from './changes.js';
import { FRAME_EVENTS } from './frame-events.js';
import { showsMessageSince } from './notices.js';

/** Bounds a wait for an event that may never come, as a frame does not while off screen. */
const RECHECK_MS = 50;
const FRAME_LIMIT_MS = window === top ? 400 : 150;
const REACTION_LIMIT_MS = 400;
const SHORT_ANIMATION_MS = 500;
const ANIMATION_LAG_MS = 100;
/** Animations of these change nothing that a snapshot or a click depends on. */
const COSMETIC = /color|shadow|background|border|outline|fill|stroke|filter|decoration|offset$|^easing$|^composite$/i;

/** Markup that has effects in a frame, and that the hook does not see. */
const ACTS_IN_FRAME = [...FRAME_EVENTS.map(type => `on${type}`), 'autofocus'].map(name => `[${name}]`).join();

/** A page that has not finished loading by then never will. */
const LOAD_LIMIT_MS = 30_000;

let overdueSince = Infinity;
let lastDownloadAt = 0;
/** @type {EventTarget | undefined} */ (Reflect.get(window, 'navigation'))?.addEventListener('navigate', event => {
  if (Reflect.get(event, 'downloadRequest') !== null) lastDownloadAt = Date.now();
});

/**
 * Resolves when `subscribe` calls back, or after `limitMs`.
 * @param {number} limitMs
 * @param {(wake: () => void, signal: AbortSignal) => void} subscribe
 * @returns {Promise<void>}
 */
function wakeOn(limitMs, subscribe) {
  if (!runsCallbacks()) {
    // Promises still settle there, so a task that is aborted before it is due serves as a timer.
    const signal = AbortSignal.timeout(Math.max(0, Math.min(limitMs, RECHECK_MS)));
    return Reflect.get(window, 'scheduler')
      .postTask(() => {}, { signal, delay: 60_000 })
      .catch(() => {});
  }
  return new Promise(resolve => {
    const over = new AbortController();
    const wake = () => {
      clearTimeout(limit);
      over.abort();
      resolve();
    };
    const limit = setTimeout(wake, limitMs);
    subscribe(wake, over.signal);
  });
}

/** Resolves after the next frame, and after the observers that the frame queued. */
export function nextFrame() {
  return wakeOn(FRAME_LIMIT_MS, wake => requestAnimationFrame(() => setTimeout(() => setTimeout(wake))));
}

/** Whether a frame could start anything in this document, or in one that it holds. */
function hasUseForFrame() {
  if (window !== top || askHook(Infinity).needsFrames || window.length > 0) return true;
  return knownTrees().some(tree => selectAll(tree, ACTS_IN_FRAME).length > 0);
}

/** Resolves after the tasks that are queued now, and those that they queue. */
const nextTasks = () => wakeOn(FRAME_LIMIT_MS, wake => setTimeout(() => setTimeout(wake)));

/**
 * Paces retries: resolves a frame after the page changes, or after `limitMs` for changes that no observer sees.
 * @param {{limitMs: number}} request
 */
export async function nextChange({ limitMs }) {
  await wakeOn(limitMs, (wake, signal) => {
    const observer = new MutationObserver(wake);
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    signal.addEventListener('abort', () => observer.disconnect());
  });
  await nextFrame();
}

/**
 * Lets the page run what it has put off for a moment since `since`, as masks do to move the caret.
 * @param {number} since
 * @param {number} momentMs The longest delay that counts.
 */
export async function letReact(since, momentMs) {
  const deadline = performance.now() + REACTION_LIMIT_MS;
  while (askHook(since).soonestMs <= momentMs && performance.now() < deadline) await wakeOn(RECHECK_MS, onWorkFinished);
}

/**
 * @param {{limitMs: number}} request
 * @returns {Promise<boolean>} Whether the whole of the HTML has been read.
 */
export async function whenParsed({ limitMs }) {
  const deadline = performance.now() + limitMs;
  while (document.readyState === 'loading' && performance.now() < deadline) {
    await wakeOn(deadline - performance.now(), (wake, signal) =>
      document.addEventListener('readystatechange', wake, { signal }),
    );
  }
  return document.readyState !== 'loading';
}

/**
 * Whether a short animation is running that began between these times.
 * @param {number} since
 * @param {number} until
 */
function isAnimating(since, until) {
  return document.getAnimations().some(animation => {
    if (animation.playState !== 'running' || !(animation.effect instanceof KeyframeEffect)) return false;
    const { endTime } = animation.effect.getComputedTiming();
    const began = Date.now() - performance.now() + Number(animation.startTime ?? document.timeline.currentTime);
    if (began < since - RECHECK_MS || began > until || Number(endTime) > SHORT_ANIMATION_MS) return false;
    return animation.effect.getKeyframes().some(frame => Object.keys(frame).some(name => !COSMETIC.test(name)));
  });
}

/** @param {number} since */
function isLoading(since) {
  if (performance.timeOrigin + RECHECK_MS < since) return false;
  if (document.readyState !== 'complete' || awaitsItsApp()) return true;
  // An immediate refresh is a redirect that has not started yet.
  const refresh = document.querySelector('meta[http-equiv="refresh" i]')?.getAttribute('content') ?? '';
  return parseFloat(refresh) < 1 && performance.now() < SHORT_ANIMATION_MS + loadEnd();
}

function loadEnd() {
  return performance.getEntriesByType('navigation')[0]?.duration ?? 0;
}

/**
 * @param {{since: number, limitMs: number, paint: boolean}} request With `paint`, a frame passes even if nothing
 *   is owed, unless the page has no use for one: input can have effects that only a frame delivers.
 * @returns {Promise<{quiet: boolean, waited: boolean, download: boolean}>}
 */
export async function settle({ since, limitMs, paint }) {
  const deadline = performance.now() + limitMs;
  // An animation that begins after the action's own work and the frame that shows it belongs to something else.
  let workEnded = Infinity;
  const isBusy = () => {
    const { owed, delays } = askHook(since);
    // With a new message on the page, a long timer is there to take that away.
    const isWorking = owed > 0 || (delays > 0 && !showsMessageSince(since)) || isLoading(since);
    workEnded = isWorking ? Infinity : Math.min(workEnded, Date.now() + ANIMATION_LAG_MS);
    return isWorking || isAnimating(since, workEnded);
  };
  let waited = false;
  const outcome = (/** @type {boolean} */ quiet) => ({ quiet, waited, download: lastDownloadAt >= since });
  for (;;) {
    while (isBusy()) {
      if (performance.now() >= deadline) return outcome(false);
      waited = true;
      await wakeOn(Math.min(RECHECK_MS, deadline - performance.now()), (wake, signal) => {
        onWorkFinished(wake, signal);
        for (const type of ['load', 'animationend', 'transitionend']) addEventListener(type, wake, { signal });
      });
    }
    if (!paint && !waited) return outcome(true);
    const { slices } = askHook(since);
    await (waited || slices > 0 || hasUseForFrame() ? nextFrame() : nextTasks());
    if (!isBusy() && askHook(since).slices <= slices) return outcome(true);
    if (performance.now() >= deadline) return outcome(false);
  }
}

/**
 * Remembers the work that a wait has given up on.
 * @param {{since: number}} request
 */
export function noteOverdue({ since }) {
  overdueSince = Math.min(overdueSince, since);
  tellHook('overdue', String(since));
}

/** Names what is left of that work. */
export function pending() {
  const isStillLoading = performance.now() < LOAD_LIMIT_MS && isLoading(overdueSince);
  return [...(isStillLoading ? ['the loading of the page'] : []), ...overdueWork()];
}

/**
 * Resolves when no work that began since then is owed, or at the limit.
 * @param {number} since
 * @param {number} limitMs
 */
export async function finishWork(since, limitMs) {
  const deadline = performance.now() + limitMs;
  while (askHook(since).owed > 0 && performance.now() < deadline) await wakeOn(RECHECK_MS, onWorkFinished);
}
