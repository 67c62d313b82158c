import { ofAllRoles, processorTimes, processorTimesSince } from '../support/processor-time.js';
import { mapValues, sum, summarize } from '../support/statistics.js';
import { inParallel } from '../support/timing.js';
import { expectText, openChecked } from './steps.js';
import { atLeast, latencyRow } from './verdicts.js';

const CLIENTS = 8;
const WARM_UP_SHARE = 0.25;

/**
 * The window opens with the clients already at work and no pause in it, so what was warm is spent
 * and every refill is paid for.
 * @type {import("../types.js").Measure<{perSecond: number, time: import("../types.js").Summary, cost: Record<string, number>}>}
 */
export const tasks = {
  name: 'tasks',
  async run(driver, { site, effort }) {
    const windowMs = effort.taskSeconds * 1000;
    const opensAt = performance.now() + windowMs * WARM_UP_SHARE;
    const closesAt = opensAt + windowMs;
    /** @type {{start: number, end: number}[]} */
    const spans = [];
    const before = processorTimes();
    await inParallel(CLIENTS, async client => {
      for (let round = 0; performance.now() < closesAt; round++) {
        const start = performance.now();
        await placeOrder(driver, site.url('task'), `Ada${client}x${round}`);
        spans.push({ start, end: performance.now() });
      }
    });
    const cost = mapValues(processorTimesSince(before), ms => ms / spans.length);
    const counted = spans.filter(({ end }) => end > opensAt);
    // A task across an edge of the window counts for its part inside.
    const shares = counted.map(
      ({ start, end }) => (Math.min(end, closesAt) - Math.max(start, opensAt)) / (end - start),
    );
    return {
      perSecond: sum(shares) / effort.taskSeconds,
      time: summarize(counted.map(({ start, end }) => end - start)),
      cost,
    };
  },
  rows(results) {
    const figures = mapValues(results, result => result.perSecond);
    const times = mapValues(results, result => result.time);
    const verdict = atLeast(figures.tabyard / figures['playwright-core'], 1.25, 'playwright-core');
    const label = `Whole tasks, ${CLIENTS} clients`;
    return [
      { label, unit: 'per second', figures, verdict, chart: 'higher' },
      latencyRow('↳ one task', times),
      ...costRows(mapValues(results, result => result.cost)),
    ];
  },
};

/** @param {Record<string, Record<string, number>>} costs By driver and role. */
function costRows(costs) {
  /** @type {(label: string, pick: (cost: Record<string, number>) => number) => import("../types.js").Row} */
  const row = (label, pick) => ({ label, unit: 'ms', figures: mapValues(costs, pick) });
  const roles = [...new Set(Object.values(costs).flatMap(Object.keys))].filter(role => role !== 'machine');
  return [
    row('Processor time of a task', cost => cost.machine),
    ...roles.map(role => row(`↳ ${role}`, cost => cost[role] ?? 0)),
    row('↳ in no process of ours', cost => cost.machine - ofAllRoles(cost)),
  ];
}

/**
 * @param {import("../types.js").Driver} driver
 * @param {string} url
 * @param {string} customer
 */
async function placeOrder(driver, url, customer) {
  const session = await openChecked(driver, url);
  expectText(await session.type('Customer', customer), `Ordering for ${customer}`);
  expectText(await session.click('Add item'), 'Basket holds 1 items');
  expectText(await session.click('Review'), `Reviewing 1 items for ${customer}`);
  expectText(await session.click('Confirm'), `Confirmed 1 items for ${customer}`);
  await session.close();
}
