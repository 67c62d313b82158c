// Sliders, and spin buttons that take no text: what they hold, and where the pointer moves them.

import { letReact, nextFrame } from '../boot/settle.js';
import { centreOf, rectOf } from '../dom/geometry.js';
import { normalize } from '../dom/strings.js';
import { attribute, selfAndAncestors } from '../dom/tree.js';
import { roleOf } from '../model/roles.js';
import { FIELD_REACTION_MS, announceChange } from './field.js';

/** @import { Point } from '../dom/geometry.js' */

/** @typedef {{now: number | null, min: number | null, max: number | null, text: string}} Scale */

const FRAMES_FOR_A_STEP = 3;

/** @type {(element: Element) => element is HTMLInputElement} */
const isNativeSlider = element => element instanceof HTMLInputElement && element.type === 'range';

/**
 * @param {Element} slider
 * @returns {Scale}
 */
function scaleOf(slider) {
  /** @type {(text: string | null | undefined, fallback: number | null) => number | null} */
  const number = (text, fallback) => (Number.isFinite(parseFloat(text ?? '')) ? parseFloat(text ?? '') : fallback);
  const text = normalize(attribute(slider, 'aria-valuetext') ?? '');
  const [min, max] = roleOf(slider) === 'slider' ? [0, 100] : [null, null];
  if (isNativeSlider(slider))
    return { now: slider.valueAsNumber, min: number(slider.min, min), max: number(slider.max, max), text };
  const stated = (/** @type {string} */ name) => attribute(slider, `aria-value${name}`);
  return {
    now: number(stated('now'), number(text, null)),
    min: number(stated('min'), min),
    max: number(stated('max'), max),
    text,
  };
}

/**
 * @param {Element} slider
 * @param {{movedFrom: number | null, since: number}} request With `movedFrom`, it is given a moment to leave that value.
 */
export async function readScale(slider, { movedFrom, since }) {
  await letReact(since, FIELD_REACTION_MS);
  for (let frame = 0; frame < FRAMES_FOR_A_STEP && movedFrom !== null && scaleOf(slider).now === movedFrom; frame++)
    await nextFrame();
  return scaleOf(slider);
}

/**
 * Puts a native slider one key press away from a value, since the keys alone could take thousands of presses.
 * @param {Element} slider
 * @param {{value: number}} request
 * @returns {{state: 'scripted'} | {state: 'offScale', nearest: number} | {state: 'ready', key: string}}
 */
export function approachValue(slider, { value }) {
  if (!isNativeSlider(slider)) return { state: 'scripted' };
  const trial = /** @type {HTMLInputElement} */ (slider.cloneNode());
  trial.valueAsNumber = value;
  if (trial.valueAsNumber !== value) return { state: 'offScale', nearest: trial.valueAsNumber };
  slider.focus({ preventScroll: true });
  // Without steps, no arrow is sure to land on the value. Any key's release still makes a page take it.
  let key = 'Shift';
  if (trial.step !== 'any') {
    trial.stepDown();
    key = trial.valueAsNumber < value ? 'ArrowUp' : 'ArrowDown';
    if (key === 'ArrowDown') trial.stepUp();
  }
  slider.value = trial.value;
  // A page that handles the keys itself steps from the value that it was told.
  announceChange(slider);
  return { state: 'ready', key };
}

/**
 * The ends of the line along which a slider's thumb moves: its least value first.
 * @param {Element} slider
 * @returns {[Point, Point] | undefined}
 */
export function trackOf(slider) {
  const isVertical = attribute(slider, 'aria-orientation') === 'vertical';
  const isTrack = (/** @type {DOMRect} */ box) =>
    isVertical ? box.height > 2.5 * box.width && box.height > 50 : box.width > 2.5 * box.height && box.width > 50;
  const track = selfAndAncestors(slider).take(5).map(rectOf).find(isTrack);
  if (!track || roleOf(slider) !== 'slider') return undefined;
  const { x, y } = centreOf(rectOf(slider));
  if (isVertical)
    return [
      { x, y: track.bottom },
      { x, y: track.top },
    ];
  const [left, right] = [
    { x: track.left, y },
    { x: track.right, y },
  ];
  return getComputedStyle(slider).direction === 'rtl' ? [right, left] : [left, right];
}
