// Where the machine's processor time goes. A process that exits leaves its time to the parent that waits for it.
import { descendants, readProc } from './processes.js';
import { sum } from './statistics.js';

const MS_PER_TICK = 10;

/** @param {number} pid */
function roleOf(pid) {
  const command = readProc(pid, 'cmdline');
  if (pid === process.pid) return 'client';
  if (/--type=gpu/.test(command)) return 'GPU process';
  if (/--type=utility/.test(command)) return 'network and storage';
  // Renderers are the zygote's children, and all but a few have exited by the end.
  if (/--type=(renderer|zygote)/.test(command)) return 'renderers';
  if (/^\S*postgres/.test(command)) return 'Postgres';
  return /--remote-debugging/.test(command) ? 'browser process' : 'service';
}

/** @returns {Record<string, number>} Milliseconds so far by role, and `machine` for all that ran on it. */
export function processorTimes() {
  const [user, nice, system, , , interrupts, softInterrupts] = readProc('', 'stat').split(/\s+/).slice(1).map(Number);
  /** @type {Record<string, number>} */
  const times = { machine: sum([user, nice, system, interrupts, softInterrupts]) * MS_PER_TICK };
  for (const pid of [process.pid, ...descendants().map(entry => entry.pid)]) {
    const stat = readProc(pid, 'stat');
    const ticks = stat
      .slice(stat.lastIndexOf(')') + 2)
      .split(' ')
      .slice(11, 15)
      .map(Number);
    // One that has exited and not yet been waited for has no command line.
    const role = stat.includes(') Z ') ? 'renderers' : roleOf(pid);
    times[role] = (times[role] ?? 0) + sum(ticks) * MS_PER_TICK;
  }
  return times;
}

/** @param {Record<string, number>} earlier */
export function processorTimesSince(earlier) {
  return Object.fromEntries(Object.entries(processorTimes()).map(([role, ms]) => [role, ms - (earlier[role] ?? 0)]));
}

/** @param {Record<string, number>} times */
export const ofAllRoles = times => sum(Object.values(times)) - times.machine;
