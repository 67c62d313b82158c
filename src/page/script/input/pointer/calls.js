// Calls for input that has no element of its own: the mouse at a point, and keys to whatever has the focus.

import { onElement } from '../../boot/call.js';
import { lookAtCaret } from './caret.js';
import { lookAtFocus } from './focus.js';
import { frameAt, touchedAt } from './hit.js';
import { aimAtOffset, revealInFrame } from './offset.js';
import { lookAtPicker } from './picker.js';
import { awaitWheel, watchWheel } from './wheel.js';

/** @import { Handlers } from '../../boot/call.js' */

/** @satisfies {Partial<Handlers>} */
export const pointerCalls = {
  frameAt,
  touchedAt,
  aimAtOffset: onElement(aimAtOffset),
  revealInFrame,
  watchWheel,
  awaitWheel,
  lookAtFocus,
  lookAtCaret,
  lookAtPicker,
};
