// Calls that relate a document to its frames, and fill its storage.

import { liftPoint, placeFrame, shownFrames } from './frames.js';
import { fillStorage } from './storage.js';

/** @import { Call } from '../boot/call.js' */
/** @import { Point } from '../dom/geometry.js' */

export const tabCalls = {
  /** @type {Call<{frameIds: string[]}, string[]>} */
  shownFrames,
  /** @type {Call<{frameId: string} & Point, Point | undefined>} */
  liftPoint,
  /** @type {Call<{frameId: string}, number[] | undefined>} */
  placeFrame,
  /** @type {Call<{origin: string, local: [string, string][], session: [string, string][]}, void>} */
  fillStorage,
};
