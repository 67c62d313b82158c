import { sampleLatency } from '../support/timing.js';
import { openGrid } from './application.js';
import { latencyRow } from './verdicts.js';

const PAUSE_MS = 250;

/** @typedef {import("../types.js").Summary} Summary */

/**
 * Each session loads a site's scripts anew. This shows the most that a cache shared by a tenant's sessions could save.
 * @type {import("../types.js").Measure<{cold: Summary, cached: Summary}, import("../drivers/tabyard.js").Tabyard>}
 */
export const distance = {
  name: 'distance',
  drivers: ['tabyard'],
  async run(tabyard, { site, effort }) {
    /** @param {typeof site.distant} from */
    const timeOpens = from =>
      sampleLatency({
        count: effort.distantOpens,
        pauseMs: PAUSE_MS,
        action: () => openGrid(tabyard, from),
        verify: it => it.close(),
      });
    return { cold: await timeOpens(site.distant), cached: await timeOpens(site.distantWithCache) };
  },
  rows: ({ tabyard: { cold, cached } }) => [
    latencyRow('AG Grid, 50 ms away: open and read', { tabyard: cold }),
    latencyRow('↳ with its script at hand', { tabyard: cached }),
    { label: '↳ what a cache could save', unit: '%', figures: { tabyard: 100 * (1 - cached.median / cold.median) } },
  ],
};
