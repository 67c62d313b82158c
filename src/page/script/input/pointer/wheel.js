// Tells what came of a turn of the wheel at a point.

import { nextFrame } from '../../boot/settle.js';
import { elementAt, extentOf } from '../../dom/geometry.js';
import { selfAndAncestors } from '../../dom/tree.js';

/** @import { Point } from '../../dom/geometry.js' */

/** The wheel is handled apart from the page, and its scrolling shows a few frames later. */
const FRAMES_TO_START = 4;
export const MAX_GLIDE_FRAMES = 60;

/** @type {{places: () => string, before: string, event?: Event, over: AbortController} | undefined} */
let wheelWatch;

/** @param {Point} point */
export function watchWheel(point) {
  wheelWatch?.over.abort();
  const panes = [...selfAndAncestors(elementAt(point) ?? document.documentElement)];
  const places = () =>
    `${scrollX} ${scrollY} ${panes.map(pane => `${extentOf(pane, 'scrollLeft')} ${extentOf(pane, 'scrollTop')}`)}`;
  const watch = /** @type {NonNullable<typeof wheelWatch>} */ (
    wheelWatch = { places, before: places(), over: new AbortController() }
  );
  addEventListener('wheel', event => (watch.event = event), {
    capture: true,
    passive: true,
    signal: watch.over.signal,
  });
}

/** @returns {Promise<boolean>} Once nothing moves any more: whether the page took the wheel for itself, or anything scrolled. */
export async function awaitWheel() {
  const watch = wheelWatch;
  if (!watch) return false;
  const wasTaken = () => watch.places() !== watch.before || watch.event?.defaultPrevented === true;
  for (let frame = 0; frame < FRAMES_TO_START && !wasTaken(); frame++) await nextFrame();
  for (let frame = 0, last = watch.before; frame < MAX_GLIDE_FRAMES && last !== watch.places(); frame++) {
    last = watch.places();
    await nextFrame();
  }
  watch.over.abort();
  wheelWatch = undefined;
  return wasTaken();
}
