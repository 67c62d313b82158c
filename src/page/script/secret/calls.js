// Calls that put a secret into a field, and keep it out of sight there.

import { onElement } from '../boot/call.js';
import { maskSecretFields } from '../boot/masks.js';
import { learnSecrets } from '../boot/secrets.js';
import { barSecrets } from './bars.js';
import { checkRoom, insertSecret } from './insertion.js';

/** @import { Handlers } from '../boot/call.js' */

/** @satisfies {Partial<Handlers>} */
export const secretCalls = {
  origin: () => origin,
  learnSecrets,
  maskSecrets: () => (maskSecretFields(), barSecrets()),
  checkRoom: onElement(checkRoom),
  insertSecret: onElement(insertSecret),
};
