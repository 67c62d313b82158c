import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { descendants, descendantsPssMb, descriptorCount, memoryMb } from '../support/processes.js';
import { sum } from '../support/statistics.js';
import { shareOut } from '../support/timing.js';
import { openChecked } from './steps.js';
import { atMost } from './verdicts.js';

const CLIENTS = 4;
const MOST_CHECKPOINTS = 20;
const FEWEST_CYCLES_BETWEEN = 12;
const REST_MS = 700;
const FLAT_GROWTH = 1.15;

/** @typedef {import("../drivers/tabyard.js").Tabyard} Tabyard */
/** @typedef {{cycles: number, readings: Record<string, number>}} Checkpoint */

/** @type {{name: string, unit: string, read: (service: Tabyard["service"]) => number}[]} */
const GAUGES = [
  { name: "the service's RSS", unit: 'MB', read: ({ pid }) => memoryMb(pid, 'Rss') },
  { name: 'PSS of all processes', unit: 'MB', read: descendantsPssMb },
  { name: "the service's descriptors", unit: '', read: ({ pid }) => descriptorCount(pid) },
  {
    name: 'descriptors of all processes',
    unit: '',
    read: () => sum(descendants().map(({ pid }) => descriptorCount(pid))),
  },
  { name: 'processes', unit: '', read: () => descendants().length },
  { name: 'temporary files', unit: '', read: ({ tempDir }) => countEntries(tempDir) },
];

/** @type {import("../types.js").Measure<Checkpoint[], Tabyard>} */
export const soak = {
  name: 'soak',
  drivers: ['tabyard'],
  needsFreshDriver: true,
  limitMinutes: 45,
  async run(tabyard, { site, effort }) {
    const batch = Math.max(FEWEST_CYCLES_BETWEEN, Math.ceil(effort.soakCycles / MOST_CHECKPOINTS));
    const checkpoints = [];
    for (let cycles = batch; cycles <= effort.soakCycles; cycles += batch) {
      await shareOut(batch, CLIENTS, async () => {
        const session = await openChecked(tabyard, site.url('form'));
        await session.close();
      });
      await sleep(REST_MS);
      const readings = GAUGES.map(({ name, read }) => [name, read(tabyard.service)]);
      checkpoints.push({ cycles, readings: Object.fromEntries(readings) });
      console.error(`tabyard soak: ${cycles} of ${effort.soakCycles} cycles`);
    }
    return checkpoints;
  },
  rows({ tabyard: checkpoints }) {
    // Peaks over a third of the run, because retiring old browsers makes a sawtooth of each gauge.
    const third = Math.ceil(checkpoints.length / 3);
    const cycles = checkpoints[checkpoints.length - 1].cycles.toLocaleString('en');
    return GAUGES.map(({ name, unit }) => {
      const values = checkpoints.map(({ readings }) => readings[name]);
      const early = Math.max(...values.slice(0, third));
      const late = Math.max(...values.slice(-third));
      return {
        label: `${cycles} cycles: ${name}`,
        unit,
        figures: { tabyard: late },
        verdict: atMost(Math.max(late, 1) / Math.max(early, 1), FLAT_GROWTH, "first third's peak"),
      };
    });
  },
};

/**
 * @param {string} folder
 * @returns {number}
 */
function countEntries(folder) {
  try {
    const entries = fs.readdirSync(folder, { withFileTypes: true });
    const folders = entries.filter(entry => entry.isDirectory());
    return entries.length + sum(folders.map(({ name }) => countEntries(path.join(folder, name))));
  } catch {
    // Removed while we were counting.
    return 0;
  }
}
