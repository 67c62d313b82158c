import { mapValues, median } from '../support/statistics.js';

/** Collects `Server-Timing` headers by kind of call. */
export class PhaseLog {
  /** @type {Record<string, Record<string, number[]>>} */
  #durations = {};

  /**
   * @param {string} call
   * @param {string} header
   */
  record(call, header) {
    for (const [, phase, ms] of header.matchAll(/([^\s,;]+)[^,]*?;\s*dur=([\d.]+)/g)) {
      this.#durations[call] ??= {};
      (this.#durations[call][phase] ??= []).push(Number(ms));
    }
  }

  /** @returns {import("../types.js").Phases} */
  take() {
    const medians = mapValues(this.#durations, phases => mapValues(phases, median));
    this.#durations = {};
    return medians;
  }
}
