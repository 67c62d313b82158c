// Calls for input that has no element of its own: the mouse at a point, and keys to whatever has the focus.

import { onElement } from '../../boot/call.js';
import { lookAtFocus } from './focus.js';
import { frameAt, touchedAt } from './hit.js';
import { aimAtOffset, revealInFrame } from './offset.js';
import { lookAtPicker } from './picker.js';
import { awaitWheel, watchWheel } from './wheel.js';

/** @import { Call, ElementCall } from '../../boot/call.js' */
/** @import { Point } from '../../dom/geometry.js' */
/** @import { OffsetAim } from './offset.js' */

export const pointerCalls = {
  /** @type {Call<Point, ReturnType<typeof frameAt>>} */
  frameAt,
  /** @type {Call<Point, ReturnType<typeof touchedAt>>} */
  touchedAt,
  /** @type {ElementCall<Parameters<typeof aimAtOffset>[1], OffsetAim>} */
  aimAtOffset: onElement(aimAtOffset),
  /** @type {Call<{frameId: string} & Point, Point | undefined>} */
  revealInFrame,
  /** @type {Call<Point, void>} */
  watchWheel,
  /** @type {Call<{}, boolean>} */
  awaitWheel,
  /** @type {Call<{since: number | null}, Awaited<ReturnType<typeof lookAtFocus>>>} */
  lookAtFocus,
  /** @type {Call<{}, ReturnType<typeof lookAtPicker>>} */
  lookAtPicker,
};
