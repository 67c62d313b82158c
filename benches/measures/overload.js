import { setTimeout as sleep } from 'node:timers/promises';
import { isOverload } from '../drivers/tabyard.js';
import { summarize } from '../support/statistics.js';
import { shareOut } from '../support/timing.js';
import { expectText, openChecked } from './steps.js';
import { atLeast, atMost, latencyRow } from './verdicts.js';

const SESSIONS = 60;
const PEAK_CLIENTS = 4;
const TIMES_THE_PEAK = 3;
const P95_LIMIT_MS = 2000;

/** @typedef {import("../drivers/tabyard.js").Tabyard} Tabyard */
/** @typedef {{route: string, clicks: number}} Agent */

/**
 * Clicks arrive at three times the rate that the node can serve, however it answers.
 * @type {import("../types.js").Measure<{peak: number, served: number, time: import("../types.js").Summary}, Tabyard>}
 */
export const overload = {
  name: 'overload',
  drivers: ['tabyard'],
  needsFreshDriver: true,
  async run(tabyard, { site, effort }) {
    /** @type {(Agent & {close: () => Promise<unknown>})[]} */
    const agents = [];
    await shareOut(SESSIONS, 2, async () =>
      agents.push({ ...(await openChecked(tabyard, site.url('costly'))), clicks: 0 }),
    );
    const idle = [...agents];
    const clickOnce = async () => {
      const agent = idle.shift();
      if (!agent) throw new Error('every session is waiting for a reply');
      return click(tabyard, agent).finally(() => idle.push(agent));
    };
    const perSecond = (/** @type {number} */ count, /** @type {number} */ start) =>
      (1000 * count) / (performance.now() - start);

    await shareOut(SESSIONS, PEAK_CLIENTS, clickOnce);
    const peakStart = performance.now();
    await shareOut(2 * SESSIONS, PEAK_CLIENTS, clickOnce);
    const peak = perSecond(2 * SESSIONS, peakStart);

    const [start, gapMs] = [performance.now(), 1000 / (TIMES_THE_PEAK * peak)];
    const arrivals = Array.from({ length: Math.ceil((effort.overloadSeconds * 1000) / gapMs) }, (_, index) =>
      sleep(index * gapMs).then(clickOnce),
    );
    const times = (await Promise.all(arrivals)).flat();
    const served = perSecond(times.length, start);
    await Promise.all(agents.map(agent => agent.close()));
    return { peak, served, time: summarize(times) };
  },
  rows: ({ tabyard: { peak, served, time } }) => [
    { label: 'Costly clicks at the peak', unit: 'per second', figures: { tabyard: peak } },
    {
      label: '↳ served of three times as many',
      unit: 'per second',
      figures: { tabyard: served },
      verdict: atLeast(served / peak, 0.8, 'the peak'),
    },
    {
      ...latencyRow('↳ one that is admitted', { tabyard: time }),
      verdict: atMost(time.p95 / P95_LIMIT_MS, 1, '2 s, at p95'),
    },
  ],
};

/**
 * The page's count shows that no refused click has reached it.
 * @param {Tabyard} tabyard
 * @param {Agent} agent
 * @returns {Promise<number[]>} Its time, or none if it was refused.
 */
async function click(tabyard, agent) {
  const startedAt = performance.now();
  const reply = await tabyard.send('POST', `${agent.route}/click`, { element: 'Add item' });
  if (isOverload(reply)) return [];
  expectText(reply.text, `Basket holds ${++agent.clicks} items`);
  return [performance.now() - startedAt];
}
