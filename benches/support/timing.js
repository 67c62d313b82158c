import { setTimeout as sleep } from 'node:timers/promises';
import { summarize } from './statistics.js';

const FRAME_MS = 1000 / 60;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/**
 * @template T
 * @param {number} limitMs
 * @param {string} what
 * @param {Promise<T>} work
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export function within(limitMs, what, work, signal) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`${what} took over ${limitMs} ms`)), limitMs);
    const abort = () => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    });
  });
}

/**
 * Repeats `attempt` until it gives something truthy.
 * @template T
 * @param {string} what
 * @param {() => T | Promise<T>} attempt
 * @param {{everyMs: number, limitMs: number}} pace
 */
export async function poll(what, attempt, { everyMs, limitMs }) {
  const deadline = performance.now() + limitMs;
  while (performance.now() < deadline) {
    const found = await attempt();
    if (found) return found;
    await sleep(everyMs);
  }
  throw new Error(`waited ${limitMs} ms for ${what}`);
}

/**
 * Times `action` alone, `count` times after one discarded warm-up.
 * @template T
 * @param {object} trial
 * @param {number} trial.count
 * @param {number} trial.pauseMs Before each sample, so that pools refill and the page is at rest.
 * @param {(index: number) => unknown} [trial.prepare]
 * @param {() => Promise<T>} trial.action
 * @param {(value: T, index: number) => unknown} trial.verify Throws unless the work was done.
 */
export async function sampleLatency({ count, pauseMs, prepare, action, verify }) {
  const samples = [];
  for (let index = 0; index <= count; index++) {
    await prepare?.(index);
    // A constant pause would start every sample at the same point of the browser's frame.
    await sleep(pauseMs + ((index * GOLDEN_RATIO) % 1) * FRAME_MS);
    const startedAt = performance.now();
    const value = await action();
    if (index > 0) samples.push(performance.now() - startedAt);
    await verify(value, index);
  }
  return summarize(samples);
}

/**
 * @param {number} clients
 * @param {(client: number) => Promise<unknown>} work
 */
export function inParallel(clients, work) {
  return Promise.all(Array.from({ length: clients }, (_, client) => work(client)));
}

/**
 * Runs `count` jobs, at most `clients` at a time.
 * @param {number} count
 * @param {number} clients
 * @param {(index: number) => Promise<unknown>} job
 */
export function shareOut(count, clients, job) {
  let next = 0;
  return inParallel(clients, async () => {
    while (next < count) await job(next++);
  });
}
