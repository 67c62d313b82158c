import { setTimeout as sleep } from 'node:timers/promises';
import { descendantsPssMb } from '../support/processes.js';
import { summarize } from '../support/statistics.js';
import { shareOut } from '../support/timing.js';
import { openGrid } from './application.js';
import { atMost, latencyRow } from './verdicts.js';

/** Long enough for a closed session's browser to end, and for a spare one to start. */
const PAUSE_MS = 1500;
const FURTHER_SESSIONS = 4;
const RULES = { ungated: {}, gated: { writes: 'deny' } };

/** @typedef {keyof typeof RULES} Rule */
/** @typedef {Record<Rule, import("../types.js").Summary>} Pair */
/** @typedef {(rule: Rule) => Promise<import("../types.js").Session>} Open */

/**
 * The heavy application with `writes: deny`, against the same without. A gated session takes a whole browser process.
 * @type {import("../types.js").Measure<{paused: Pair, backToBack: Pair, pssMb: Record<Rule, number>}, import("../drivers/tabyard.js").Tabyard>}
 */
export const gate = {
  name: 'gate',
  drivers: ['tabyard'],
  limitMinutes: 8,
  async run(tabyard, { site, effort }) {
    /** @type {Open} */
    const open = rule => openGrid({ open: url => tabyard.open(url, RULES[rule]) }, site);
    return {
      paused: await timeOpens(open, effort.gatedOpens, 0, 1),
      // The first of each burst follows a pause, and so is left out.
      backToBack: await timeOpens(open, Math.ceil(effort.gatedOpens / FURTHER_SESSIONS), 1, FURTHER_SESSIONS),
      pssMb: { ungated: await pssPerSession(open, 'ungated'), gated: await pssPerSession(open, 'gated') },
    };
  },
  rows: ({ tabyard: { paused, backToBack, pssMb } }) => [
    ...pairRows('AG Grid: gated open and read', paused),
    ...pairRows('AG Grid: gated opens back to back', backToBack),
    { label: 'AG Grid: PSS per further gated session', unit: 'MB', figures: { tabyard: pssMb.gated } },
    { label: '↳ ungated', unit: 'MB', figures: { tabyard: pssMb.ungated } },
  ],
};

/**
 * @param {string} label
 * @param {Pair} pair
 */
const pairRows = (label, { gated, ungated }) => [
  { ...latencyRow(label, { tabyard: gated }), verdict: atMost(gated.median / ungated.median, 1.15, 'ungated') },
  latencyRow('↳ ungated', { tabyard: ungated }),
];

/**
 * Each round has a burst of opens for each rule, and the rules take turns to go first. A further round warms up.
 * @param {Open} open
 * @param {number} rounds
 * @param {number} untimed The opens that begin a burst.
 * @param {number} timed Those that follow them.
 * @returns {Promise<Pair>}
 */
async function timeOpens(open, rounds, untimed, timed) {
  /** @type {Record<Rule, number[]>} */
  const samples = { ungated: [], gated: [] };
  /** @type {Rule[]} */
  const order = ['ungated', 'gated'];
  for (let round = 0; round <= rounds; round++) {
    for (const rule of order.reverse()) {
      await sleep(PAUSE_MS);
      const sessions = [];
      for (let index = 0; index < untimed + timed; index++) {
        const startedAt = performance.now();
        sessions.push(await open(rule));
        if (round > 0 && index >= untimed) samples[rule].push(performance.now() - startedAt);
      }
      await Promise.all(sessions.map(session => session.close()));
    }
  }
  return { ungated: summarize(samples.ungated), gated: summarize(samples.gated) };
}

/**
 * @param {Open} open
 * @param {Rule} rule
 */
async function pssPerSession(open, rule) {
  const pssOnceCalm = () => sleep(PAUSE_MS).then(descendantsPssMb);
  const sessions = [await open(rule)];
  const before = await pssOnceCalm();
  await shareOut(FURTHER_SESSIONS, 1, async () => sessions.push(await open(rule)));
  const grown = (await pssOnceCalm()) - before;
  await Promise.all(sessions.map(session => session.close()));
  return grown / FURTHER_SESSIONS;
}
