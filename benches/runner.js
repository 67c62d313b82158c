import fs from 'node:fs';
import { DRIVERS } from './drivers/index.js';
import { descendants, killSurvivors } from './support/processes.js';
import { within } from './support/timing.js';

/**
 * @typedef {object} Plan
 * @property {string} chromium
 * @property {string} binary
 * @property {import("./types.js").Measure<any, any>[]} measures
 * @property {import("./types.js").Workload} workload
 * @property {AbortSignal} signal
 */

/**
 * @typedef {object} Outcome
 * @property {string} measure
 * @property {string} driver
 * @property {unknown} [result]
 * @property {import("./types.js").Phases} [phases]
 * @property {string} [error]
 */

const DEFAULT_LIMIT_MINUTES = 4;
const START_LIMIT_MS = 90_000;
const STOP_LIMIT_MS = 30_000;

/**
 * Takes every measure that applies to one driver. A failure costs that measure only: the next one
 * gets a fresh driver.
 * @param {string} name
 * @param {Plan} plan
 * @returns {AsyncGenerator<Outcome>}
 */
export async function* runDriver(name, plan) {
  const host = new DriverHost(name, plan);
  try {
    for (const measure of plan.measures) {
      if (plan.signal.aborted) return;
      if (measure.drivers && !measure.drivers.includes(name)) continue;
      const startedAt = performance.now();
      const outcome = await take(measure, host, plan);
      const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
      console.error(`${name} ${measure.name}: ${outcome.error ?? 'done'} (${seconds} s)`);
      yield { measure: measure.name, driver: name, ...outcome };
    }
  } finally {
    await host.stop();
  }
}

/**
 * @param {Plan["measures"][number]} measure
 * @param {DriverHost} host
 * @param {Plan} plan
 * @returns {Promise<Omit<Outcome, "measure" | "driver">>}
 */
async function take(measure, host, { workload, signal }) {
  try {
    if (measure.needsFreshDriver) await host.stop();
    const driver = await host.running();
    const limitMs = (measure.limitMinutes ?? DEFAULT_LIMIT_MINUTES) * 60_000;
    const result = await within(limitMs, measure.name, measure.run(driver, workload), signal);
    return { result, phases: driver.takePhases?.() };
  } catch (error) {
    await host.stop();
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

/** Owns a driver's processes and files. One runs at a time, so all our descendants are its own. */
class DriverHost {
  /** @type {import("./types.js").Driver | undefined} */
  #driver;
  /** @type {string | undefined} */
  #scratch;

  /**
   * @param {string} name
   * @param {Plan} plan
   */
  constructor(name, plan) {
    this.name = name;
    this.plan = plan;
  }

  async running() {
    if (this.#driver) return this.#driver;
    // Short for the sake of Unix socket paths, and readable by the user that runs Postgres.
    this.#scratch = fs.mkdtempSync('/tmp/bench-');
    fs.chmodSync(this.#scratch, 0o755);
    const { chromium, binary, signal } = this.plan;
    const starting = DRIVERS[this.name]({ chromium, binary, scratch: this.#scratch });
    this.#driver = await within(START_LIMIT_MS, 'start-up', starting, signal);
    return this.#driver;
  }

  async stop() {
    const started = descendants();
    if (this.#driver) {
      await within(STOP_LIMIT_MS, 'stopping', this.#driver.stop()).catch(error =>
        console.error(`${this.name}: ${error.message}`),
      );
    }
    await killSurvivors([...started, ...descendants()]);
    if (this.#scratch) fs.rmSync(this.#scratch, { recursive: true, force: true, maxRetries: 5 });
    this.#driver = undefined;
    this.#scratch = undefined;
  }
}
