// Calls that bring the session's clipboard to a document, and that fetch a file from it.
import { answerReads } from './copy.js';
import { saveEmbedded } from './files.js';
import { expectPaste, finishPaste, focusedFrame } from './paste.js';

/** @import { Call } from '../call.js' */
/** @import { Contents } from './copy.js' */

export const watchCalls = {
  /** @type {Call<{contents: Contents}, void>} */
  answerReads,
  /** @type {Call<{}, string | undefined>} */
  focusedFrame,
  /** @type {Call<{contents: Contents}, void>} */
  expectPaste,
  /** @type {Call<{}, void>} */
  finishPaste,
  /** @type {Call<{url: string}, void>} */
  saveEmbedded,
};
