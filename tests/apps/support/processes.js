// Starts programs, and ends them with all that they started.

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { promisify } from 'node:util';
import { until } from './until.js';

/** @typedef {{ cwd?: string, env?: Record<string, string>, timeout?: number, user?: { uid?: number, gid?: number } }} Options */

export const RUN_MS = 15 * 60_000;
const START_MS = 300_000;
const STOP_MS = 20_000;

/**
 * Runs a program to its end and gives its output.
 * @param {string} program
 * @param {string[]} args
 * @param {Options} [options]
 */
export async function run(program, args, { cwd, env, user, timeout = RUN_MS } = {}) {
  const options = {
    ...user,
    cwd,
    env: { ...process.env, ...env },
    timeout,
    maxBuffer: 64 << 20,
    signal: interruption.signal,
  };
  return (await promisify(execFile)(program, args, options)).stdout;
}

const interruption = new AbortController();
/** @type {Set<Server>} */
const running = new Set();

export class Server {
  /**
   * @param {string} program
   * @param {string[]} args
   * @param {Options & { log: string }} options
   */
  constructor(program, args, { cwd, env, user, log }) {
    const output = openSync(log, 'a');
    this.log = log;
    // A process group of its own lets one signal reach its children too.
    this.child = spawn(program, args, {
      ...user,
      cwd,
      env: { ...process.env, ...env },
      detached: true,
      stdio: ['ignore', output, output],
    });
    closeSync(output);
    this.ended = false;
    for (const event of ['exit', 'error']) this.child.on(event, () => (this.ended = true));
    running.add(this);
  }

  /** @param {string} url */
  answers(url) {
    return this.passes(async () => (await fetch(url, { signal: AbortSignal.timeout(30_000) })).ok);
  }

  /** @param {() => Promise<unknown>} probe Gives a truthy answer once the server is up. */
  async passes(probe) {
    const what = `an answer from ${this.child.spawnfile}; see ${this.log}`;
    await until(what, async () => this.ended || probe().catch(() => false), START_MS);
    if (this.ended) throw new Error(`${this.child.spawnfile} ended; see ${this.log}`);
  }

  async stop() {
    if (!running.has(this)) return;
    // The server alone is asked first, so that it can end its children in its own order.
    this.child.kill('SIGTERM');
    await until('the server to end', () => this.ended, STOP_MS).catch(() => {});
    try {
      if (this.child.pid) process.kill(-this.child.pid, 'SIGKILL');
    } catch {
      // Nothing was left.
    }
    running.delete(this);
  }
}

export async function stopEverything() {
  interruption.abort();
  await Promise.all([...running].map(server => server.stop()));
}

export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (probe.address());
  await once(probe.close(), 'close');
  return port;
}

/**
 * Throws unless a server takes connections on this port.
 * @param {number} port
 */
export async function listens(port) {
  const socket = connect(port, '127.0.0.1');
  await once(socket, 'connect', { signal: AbortSignal.timeout(5000) }).finally(() => socket.destroy());
  return true;
}
