import { connectToPrivateCluster, multiplyRows } from '../support/database.js';
import { sampleLatency, shareOut } from '../support/timing.js';
import { openChecked, sampleClicks } from './steps.js';
import { atMost, latencyRow, NO_SLOWER } from './verdicts.js';

const SEED_SESSIONS = 5;
const SEED_CLICKS = 3;
const PAGE_SIZE = 50;

/** @typedef {import("../drivers/tabyard.js").Tabyard} Tabyard */
/** @typedef {import("../types.js").Summary} Summary */
/** @typedef {{sessions: number, steps: number, times: Record<string, Summary>}} Stage */

/** @type {import("../types.js").Measure<{before: Stage, after: Stage}, Tabyard>} */
export const rowScale = {
  name: 'row-scale',
  drivers: ['tabyard'],
  needsFreshDriver: true,
  async run(tabyard, workload) {
    await shareOut(SEED_SESSIONS, 1, async () => {
      const session = await openChecked(tabyard, workload.site.url('task'));
      await sampleClicks(session, SEED_CLICKS);
      await session.close();
    });
    const sql = connectToPrivateCluster(tabyard.service.dataDir);
    const stage = async (/** @type {number} */ factor) => ({
      ...(await multiplyRows(sql, factor)),
      times: await timeCalls(tabyard, workload),
    });
    const before = await stage(workload.effort.storedSessions / SEED_SESSIONS);
    return { before, after: await stage(10) };
  },
  rows({ tabyard: { before, after } }) {
    const stored = (/** @type {Stage} */ stage) => stage.sessions.toLocaleString('en');
    return Object.entries(after.times).map(([call, time]) => ({
      ...latencyRow(`${call}, ${stored(after)} stored sessions`, { tabyard: time }),
      verdict: atMost(time.median / before.times[call].median, NO_SLOWER, `with ${stored(before)}`),
    }));
  },
};

/**
 * @param {Tabyard} tabyard
 * @param {import("../types.js").Workload} workload
 */
async function timeCalls(tabyard, { site, effort }) {
  const session = await openChecked(tabyard, site.url('task'));
  /** @type {(label: string, route: string, field: string, atLeast: number) => Promise<Summary>} */
  const timeListing = (label, route, field, atLeast) =>
    sampleLatency({
      count: effort.listings,
      pauseMs: 0,
      action: () => tabyard.call(label, 'GET', route),
      verify({ [field]: entries }) {
        if (!(entries?.length >= atLeast)) throw new Error(`${route} lacks ${field}`);
      },
    });
  const times = {
    Click: await sampleClicks(session, effort.clicks),
    'List sessions': await timeListing('list', `/v1/sessions?limit=${PAGE_SIZE}`, 'sessions', PAGE_SIZE),
    'List open sessions': await timeListing('list open', '/v1/sessions?status=open', 'sessions', 1),
    Timeline: await timeListing('timeline', `${session.route}/timeline`, 'steps', effort.clicks),
  };
  await session.close();
  return times;
}
