import { setTimeout as sleep } from 'node:timers/promises';
import { descendantsPssMb } from '../support/processes.js';
import { mapValues } from '../support/statistics.js';
import { shareOut } from '../support/timing.js';
import { openChecked } from './steps.js';
import { atMost } from './verdicts.js';

// These pay for what all sessions share, such as a tenant's browser and its warm pool.
const BASE_SESSIONS = 2;
const REST_MS = 700;

/**
 * Counts every process that a driver started: for tabyard, the service and Postgres too.
 * playwright-core's own heap is in this process, and is left out in its favour.
 * @type {import("../types.js").Measure<{baseMb: number, perSessionMb: number}>}
 */
export const memory = {
  name: 'memory',
  needsFreshDriver: true,
  async run(driver, { site, effort }) {
    /** @type {import("../types.js").Session[]} */
    const sessions = [];
    const pssAfterOpening = async (/** @type {number} */ count) => {
      await shareOut(count, 1, async () => {
        sessions.push(await openChecked(driver, site.url('form')));
      });
      await sleep(REST_MS);
      return descendantsPssMb();
    };
    const baseMb = await pssAfterOpening(BASE_SESSIONS);
    const grownMb = await pssAfterOpening(effort.furtherSessions);
    await Promise.all(sessions.map(session => session.close()));
    return { baseMb, perSessionMb: (grownMb - baseMb) / effort.furtherSessions };
  },
  rows(results) {
    const figures = mapValues(results, result => result.perSessionMb);
    const verdict = atMost(figures.tabyard / figures.floor, 1.15, 'floor');
    return [{ label: 'PSS per further session', unit: 'MB', figures, verdict, chart: 'lower' }];
  },
};
