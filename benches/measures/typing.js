import { sampleLatency } from '../support/timing.js';
import { expectText, openChecked } from './steps.js';
import { atMost, latencyRow } from './verdicts.js';

const PAUSE_MS = 50;
const TEXT = 'The quick brown fox jumps over the lazy dog, and then it trots home ok';

/** @typedef {import("../types.js").Summary} Summary */

/**
 * A page that listens for keys gets each as a real one. Any other is spared that.
 * @type {import("../types.js").Measure<{plain: Summary, heard: Summary}, import("../drivers/tabyard.js").Tabyard>}
 */
export const typing = {
  name: 'typing',
  drivers: ['tabyard'],
  async run(tabyard, { site, effort }) {
    const session = await openChecked(tabyard, site.url('form'));
    const timeTyping = () =>
      sampleLatency({
        count: effort.opens,
        pauseMs: PAUSE_MS,
        prepare: () => session.evaluate('document.forms[0].reset()'),
        action: () => session.type('Name', TEXT),
        verify: text => expectText(text, TEXT),
      });
    const plain = await timeTyping();
    await session.evaluate('addEventListener("keydown", () => {})');
    const heard = await timeTyping();
    await session.close();
    return { plain, heard };
  },
  rows: ({ tabyard: { plain, heard } }) => [
    {
      ...latencyRow(`Type ${TEXT.length} characters`, { tabyard: plain }),
      verdict: atMost(plain.median / heard.median, 0.2, 'key by key'),
    },
    latencyRow('↳ key by key', { tabyard: heard }),
  ],
};
