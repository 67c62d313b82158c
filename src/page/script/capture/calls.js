// Calls that measure a document for a picture, and draw on the picture.

import { onElement } from '../boot/call.js';
import { labelBoxes, paint } from './annotate.js';
import { loadPictures } from './lazy.js';
import { shiftPage, startsAtRight, unclippedBox, viewportBox } from './picture.js';
import { countCutPanes, rollBack, unroll } from './unroll.js';

/** @import { Handlers } from '../boot/call.js' */

/** @satisfies {Partial<Handlers>} */
export const captureCalls = {
  unclippedBox: onElement(element => unclippedBox(element)),
  viewportBox,
  startsAtRight,
  shiftPage,
  labelBoxes,
  paint,
  unroll,
  loadPictures,
  countCutPanes,
  rollBack,
};
