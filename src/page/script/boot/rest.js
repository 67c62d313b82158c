// The service hides a page that nobody uses, so that the browser stops drawing it. This keeps the events of that from
// the page, and lets the page catch up when it is shown again.

import { documentProperty } from '../dom/tree.js';
import { onHook, tellHook } from './bridge.js';
import { knownTrees } from './changes.js';
import { holdFocus, releaseFocus } from './held-focus.js';
import { onWindow } from './listeners.js';
import { settle } from './settle.js';

let isResting = false;
/** @type {Map<Animation, number>} When each is to end. A hidden page's timeline may stand still, so the clock is asked. */
let awaited = new Map();
let hasAnimated = false;

function beginRest() {
  isResting = true;
  addEventListener('pagehide', leaveAtRest, true);
}

export function endRest() {
  isResting = false;
  removeEventListener('pagehide', leaveAtRest, true);
  tellHook('rest', 'awake');
}

/** Pages save their work when they are hidden at their end, and the browser does not say that twice. */
function leaveAtRest() {
  endRest();
  if (documentProperty('hidden')) document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
}

/** @param {Event} event */
function hideVisibilityChange(event) {
  if (!isResting || !event.isTrusted) return;
  event.stopImmediatePropagation();
  if (!documentProperty('hidden')) endRest();
}

export function prepareForRests() {
  onWindow('visibilitychange', hideVisibilityChange);
  onHook('animated', () => (hasAnimated = true));
  // A document that a resting page goes on to.
  if (documentProperty('hidden')) beginRest();
}

/** Called before the page is hidden. */
export function rest() {
  beginRest();
  tellHook('rest', Document.prototype.hasFocus.call(document) ? 'focused' : 'unfocused');
  holdFocus();
  awaited.clear();
  animationTimeLeft();
}

/**
 * Called after the page is shown. Resolves when what was waiting for a frame has run.
 * @param {{limitMs: number}} request
 */
export async function wake({ limitMs }) {
  const since = Date.now();
  tellHook('waking', '');
  await settle({ since, limitMs, paint: window === top });
  if (!documentProperty('hidden')) endRest();
  releaseFocus();
}

/** How many milliseconds it is until the first of its animations needs a frame, to begin or to end. */
export function animationTimeLeft() {
  const animations = knownTrees().flatMap(tree =>
    tree instanceof ShadowRoot ? tree.getAnimations() : Document.prototype.getAnimations.call(document),
  );
  const ending = animations.filter(
    ({ playState, timeline, effect }) =>
      playState === 'running' &&
      timeline instanceof DocumentTimeline &&
      effect?.getComputedTiming().endTime !== Infinity,
  );
  const now = performance.now();
  /** @type {(animation: Animation) => number} */
  const endOf = ({ pending, currentTime, playbackRate, effect }) => {
    const goal = playbackRate > 0 ? Number(effect?.getComputedTiming().endTime) : 0;
    return pending ? now : now + (goal - Number(currentTime)) / playbackRate;
  };
  const ends = ending.map(it => /** @type {const} */ ([it, awaited.get(it) ?? endOf(it)]));
  // One that has run out since the last look is no longer listed, and has not been told of its end.
  const listed = new Set(ending);
  const hasEnded = hasAnimated || awaited.keys().some(animation => !listed.has(animation));
  [awaited, hasAnimated] = [new Map(ends.filter(([, end]) => end > now)), false];
  const first = ends.reduce((least, [, end]) => (end < least ? end : least), hasEnded ? now : Infinity);
  return first === Infinity ? undefined : Math.max(0, Math.ceil(first - now));
}
