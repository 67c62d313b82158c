import { setTimeout as sleep } from 'node:timers/promises';
import { descendantsPssMb } from '../support/processes.js';
import { mapValues } from '../support/statistics.js';
import { poll, sampleLatency, shareOut } from '../support/timing.js';
import { latencyRow } from './verdicts.js';

const PAUSE_MS = 250;
const FURTHER_SESSIONS = 4;
const CALM_DOWN_MS = 1500;

/** @typedef {import("../types.js").Summary} Summary */
/** @typedef {import("../types.js").Session} Session */

/**
 * A heavy application: AG Grid with 10,000 rows. A step is over once the grid's rows show its result, for which a
 * driver that does not wait has to read again.
 * @type {import("../types.js").Measure<{open: Summary, click: Summary, pssMb: number}>}
 */
export const application = {
  name: 'application',
  async run(driver, { site, effort }) {
    const openOne = () => openGrid(driver, site);
    const count = effort.applicationSamples;
    const open = await sampleLatency({ count, pauseMs: PAUSE_MS, action: openOne, verify: it => it.close() });

    const sessions = [await openOne()];
    let items = 0;
    const addRow = async () =>
      readUntil(sessions[0], await sessions[0].click('Add item'), `Basket holds ${++items} items`);
    const click = await sampleLatency({ count, pauseMs: PAUSE_MS, action: addRow, verify() {} });

    const pssOnceCalm = () => sleep(CALM_DOWN_MS).then(descendantsPssMb);
    const before = await pssOnceCalm();
    await shareOut(FURTHER_SESSIONS, 1, async () => sessions.push(await openOne()));
    const pssMb = ((await pssOnceCalm()) - before) / FURTHER_SESSIONS;
    await Promise.all(sessions.map(session => session.close()));
    return { open, click, pssMb };
  },
  rows: results => [
    latencyRow(
      'AG Grid: open and read',
      mapValues(results, result => result.open),
    ),
    latencyRow(
      'AG Grid: add a row and read',
      mapValues(results, result => result.click),
    ),
    { label: 'AG Grid: PSS per further session', unit: 'MB', figures: mapValues(results, result => result.pssMb) },
  ],
};

/**
 * @param {Pick<import("../types.js").Driver, "open">} driver
 * @param {Pick<import("../pages/server.js").Site, "url">} site
 */
export async function openGrid(driver, site) {
  const session = await driver.open(site.url('grid'));
  await readUntil(session, session.openingText, 'Order A-5');
  return session;
}

/**
 * @param {Session} session
 * @param {string} latest What the step itself gave.
 * @param {string} expected
 */
async function readUntil(session, latest, expected) {
  if (latest.includes(expected)) return;
  await poll(expected, async () => (await session.snapshot()).includes(expected), { everyMs: 0, limitMs: 20_000 });
}
