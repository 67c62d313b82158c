// Calls that relate a document to its frames, and fill its storage.

import { liftPoint, placeFrame, shownFrames } from './frames.js';
import { rehearse } from './rehearse.js';
import { fillStorage, originWithFiles } from './storage.js';

/** @import { Handlers } from '../boot/call.js' */

/** @satisfies {Partial<Handlers>} */
export const tabCalls = { shownFrames, liftPoint, placeFrame, fillStorage, originWithFiles, rehearse };
