// Calls that put a secret into a field, and keep it out of sight there.
import { onElement } from '../call.js';
import { learnSecrets } from '../dom/secrets.js';
import { barSecretText } from './bars.js';
import { checkRoom, insertSecret } from './insertion.js';
import { maskSecretFields } from './masks.js';

/** @import { Call, ElementCall } from '../call.js' */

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
