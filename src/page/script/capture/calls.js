// Calls that measure a document for a picture, and draw on the picture.

import { onElement } from '../boot/call.js';
import { labelBoxes, paint } from './annotate.js';
import { loadPictures } from './lazy.js';
import { shiftPage, startsAtRight, unclippedBox, viewportBox } from './picture.js';
import { countCutPanes, rollBack, unroll } from './unroll.js';

/** @import { Call, ElementCall } from '../boot/call.js' */
/** @import { Point } from '../dom/geometry.js' */
/** @import { Rectangle } from './picture.js' */

export const captureCalls = {
  /** @type {ElementCall<{}, Rectangle>} */
  bounds: onElement(element => unclippedBox(element)),
  /** @type {Call<{}, Rectangle>} */
  viewportBox,
  /** @type {Call<{}, boolean>} */
  startsAtRight,
  /** @type {Call<Point, Point>} */
  shiftPage,
  /** @type {Call<{ids: number[], beyondViewport: boolean}, [number, Rectangle][]>} */
  labelBoxes,
  /** @type {Call<Parameters<typeof paint>[0], string>} */
  paint,
  /** @type {Call<Parameters<typeof unroll>[0], number>} */
  unroll,
  /** @type {Call<{limitMs: number, reach: number}, number>} */
  loadPictures,
  /** @type {Call<{}, number>} */
  countCutPanes,
  /** @type {Call<{}, void>} */
  rollBack,
};
