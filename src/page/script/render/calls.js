// Calls that read a document. They change nothing in it.

import { inScope } from '../boot/call.js';
import { pageTitle } from '../dom/tree.js';
import { modelOf } from '../model/page.js';
import { readPage } from './data.js';
import { readRegions } from './regions.js';
import { rehearse } from './rehearse.js';
import { searchLines } from './search.js';
import { snapshot } from './snapshot.js';

/** @import { Call, ScopedCall } from '../boot/call.js' */

export const renderCalls = {
  /** @type {ScopedCall<{interactiveOnly: boolean, maxChars: number, placement: number[][] | null}, ReturnType<typeof snapshot> & {title: string}>} */
  snapshot: inScope((request, scope) => ({ ...snapshot({ ...request, scope }), title: pageTitle() })),
  /** @type {ScopedCall<{includeContent: boolean}, ReturnType<typeof readPage>>} */
  readPage: inScope((request, scope) => readPage({ ...request, scope })),
  /** @type {ScopedCall<{maxChars: number}, ReturnType<typeof readRegions>>} */
  readRegions: inScope((request, scope) => readRegions({ ...request, scope })),
  /** @type {ScopedCall<{}, ReturnType<typeof searchLines>['lines']>} */
  readLines: inScope((_, scope) => searchLines(modelOf(scope)).lines),
  /** @type {Call<{}, void>} */
  rehearse,
};
