import { setTimeout as sleep } from 'node:timers/promises';
import { mapValues, summarize } from '../support/statistics.js';
import { shareOut } from '../support/timing.js';
import { expectText, openChecked } from './steps.js';
import { atLeast } from './verdicts.js';

const THINKING_MS = 5000;
const P95_LIMIT_MS = 1000;
const FIRST_COUNT = 8;
const GROWTH = 1.35;

/** @typedef {{session: import("../types.js").Session, clicks: number}} Agent */

/**
 * Adds agents on an animated page until their calls get slow. Each clicks once in 5 s.
 * @type {import("../types.js").Measure<{served: number, rounds: {agents: number, p95: number}[]}>}
 */
export const agents = {
  name: 'agents',
  drivers: ['tabyard', 'playwright-core'],
  needsFreshDriver: true,
  limitMinutes: 10,
  async run(driver, { site, effort }) {
    /** @type {Agent[]} */
    const crowd = [];
    const rounds = [];
    let served = 0;
    for (let count = FIRST_COUNT; count <= effort.mostAgents; count = Math.ceil(count * GROWTH)) {
      await shareOut(count - crowd.length, 1, async () =>
        crowd.push({ session: await openChecked(driver, site.url('animated')), clicks: 0 }),
      );
      const { p95 } = summarize((await Promise.all(crowd.map((agent, at) => work(agent, at / count)))).flat());
      rounds.push({ agents: count, p95 });
      if (p95 >= P95_LIMIT_MS) break;
      served = count;
    }
    await Promise.all(crowd.map(({ session }) => session.close()));
    return { served, rounds };
  },
  rows(results) {
    const figures = mapValues(results, result => result.served);
    const verdict = atLeast(figures.tabyard / figures['playwright-core'], 4, 'playwright-core');
    return [{ label: 'Agents served on an animated page', unit: 'agents', figures, verdict }];
  },
};

/**
 * Two calls. Each is timed from when it was due, so that one which is late counts as slow.
 * @param {Agent} agent
 * @param {number} phase Its place in the 5 s.
 */
async function work(agent, phase) {
  const times = [];
  const start = performance.now();
  for (const due of [0, 1].map(turn => start + (turn + phase) * THINKING_MS)) {
    await sleep(Math.max(0, due - performance.now()));
    expectText(await agent.session.click('Add item'), `Basket holds ${++agent.clicks} items`);
    times.push(performance.now() - due);
  }
  return times;
}
