import path from 'node:path';
import { parseArgs } from 'node:util';
import { DRIVERS } from './drivers/index.js';
import { MEASURES } from './measures/index.js';

export const REPOSITORY = path.resolve(import.meta.dirname, '..');

const FULL = {
  opens: 20,
  clicks: 40,
  snapshots: 5,
  snapshotPages: Infinity,
  frameRounds: 10,
  cardClicks: 5,
  furtherSessions: 20,
  taskSeconds: 8,
  loadSessions: 200,
  loadSeconds: 15,
  storedSessions: 10_000,
  listings: 100,
  soakCycles: 5000,
  applicationSamples: 8,
  gatedOpens: 16,
  distantOpens: 10,
  fetches: 100,
  overloadSeconds: 20,
  idleSeconds: 10,
  wakes: 15,
  mostAgents: 400,
  parkedSessions: 250,
  parkedRows: 100_000,
};

/** @typedef {typeof FULL} Effort */

/** @type {Effort} */
const QUICK = {
  opens: 2,
  clicks: 6,
  snapshots: 2,
  snapshotPages: 1,
  frameRounds: 2,
  cardClicks: 1,
  furtherSessions: 3,
  taskSeconds: 1.5,
  loadSessions: 20,
  loadSeconds: 2,
  storedSessions: 500,
  listings: 20,
  soakCycles: 24,
  applicationSamples: 1,
  gatedOpens: 2,
  distantOpens: 2,
  fetches: 8,
  overloadSeconds: 3,
  idleSeconds: 2,
  wakes: 2,
  mostAgents: 8,
  parkedSessions: 5,
  parkedRows: 500,
};

const MEASURE_NAMES = MEASURES.map(measure => measure.name);
const DRIVER_NAMES = Object.keys(DRIVERS);

export const USAGE = `Usage: scripts/bench [options]

  --pages DIR      snapshot the .html files in DIR, each served with its .headers file,
                   instead of the generated article
  --only A,B       measures: ${MEASURE_NAMES.join(', ')}
  --drivers A,B    drivers: ${DRIVER_NAMES.join(', ')}
  --quick          few samples and small loads: a check that all works, not figures to publish
  --parked N       park this many sessions one by one, before their rows are copied (250)
  --binary PATH    measure this tabyard instead of building the release binary
  --out FILE       JSON results (target/bench/results.json); the table goes beside it as .md
  --chart FILE     SVG chart (beside the results)

Runs on Linux. The browser is TABYARD_CHROMIUM, else chromium-headless-shell from PATH.
Exits with 1 when a measure could not be taken; a missed target is only reported.`;

/** @param {string[]} args */
export function parseOptions(args) {
  const { values } = parseArgs({
    args,
    options: {
      pages: { type: 'string' },
      only: { type: 'string' },
      drivers: { type: 'string' },
      quick: { type: 'boolean', default: false },
      parked: { type: 'string' },
      binary: { type: 'string' },
      out: { type: 'string' },
      chart: { type: 'string' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  const out = path.resolve(values.out ?? path.join(REPOSITORY, 'target/bench/results.json'));
  const stem = out.replace(/\.json$/, '');
  const measureNames = choose('--only', values.only, MEASURE_NAMES);
  return {
    help: values.help,
    quick: values.quick,
    effort: { ...(values.quick ? QUICK : FULL), ...(values.parked && { parkedSessions: count(values.parked) }) },
    pages: values.pages,
    binary: values.binary && path.resolve(values.binary),
    measures: MEASURES.filter(measure => measureNames.includes(measure.name)),
    drivers: choose('--drivers', values.drivers, DRIVER_NAMES),
    files: { json: out, table: `${stem}.md`, chart: path.resolve(values.chart ?? `${stem}.svg`) },
  };
}

/** @param {string} text */
function count(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`--parked: "${text}" is not a positive number`);
  return Number(text);
}

/**
 * @param {string} flag
 * @param {string | undefined} list
 * @param {string[]} known
 */
function choose(flag, list, known) {
  const chosen = list?.split(',') ?? known;
  const unknown = chosen.find(name => !known.includes(name));
  if (unknown !== undefined) {
    throw new Error(`${flag}: "${unknown}" is not one of ${known.join(', ')}`);
  }
  return known.filter(name => chosen.includes(name));
}
