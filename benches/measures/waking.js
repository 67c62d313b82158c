import { timeClicks } from './steps.js';
import { atMost, latencyRow } from './verdicts.js';

/** Longer than a session takes to rest. */
const PAUSE_MS = 500;
const ALLOWED_MS = 25;

/** @typedef {import("../types.js").Summary} Summary */

/**
 * A click that wakes its session, against one after the same pause in a session that never rests.
 * @type {import("../types.js").Measure<Record<string, {awake: Summary, resting: Summary}>, import("../drivers/tabyard.js").Tabyard>}
 */
export const waking = {
  name: 'waking',
  drivers: ['tabyard'],
  async run(tabyard, { site, effort }) {
    const restless = { open: (/** @type {string} */ url) => tabyard.open(url, { rest_after_ms: 0 }) };
    const compare = async (/** @type {string} */ page) => ({
      awake: await timeClicks(restless, site.url(page), effort.wakes, PAUSE_MS),
      resting: await timeClicks(tabyard, site.url(page), effort.wakes, PAUSE_MS),
    });
    return { still: await compare('task'), animated: await compare('animated'), 'AG Grid': await compare('grid') };
  },
  rows: ({ tabyard }) =>
    Object.entries(tabyard).flatMap(([page, { awake, resting }]) => [
      {
        ...latencyRow(`Click that wakes a resting session, ${page} page`, { tabyard: resting }),
        verdict: atMost(resting.median / (awake.median + ALLOWED_MS), 1, `${ALLOWED_MS} ms more than awake`),
      },
      latencyRow('↳ awake', { tabyard: awake }),
    ]),
};
