import { clearNotice } from './actions.js';
import { hasCode, isAbort, messageOf } from './api.js';

/** @import { Frame, RawInput, RunTool } from './types.js' */

/** Between moves and wheel turns, of which a mouse gives many more than the rate limit allows. */
const PACE_MS = 70;
const OVER_RATE_PAUSE_MS = 300;
const OVER_RATE_TRIES = 5;

/** @param {number} ms */
const pause = ms => new Promise(resolve => setTimeout(resolve, ms));

/** @param {RawInput} input */
const isKeys = ({ kind }) => kind === 'key' || kind === 'text';

/**
 * Sends raw input in order, one call at a time. What piles up meanwhile goes as one, where that means the same.
 * After a failure it sends no keys until the next click, since the rest of a password could land in the wrong field.
 * @param {RunTool} runTool
 * @param {object} view
 * @param {() => Frame | undefined} view.shownFrame
 * @param {() => boolean} view.hasControl
 * @param {(cause: string) => void} view.showHalt The cause is empty once keys are sent again.
 */
export function inputQueue(runTool, { shownFrame, hasControl, showHalt }) {
  /** @type {RawInput[]} */
  const waiting = [];
  /** @type {Promise<void> | undefined} */
  let sending;
  let isHalted = false;

  /** @param {string} cause */
  function setHalt(cause) {
    isHalted = cause !== '';
    showHalt(cause);
  }

  /** @param {RawInput} input */
  async function send(input) {
    // A click takes control. Keys do not, since someone else has been at the page.
    if (isKeys(input) && !hasControl()) throw new Error('You no longer have control.');
    for (let tries = 1; ; tries++) {
      try {
        return await runTool('input', { ...input, settle_ms: 0 });
      } catch (error) {
        if (input.kind === 'move') return;
        if (!hasCode(error, 'quota_exceeded') || tries === OVER_RATE_TRIES) throw error;
        await pause(OVER_RATE_PAUSE_MS);
      }
    }
  }

  async function drain() {
    try {
      for (let input; (input = waiting.shift());) {
        const isFrequent = input.kind === 'move' || input.kind === 'wheel';
        await Promise.all([send(input), isFrequent && pause(PACE_MS)]);
      }
    } catch (error) {
      waiting.length = 0;
      if (!isAbort(error)) setHalt(messageOf(error));
    }
    sending = undefined;
  }

  /** @param {RawInput} given */
  function add(given) {
    if (given.kind === 'click') resume();
    if (isKeys(given) && isHalted) return;
    // It is for the page that the person saw as they made it, whatever is shown by the time that it is sent.
    const input = { ...given, tab_id: shownFrame()?.tab_id, document_id: shownFrame()?.document_id };
    if (waiting.at(-1)?.kind === 'move') waiting.pop();
    const last = waiting.at(-1);
    const isMore = last?.kind === input.kind && last.tab_id === input.tab_id && last.document_id === input.document_id;
    if (isMore && input.kind === 'text') {
      last.text = `${last.text}${input.text}`;
    } else if (isMore && input.kind === 'wheel') {
      last.delta_x = (last.delta_x ?? 0) + (input.delta_x ?? 0);
      last.delta_y = (last.delta_y ?? 0) + (input.delta_y ?? 0);
    } else {
      waiting.push(input);
    }
    sending ??= drain();
  }

  function resume() {
    clearNotice();
    setHalt('');
  }

  /** Returns once all but hovering has been sent. */
  async function finish() {
    if (waiting.at(-1)?.kind === 'move') waiting.pop();
    await sending;
  }

  return { add, finish, resume };
}
