import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from './statistics.js';

/** @typedef {{pid: number, parent: number, startTime: string}} ProcessEntry */

const LOG_TAIL_CHARS = 2000;

/**
 * Starts a child in its own group, so that a Ctrl-C reaches it only through our orderly stop.
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnOptions} options
 */
export function launch(command, args, options) {
  const child = spawn(command, args, { stdio: ['ignore', 'ignore', 'pipe'], detached: true, ...options });
  let log = '';
  let running = true;
  child.stderr?.on('data', chunk => (log = (log + chunk).slice(-LOG_TAIL_CHARS)));
  const exited = new Promise(resolve => {
    child.on('exit', resolve);
    child.on('error', error => resolve((log += error.message)));
  }).then(() => (running = false));
  return {
    child,
    exited,
    log: () => log,
    assertRunning() {
      if (!running) throw new Error(`${command} exited: ${log.trim()}`);
    },
    terminate() {
      child.kill('SIGTERM');
      return exited;
    },
  };
}

/**
 * Empty once the process has gone.
 * @param {number | ""} pid None for a file about the machine.
 * @param {string} file
 */
export function readProc(pid, file) {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/**
 * @param {number} pid
 * @returns {ProcessEntry}
 */
function describe(pid) {
  const stat = readProc(pid, 'stat');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { pid, parent: Number(fields[1]), startTime: fields[19] };
}

/** Every process below this one. */
export function descendants() {
  const all = fs.readdirSync('/proc').map(Number).filter(Number.isInteger).map(describe);
  const family = [describe(process.pid)];
  for (const member of family) family.push(...all.filter(entry => entry.parent === member.pid));
  return family.slice(1);
}

/** @param {ProcessEntry[]} entries */
export async function killSurvivors(entries) {
  // The start time tells our process from a later one with the same pid.
  const survivors = entries.filter(({ pid, startTime }) => describe(pid).startTime === startTime);
  for (const { pid } of survivors) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // It exited in the meantime.
    }
  }
  if (survivors.length > 0) await sleep(200);
}

/**
 * @param {number} pid
 * @param {"Pss" | "Rss"} kind
 */
export function memoryMb(pid, kind) {
  const kilobytes = readProc(pid, 'smaps_rollup').match(new RegExp(`^${kind}:\\s+(\\d+)`, 'm'));
  return Number(kilobytes?.[1] ?? 0) / 1024;
}

export function descendantsPssMb() {
  return sum(descendants().map(({ pid }) => memoryMb(pid, 'Pss')));
}

/** @param {number} pid */
export function descriptorCount(pid) {
  try {
    return fs.readdirSync(`/proc/${pid}/fd`).length;
  } catch {
    return 0;
  }
}
