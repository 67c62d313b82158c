import { sampleLatency } from '../support/timing.js';
import { expectText } from './steps.js';
import { atMost, latencyRow } from './verdicts.js';

const PAUSE_MS = 50;
const WHOLE_FILE = { max_chars: 2_000_000, timeout_ms: 30_000 };

/** @typedef {import("../types.js").Summary} Summary */

/** @type {import("../types.js").Measure<{small: Summary, large: Summary}, import("../drivers/tabyard.js").Tabyard>} */
export const fileScale = {
  name: 'file-scale',
  drivers: ['tabyard'],
  async run(tabyard, { site, effort }) {
    const session = await tabyard.open(site.url('form'));
    /** @param {number} pages */
    const timeReads = async pages => {
      const stored = await tabyard.call('fetch', 'POST', '/v1/fetch', {
        url: site.url(`statement-${pages}`),
        ...WHOLE_FILE,
      });
      const body = { file_id: stored.file_path, ...WHOLE_FILE };
      return sampleLatency({
        count: effort.snapshots,
        pauseMs: PAUSE_MS,
        action: () => tabyard.call(`read_file ${pages}`, 'POST', `${session.route}/read_file`, body),
        verify: ({ content }) => expectText(content, `| Payment ${pages}-39 | 39.50 |  |`),
      });
    };
    const times = { small: await timeReads(30), large: await timeReads(300) };
    await session.close();
    return times;
  },
  rows: ({ tabyard: { small, large } }) => [
    latencyRow('Read a PDF of 30 pages', { tabyard: small }),
    {
      ...latencyRow('Read a PDF of 300 pages', { tabyard: large }),
      verdict: atMost(large.median / small.median, 12, '30 pages'),
    },
  ],
};
