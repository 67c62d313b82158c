// A figure that was not measured is undefined or NaN, and leaves its verdict open.
import { PEERS } from '../drivers/index.js';
import { mapValues } from '../support/statistics.js';

/** @typedef {import("../types.js").Verdict} Verdict */

/** Two medians of the same work differ by about this much. */
export const NO_SLOWER = 1.1;

/** @type {(ratio: number, limit: number, of: string) => Verdict} */
export const atMost = (ratio, limit, of) => judge(ratio, ratio <= limit, `≤ ${limit} × ${of}`);

/** @type {(ratio: number, limit: number, of: string) => Verdict} */
export const atLeast = (ratio, limit, of) => judge(ratio, ratio >= limit, `≥ ${limit} × ${of}`);

/** @type {(ratio: number, met: boolean, target: string) => Verdict} */
function judge(ratio, met, target) {
  return Number.isFinite(ratio) && ratio >= 0 ? { target, ratio, met } : { target };
}

/** @param {Record<string, number>} figures */
export function ratioToLowestPeer(figures) {
  const peers = peerFigures(figures);
  return peers.length > 0 ? figures.tabyard / Math.min(...peers) : NaN;
}

/** @param {Record<string, number>} figures */
export function peerFigures(figures) {
  return PEERS.filter(name => name in figures).map(name => figures[name]);
}

/**
 * @param {string} label
 * @param {Record<string, import("../types.js").Summary>} summaries
 * @returns {import("../types.js").Row}
 */
export function latencyRow(label, summaries) {
  return {
    label,
    unit: 'ms',
    figures: mapValues(summaries, summary => summary.median),
    p95: mapValues(summaries, summary => summary.p95),
  };
}

/**
 * A further, stricter goal for the row above.
 * @param {Verdict} verdict
 * @returns {import("../types.js").Row}
 */
export function aimRow(verdict) {
  return { label: '↳ aim', unit: '', figures: {}, verdict };
}
