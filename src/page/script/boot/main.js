// The entry of what runs in each document's isolated world before the page does. The rest is loaded at the document's
// first call that needs it, and adds its calls to these.

import { wordSet } from '../dom/strings.js';
import { pageTitle } from '../dom/tree.js';
import { adoptFrame, adoptRoots, hasSuspects, reportCauses, syncHook, takeSuspects } from './bridge.js';
import { ELEMENT_GONE } from './call.js';
import { lookAtChanges, payAttention, watchChanges } from './changes.js';
import { watchCopying } from './copy.js';
import { watchEdits } from './edits.js';
import { offerFiles, watchFiles } from './files.js';
import { listenForFocus } from './held-focus.js';
import { issuedCount, liveElement } from './ids.js';
import { holdFirstPlace } from './listeners.js';
import { guardSecretFields, maskSecretFields } from './masks.js';
import { watchNotices } from './notices.js';
import { watchPrinting } from './print.js';
import { comeBack, leave } from './leave.js';
import { animationTimeLeft, prepareForRests, rest, wake } from './rest.js';
import { nextChange, nextFrame, noteOverdue, pending, settle, whenParsed } from './settle.js';
import { reportPasswords } from './typed-passwords.js';

/** @import { Handlers } from './call.js' */

/** @satisfies {Partial<Handlers>} */
const bootCalls = {
  title: pageTitle,
  nextFrame,
  nextChange,
  whenParsed,
  settle,
  noteOverdue,
  pending,
  rest,
  wake,
  animationTimeLeft,
  leave,
  comeBack,
};
/** @type {Record<string, (request: never) => unknown>} */
const calls = { ...bootCalls };
/** The calls after which a reply shows the page. No message may fall between that and the reply's events. */
const SHOWING_CALLS = wordSet('settle snapshot readPage readRegions readLines');

/** @param {Omit<Handlers, keyof typeof bootCalls>} more */
export function addCalls(more) {
  Object.assign(calls, more);
}

holdFirstPlace();
reportCauses();
prepareForRests();
listenForFocus();
guardSecretFields();
watchChanges();
watchNotices();
watchCopying();
watchFiles();
watchPrinting();
reportPasswords();
watchEdits();

Object.assign(globalThis, {
  tabyard: {
    /**
     * Elements travel as the document's own ids.
     * @param {string} name
     * @param {never} request
     * @returns {Promise<string>} JSON, which crosses the protocol much faster than objects do.
     */
    async call(name, request) {
      syncHook();
      payAttention();
      maskSecretFields();
      const reply = await calls[name](request);
      if (SHOWING_CALLS.has(name)) lookAtChanges();
      const answer = reply === ELEMENT_GONE ? 'elementGone' : { given: reply ?? null };
      return JSON.stringify({ answer, issued: issuedCount(), suspects: hasSuspects() });
    },
    // These take or give the protocol's own handles on nodes.
    adoptFrame,
    adoptRoots,
    takeSuspects,
    liveElement,
    offerFiles,
  },
});
