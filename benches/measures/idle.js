import { setTimeout as sleep } from 'node:timers/promises';
import { ofAllRoles, processorTimes, processorTimesSince } from '../support/processor-time.js';
import { mapValues } from '../support/statistics.js';
import { shareOut } from '../support/timing.js';
import { openChecked, timeClicks } from './steps.js';
import { atMost, latencyRow } from './verdicts.js';

const IDLE_SESSIONS = 12;
const CALM_DOWN_MS = 3000;

/** @typedef {import("../types.js").Summary} Summary */

/**
 * What sessions on an animated page cost while nobody calls them. All that the driver spends is put down to them.
 * @type {import("../types.js").Measure<{corePercent: number, alone: Summary, beside: Summary}>}
 */
export const idle = {
  name: 'idle',
  drivers: ['tabyard', 'playwright-core'],
  async run(driver, { site, effort }) {
    const alone = await timeClicks(driver, site.url('task'), effort.clicks);
    /** @type {import("../types.js").Session[]} */
    const sessions = [];
    await shareOut(IDLE_SESSIONS, 1, async () => sessions.push(await openChecked(driver, site.url('animated'))));
    await sleep(CALM_DOWN_MS);
    const before = processorTimes();
    await sleep(effort.idleSeconds * 1000);
    const corePercent = ofAllRoles(processorTimesSince(before)) / (effort.idleSeconds * 10) / IDLE_SESSIONS;
    const beside = await timeClicks(driver, site.url('task'), effort.clicks);
    await Promise.all(sessions.map(session => session.close()));
    return { corePercent, alone, beside };
  },
  rows(results) {
    const figures = mapValues(results, result => result.corePercent);
    const { tabyard } = results;
    return [
      { label: 'An idle animated session', unit: '% of a core', figures, verdict: atMost(figures.tabyard, 1, '1%') },
      {
        ...latencyRow(
          `Click beside ${IDLE_SESSIONS} of them`,
          mapValues(results, result => result.beside),
        ),
        verdict: atMost(tabyard?.beside.median / tabyard?.alone.median, 1.3, 'alone'),
      },
    ];
  },
};
