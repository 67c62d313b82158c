// The entry of the script that runs in each document's isolated world. Elements travel as the document's own ids.
import { ELEMENT_GONE } from './call.js';
import { captureCalls } from './capture/calls.js';
import { adoptFrame, adoptRoots, hasSuspects, syncHook, takeSuspects } from './dom/bridge.js';
import { issuedCount, liveElement } from './dom/ids.js';
import { inputCalls } from './input/calls.js';
import { locateCalls } from './locate/calls.js';
import { pointerCalls } from './pointer/calls.js';
import { readCalls } from './read/calls.js';
import { resumeCalls } from './resume/calls.js';
import { watchEdits } from './resume/edits.js';
import { secretCalls } from './secret/calls.js';
import { guardSecretFields, maskSecretFields } from './secret/masks.js';
import { sweepCalls } from './sweep/calls.js';
import { tabCalls } from './tab/calls.js';
import { listenForFocus } from './tab/held-focus.js';
import { prepareForRests } from './tab/rest.js';
import { watchCalls } from './watch/calls.js';
import { lookAtChanges, payAttention } from './watch/changes.js';
import { startWatching } from './watch/start.js';

const calls = {
  ...tabCalls,
  ...locateCalls,
  ...readCalls,
  ...inputCalls,
  ...pointerCalls,
  ...captureCalls,
  ...watchCalls,
  ...sweepCalls,
  ...resumeCalls,
  ...secretCalls,
};

prepareForRests();
listenForFocus();
guardSecretFields();
startWatching();
watchEdits();

Object.assign(globalThis, {
  tabyard: {
    /**
     * @param {keyof typeof calls} name
     * @param {never} request
     * @returns {Promise<string>} JSON, which crosses the protocol much faster than objects do.
     */
    async call(name, request) {
      syncHook();
      payAttention();
      maskSecretFields();
      const reply = await calls[name](request);
      if (name === 'settle' || name in readCalls) lookAtChanges();
      const answer = reply === ELEMENT_GONE ? 'elementGone' : { given: reply ?? null };
      return JSON.stringify({ answer, issued: issuedCount(), suspects: hasSuspects() });
    },
    // These take or give the protocol's own handles on nodes.
    adoptFrame,
    adoptRoots,
    takeSuspects,
    liveElement,
    takesFolder: (/** @type {HTMLInputElement} */ input) => input.webkitdirectory,
  },
});
