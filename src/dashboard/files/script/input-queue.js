import { showNotice } from './actions.js';

/** @import { RunTool } from './types.js' */

/** @typedef {{kind: string, text?: string, delta_x?: number, delta_y?: number} & Record<string, unknown>} RawInput */

/**
 * Sends raw input in order, one call at a time. Text and wheel turns that pile up meanwhile go as one.
 * @param {RunTool} runTool
 * @returns {(input: RawInput) => void}
 */
export function inputQueue(runTool) {
  /** @type {RawInput[]} */
  const waiting = [];
  let isSending = false;

  async function drain() {
    isSending = true;
    try {
      for (let input; (input = waiting.shift()); ) await runTool('input', { ...input, settle_ms: 0 });
    } catch (error) {
      // The rest was meant for a page in another state: a password could land in the wrong field.
      waiting.length = 0;
      showNotice(error);
    }
    isSending = false;
  }

  return (input) => {
    const last = waiting.at(-1);
    if (last?.kind === 'text' && input.kind === 'text') {
      last.text = `${last.text}${input.text}`;
    } else if (last?.kind === 'wheel' && input.kind === 'wheel') {
      last.delta_x = (last.delta_x ?? 0) + (input.delta_x ?? 0);
      last.delta_y = (last.delta_y ?? 0) + (input.delta_y ?? 0);
    } else {
      waiting.push(input);
    }
    if (!isSending) drain();
  };
}
