// Calls that carry a document's unsent input and scroll positions over a parking.

import { putBack } from './put-back.js';
import { saveDocument } from './save.js';

/** @import { Call } from '../boot/call.js' */

export const resumeCalls = {
  /** @type {Call<{}, string>} */
  documentUrl: () => location.href,
  /** @type {Call<{maxChars: number}, ReturnType<typeof saveDocument>>} */
  saveDocument,
  /** @type {Call<Parameters<typeof putBack>[0], Awaited<ReturnType<typeof putBack>>>} */
  putBack,
};
