// Calls that put a secret into a field, and keep it out of sight there.

import { onElement } from '../boot/call.js';
import { maskSecretFields } from '../boot/masks.js';
import { learnSecrets } from '../boot/secrets.js';
import { barSecretText } from './bars.js';
import { checkRoom, insertSecret } from './insertion.js';

/** @import { Call, ElementCall } from '../boot/call.js' */

export const secretCalls = {
  /** @type {Call<{}, string>} */
  origin: () => origin,
  /** @type {Call<Parameters<typeof learnSecrets>[0], void>} */
  learnSecrets,
  /** @type {Call<{}, void>} */
  maskSecrets: () => (maskSecretFields(), barSecretText()),
  /** @type {ElementCall<{text: string}, string | undefined>} */
  checkRoom: onElement(checkRoom),
  /** @type {ElementCall<{text: string}, Awaited<ReturnType<typeof insertSecret>>>} */
  insertSecret: onElement(insertSecret),
};
