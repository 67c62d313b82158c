/**
 * Interpolates between the two nearest ranks.
 * @param {number[]} values
 * @param {number} fraction
 */
function quantile(values, fraction) {
  const sorted = values.toSorted((a, b) => a - b);
  const rank = (sorted.length - 1) * fraction;
  const below = sorted[Math.floor(rank)];
  return below + (sorted[Math.ceil(rank)] - below) * (rank % 1);
}

/** @param {number[]} values */
export const median = values => quantile(values, 0.5);

/** @param {number[]} values */
export const sum = values => values.reduce((total, value) => total + value, 0);

/** @param {number[]} values */
export const geometricMean = values => Math.exp(sum(values.map(Math.log)) / values.length);

/**
 * @param {number[]} samples
 * @returns {import("../types.js").Summary}
 */
export function summarize(samples) {
  return {
    median: median(samples),
    p95: quantile(samples, 0.95),
    samples: samples.map(sample => Number(sample.toFixed(2))),
  };
}

/**
 * @template From, To
 * @param {Record<string, From>} record
 * @param {(value: From) => To} convert
 * @returns {Record<string, To>}
 */
export function mapValues(record, convert) {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, convert(value)]));
}
