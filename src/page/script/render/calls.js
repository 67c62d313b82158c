// Calls that read a document. They change nothing in it.

import { inScope } from '../boot/call.js';
import { modelOf } from '../model/page.js';
import { readHtml, readPage } from './data.js';
import { readRegions } from './regions.js';
import { searchLines } from './search.js';
import { snapshot } from './snapshot.js';

/** @import { Handlers } from '../boot/call.js' */

/** @satisfies {Partial<Handlers>} */
export const renderCalls = {
  snapshot: inScope((request, scope) => snapshot({ ...request, scope })),
  readPage: inScope((request, scope) => readPage({ ...request, scope })),
  readHtml,
  readRegions: inScope((request, scope) => readRegions({ ...request, scope })),
  readLines: inScope((_, scope) => searchLines(modelOf(scope)).lines),
};
