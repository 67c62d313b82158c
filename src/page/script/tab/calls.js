// Calls that wait on a document, and that relate it to its frames.
import { pageTitle } from '../dom/tree.js';
import { liftPoint, placeFrame, shownFrames } from './frames.js';
import { rest, wake } from './rest.js';
import { nextChange, nextFrame, settle, whenParsed } from './settle.js';
import { fillStorage } from './storage.js';

/** @import { Call } from '../call.js' */
/** @import { Point } from '../dom/point.js' */

export const tabCalls = {
  /** @type {Call<{}, string>} */
  title: pageTitle,
  /** @type {Call<{}, void>} */
  nextFrame,
  /** @type {Call<{limitMs: number}, void>} */
  nextChange,
  /** @type {Call<{limitMs: number}, boolean>} */
  whenParsed,
  /** @type {Call<{since: number, limitMs: number, paint: boolean}, {quiet: boolean, waited: boolean, download: boolean}>} */
  settle,
  /** @type {Call<{}, void>} */
  rest,
  /** @type {Call<{limitMs: number}, void>} */
  wake,
  /** @type {Call<{frameIds: string[]}, string[]>} */
  shownFrames,
  /** @type {Call<{frameId: string} & Point, Point | undefined>} */
  liftPoint,
  /** @type {Call<{frameId: string}, number[] | undefined>} */
  placeFrame,
  /** @type {Call<{origin: string, local: [string, string][], session: [string, string][]}, void>} */
  fillStorage,
};
