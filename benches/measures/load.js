import { setTimeout as sleep } from 'node:timers/promises';
import { descendantsPssMb, memoryMb } from '../support/processes.js';
import { summarize } from '../support/statistics.js';
import { inParallel, shareOut } from '../support/timing.js';
import { expectText, openChecked } from './steps.js';
import { latencyRow } from './verdicts.js';

const TENANTS = 10;
const CLIENTS = 16;
const OPENING_CLIENTS = 4;
const IDLE_REST_MS = 1000;

/** @typedef {import("../drivers/tabyard.js").Tabyard} Tabyard */
/** @typedef {import("../types.js").Session} Session */

/** @type {import("../types.js").Measure<Awaited<ReturnType<typeof run>>, Tabyard>} */
export const load = {
  name: 'load',
  drivers: ['tabyard'],
  needsFreshDriver: true,
  limitMinutes: 8,
  run,
  rows: ({ tabyard: result }) => [
    serviceMemoryRow('idle', result.idleMb, 50),
    serviceMemoryRow(`${result.sessions} sessions`, result.loadedMb, 150),
    { label: '↳ PSS with browsers and Postgres', unit: 'MB', figures: { tabyard: result.totalMb } },
    {
      label: `${result.sessions} sessions, ${TENANTS} tenants, ${CLIENTS} clients`,
      unit: 'failed calls',
      figures: { tabyard: result.failedCalls },
      verdict: { target: 'none', met: result.failedCalls === 0 },
    },
    { label: '↳ calls', unit: 'per second', figures: { tabyard: result.callsPerSecond } },
    latencyRow('↳ one call', { tabyard: result.time }),
  ],
};

/** @type {(state: string, megabytes: number, limit: number) => import("../types.js").Row} */
function serviceMemoryRow(state, megabytes, limit) {
  return {
    label: `The service's own RSS, ${state}`,
    unit: 'MB',
    figures: { tabyard: megabytes },
    verdict: { target: `< ${limit} MB`, met: megabytes < limit },
  };
}

/**
 * @param {Tabyard} tabyard
 * @param {import("../types.js").Workload} workload
 */
async function run(tabyard, { site, effort }) {
  await sleep(IDLE_REST_MS);
  const idleMb = memoryMb(tabyard.service.pid, 'Rss');

  const tenants = Array.from({ length: TENANTS }, (_, index) => tabyard.asTenant(`load-${index}`));
  /** @type {Session[]} */
  const sessions = [];
  /** @type {string[]} */
  const failures = [];
  await shareOut(effort.loadSessions, OPENING_CLIENTS, index =>
    openChecked(tenants[index % TENANTS], site.url('task')).then(
      session => sessions.push(session),
      error => failures.push(error.message),
    ),
  );
  if (sessions.length < CLIENTS) throw new Error(`too few sessions opened: ${failures[0]}`);

  const work = await keepBusy(sessions, effort.loadSeconds, failures);
  const loadedMb = memoryMb(tabyard.service.pid, 'Rss');
  if (loadedMb === 0) throw new Error('the service exited under load');
  const totalMb = descendantsPssMb();
  await shareOut(sessions.length, OPENING_CLIENTS, index =>
    sessions[index].close().catch(error => failures.push(error.message)),
  );
  if (failures.length > 0) console.error(`first failed call: ${failures[0]}`);
  const failed = { failedCalls: failures.length, someFailures: failures.slice(0, 10) };
  return { sessions: sessions.length, idleMb, loadedMb, totalMb, ...work, ...failed };
}

/**
 * Each client takes the session that has waited longest, and clicks, types or reads in turn.
 * @param {Session[]} sessions
 * @param {number} seconds
 * @param {string[]} failures
 */
async function keepBusy(sessions, seconds, failures) {
  const waiting = sessions.map((session, index) => ({ session, turn: index, items: 0 }));
  /** @type {((visit: (typeof waiting)[number]) => Promise<void>)[]} */
  const calls = [
    async visit => expectText(await visit.session.click('Add item'), `Basket holds ${++visit.items} items`),
    async ({ session, turn }) => expectText(await session.type('Customer', `Ada${turn}`), `Ordering for Ada${turn}`),
    async ({ session }) => expectText(await session.snapshot(), 'Add item'),
  ];
  /** @type {number[]} */
  const durations = [];
  const startedAt = performance.now();
  await inParallel(CLIENTS, async () => {
    while (performance.now() - startedAt < seconds * 1000) {
      const visit = waiting.shift();
      if (!visit) return;
      const calledAt = performance.now();
      try {
        await calls[++visit.turn % calls.length](visit);
        durations.push(performance.now() - calledAt);
        waiting.push(visit);
      } catch (error) {
        // The session's state is now unknown, so it leaves the rotation.
        failures.push(String(error));
      }
    }
  });
  if (durations.length === 0) throw new Error(`every call failed: ${failures[0]}`);
  const elapsedSeconds = (performance.now() - startedAt) / 1000;
  return { callsPerSecond: durations.length / elapsedSeconds, time: summarize(durations) };
}
