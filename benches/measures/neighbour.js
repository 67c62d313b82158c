import { setTimeout as sleep } from 'node:timers/promises';
import { timeClicks } from './steps.js';
import { atMost, latencyRow } from './verdicts.js';

const BUSY_WORKERS = 16;
const START_MS = 2000;

/** @typedef {import("../types.js").Summary} Summary */

/**
 * A click beside another tenant's busy page, against the same click alone.
 * @type {import("../types.js").Measure<{alone: Summary, beside: Summary}, import("../drivers/tabyard.js").Tabyard>}
 */
export const neighbour = {
  name: 'neighbour',
  drivers: ['tabyard'],
  async run(driver, { site, effort }) {
    const busy = await driver.asTenant('busy').open(site.url('task'));
    const alone = await timeClicks(driver, site.url('task'), effort.clicks);
    const worker = "new Worker(URL.createObjectURL(new Blob(['for (;;);'])))";
    await busy.evaluate(`void Array.from({ length: ${BUSY_WORKERS} }, () => ${worker})`);
    await sleep(START_MS);
    const beside = await timeClicks(driver, site.url('task'), effort.clicks);
    await busy.close();
    return { alone, beside };
  },
  rows({ tabyard }) {
    if (!tabyard) return [];
    const row = latencyRow(`Click beside another tenant's ${BUSY_WORKERS} busy workers`, { tabyard: tabyard.beside });
    return [{ ...row, verdict: atMost(tabyard.beside.median / tabyard.alone.median, 2, 'alone') }];
  },
};
