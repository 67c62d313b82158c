import { mapValues, sum, summarize } from "../support/statistics.js";
import { inParallel } from "../support/timing.js";
import { expectText, openChecked } from "./steps.js";
import { atLeast, latencyRow } from "./verdicts.js";

const CLIENTS = 8;
const WARM_UP_SHARE = 0.25;

/**
 * The window opens with the clients already at work and no pause in it, so what was warm is spent
 * and every refill is paid for.
 * @type {import("../types.js").Measure<{perSecond: number, time: import("../types.js").Summary}>}
 */
export const tasks = {
  name: "tasks",
  async run(driver, { site, effort }) {
    const windowMs = effort.taskSeconds * 1000;
    const opensAt = performance.now() + windowMs * WARM_UP_SHARE;
    const closesAt = opensAt + windowMs;
    /** @type {{start: number, end: number}[]} */
    const spans = [];
    await inParallel(CLIENTS, async (client) => {
      for (let round = 0; performance.now() < closesAt; round++) {
        const start = performance.now();
        await placeOrder(driver, site.url("task"), `Ada${client}x${round}`);
        spans.push({ start, end: performance.now() });
      }
    });
    const counted = spans.filter(({ end }) => end > opensAt);
    // A task across an edge of the window counts for its part inside.
    const shares = counted.map(
      ({ start, end }) => (Math.min(end, closesAt) - Math.max(start, opensAt)) / (end - start),
    );
    return {
      perSecond: sum(shares) / effort.taskSeconds,
      time: summarize(counted.map(({ start, end }) => end - start)),
    };
  },
  rows(results) {
    const figures = mapValues(results, (result) => result.perSecond);
    const times = mapValues(results, (result) => result.time);
    const verdict = atLeast(figures.tabyard / figures["playwright-core"], 1.5, "playwright-core");
    const label = `Whole tasks, ${CLIENTS} clients`;
    return [
      { label, unit: "per second", figures, verdict, chart: "higher" },
      latencyRow("↳ one task", times),
    ];
  },
};

/**
 * @param {import("../types.js").Driver} driver
 * @param {string} url
 * @param {string} customer
 */
async function placeOrder(driver, url, customer) {
  const session = await openChecked(driver, url);
  expectText(await session.type("Customer", customer), `Ordering for ${customer}`);
  expectText(await session.click("Add item"), "Basket holds 1 items");
  expectText(await session.click("Review"), `Reviewing 1 items for ${customer}`);
  expectText(await session.click("Confirm"), `Confirmed 1 items for ${customer}`);
  await session.close();
}
