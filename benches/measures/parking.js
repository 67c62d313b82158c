import { setTimeout as sleep } from 'node:timers/promises';
import { connectToPrivateCluster, multiplyRows } from '../support/database.js';
import { descendants, memoryMb, readProc } from '../support/processes.js';
import { sum } from '../support/statistics.js';
import { sampleLatency, shareOut } from '../support/timing.js';
import { expectText, openChecked, timeClicks } from './steps.js';
import { atMost, latencyRow, NO_SLOWER } from './verdicts.js';

const PAUSE_MS = 250;
const CALM_DOWN_MS = 2000;
const CLIENTS = 3;

/** @typedef {import("../drivers/tabyard.js").Tabyard} Tabyard */
/** @typedef {import("../types.js").Workload} Workload */
/** @typedef {{parked: number, browserMb: number, times: Record<string, import("../types.js").Summary>}} Stage */

/**
 * Parks sessions one by one, and then copies their rows.
 * @type {import("../types.js").Measure<{none: Stage, real: Stage, rows: Stage}, Tabyard>}
 */
export const parking = {
  name: 'parking',
  drivers: ['tabyard'],
  needsFreshDriver: true,
  limitMinutes: 60,
  async run(tabyard, workload) {
    const { parkedSessions, parkedRows } = workload.effort;
    const none = await takeStage(tabyard, workload);
    await shareOut(parkedSessions, CLIENTS, () => openAndPark(tabyard, workload));
    const real = await takeStage(tabyard, workload);
    const sql = connectToPrivateCluster(tabyard.service.dataDir);
    await sql("delete from sessions where status = 'closed'");
    const { sessions } = await multiplyRows(sql, Math.ceil(parkedRows / parkedSessions));
    await sql(`update tenants set parked_sessions = ${sessions}`);
    return { none, real, rows: await takeStage(tabyard, workload) };
  },
  rows: ({ tabyard: { none, real, rows } }) => [real, rows].flatMap(stage => stageRows(stage, none)),
};

/** @type {(stage: Stage, none: Stage) => import("../types.js").Row[]} */
function stageRows({ parked, browserMb, times }, none) {
  const beside = `beside ${parked.toLocaleString('en')} parked sessions`;
  const verdictOf = (/** @type {string} */ call) =>
    call === 'Wake'
      ? atMost(times.Wake.median / times.Open.median, 1.5, 'an open')
      : atMost(times[call].median / none.times[call].median, NO_SLOWER, 'beside none');
  const verdict = atMost(browserMb / none.browserMb, NO_SLOWER, 'beside none');
  return [
    { label: `PSS of the browsers, ${beside}`, unit: 'MB', figures: { tabyard: browserMb }, verdict },
    ...Object.keys(times).map(call => ({
      ...latencyRow(`↳ ${call}`, { tabyard: times[call] }),
      verdict: verdictOf(call),
    })),
  ];
}

/** @type {(tabyard: Tabyard, workload: Workload) => ReturnType<Tabyard["open"]>} */
async function openAndPark(tabyard, { site }) {
  const session = await tabyard.open(site.url('task'), { idle_timeout_s: 86_400 });
  await session.type('Customer', 'Ada');
  await tabyard.call('park', 'POST', `${session.route}/park`);
  return session;
}

/** @type {(tabyard: Tabyard, workload: Workload) => Promise<Stage>} */
async function takeStage(tabyard, workload) {
  const { site, effort } = workload;
  /** @type {import("../types.js").Session} */
  let parkedSession;
  const times = {
    Open: await sampleLatency({
      count: effort.opens,
      pauseMs: PAUSE_MS,
      action: () => openChecked(tabyard, site.url('task')),
      verify: session => session.close(),
    }),
    Click: await timeClicks(tabyard, site.url('task'), effort.clicks),
    Wake: await sampleLatency({
      count: effort.opens,
      pauseMs: PAUSE_MS,
      prepare: async () => (parkedSession = await openAndPark(tabyard, workload)),
      action: () => parkedSession.snapshot(),
      verify(text) {
        expectText(text, 'Ordering for Ada');
        return parkedSession.close();
      },
    }),
  };
  await sleep(CALM_DOWN_MS);
  const browsers = descendants().filter(({ pid }) => /--type=|--remote-debugging/.test(readProc(pid, 'cmdline')));
  const { parked_sessions: parked } = await tabyard.call('usage', 'GET', '/v1/usage');
  return { parked, browserMb: sum(browsers.map(({ pid }) => memoryMb(pid, 'Pss'))), times };
}
