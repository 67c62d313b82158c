// Follows the page's requests for animation frames. A resting page gets no frames from the browser, so a timer stands in
// for the first few of each run of them: code that only puts something off by a frame goes on, and an animation waits.

import { after, apply, listen, now, withOwnMethods, wrap } from './builtins.js';
import { sharedNode } from './channel.js';
import {
  FRAME_MS,
  FRAME_PATIENCE_MS,
  begin,
  chainFrom,
  currentCause,
  enter,
  finish,
  noteNeedForFrames,
  noteTick,
} from './work.js';

/** @import { Cause } from './work.js' */

/**
 * @typedef {object} FrameRequest
 * @property {FrameRequestCallback} callback
 * @property {unknown} owner The window that was asked.
 * @property {Cause} cause
 */

const STAND_IN_GAP_MS = 100;
const MAX_STAND_INS = 4;
/** A frame that is asked for this soon after another is the next of its run. */
const RUN_GAP_MS = 100;

const { cancelAnimationFrame: cancelFrame, setTimeout: startTimer, reportError: reportThrown } = window;
const pageTime = performance.now.bind(performance);

/** @type {Map<number, FrameRequest>} */
const frameRequests = withOwnMethods(new Map());
let standsIn = false;
let isStandInDue = false;

/** @type {(handle: number, request: FrameRequest, time: number, isDrawn: boolean) => void} */
const runFrameCallback = (handle, { callback, cause }, time, isDrawn) => {
  frameRequests.delete(handle);
  noteTick();
  enter({ ...cause, frames: cause.frames + 1, frameAt: now(), isUndrawn: !isDrawn });
  finish(`frame${handle}`);
  apply(callback, undefined, [time]);
};

const standInForFrame = () => {
  isStandInDue = false;
  let lastHandle = 0;
  frameRequests.forEach((_, handle) => (lastHandle = handle));
  const time = pageTime();
  frameRequests.forEach((request, handle) => {
    if (!standsIn || handle > lastHandle || request.cause.frames >= MAX_STAND_INS) return;
    apply(cancelFrame, request.owner, [handle]);
    try {
      runFrameCallback(handle, request, time, false);
    } catch (thrown) {
      apply(reportThrown, window, [thrown]);
    }
  });
};

const planStandIn = () => {
  if (!standsIn || isStandInDue) return;
  isStandInDue = true;
  apply(startTimer, window, [standInForFrame, STAND_IN_GAP_MS]);
};

/** Makes what began to wait during the rest part of the waking, so that it is waited for. Older loops are not. */
const catchUp = () => {
  standsIn = false;
  frameRequests.forEach((request, handle) => {
    if (request.cause.frames >= MAX_STAND_INS && !request.cause.isUndrawn) return;
    request.cause = chainFrom(now());
    begin(`frame${handle}`, request.cause, 'timer', FRAME_PATIENCE_MS, FRAME_MS);
  });
};

/** @param {boolean} isResting */
export function standInForFrames(isResting) {
  standsIn = isResting;
  if (frameRequests.size > 0) planStandIn();
}

export function trackFrames() {
  wrap(window, 'requestAnimationFrame', (original, owner, args) => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(original, owner, args);
    const parent = currentCause();
    const frames = now() - parent.frameAt < RUN_GAP_MS ? parent.frames : 0;
    const request = {
      callback,
      owner,
      cause: { ...parent, timers: parent.timers + 1, spent: parent.spent + FRAME_MS, frames },
    };
    /** @type {number} */
    const handle = apply(original, owner, [
      (/** @type {number} */ time) => runFrameCallback(handle, request, time, true),
    ]);
    frameRequests.set(handle, request);
    begin(`frame${handle}`, request.cause, 'timer', FRAME_PATIENCE_MS, FRAME_MS);
    noteNeedForFrames();
    if (frames < MAX_STAND_INS) planStandIn();
    return handle;
  });
  wrap(
    window,
    'cancelAnimationFrame',
    after((_window, args) => {
      frameRequests.delete(+args[0]);
      finish(`frame${args[0]}`);
    }),
  );
  listen(sharedNode, 'waking', catchUp);
}
