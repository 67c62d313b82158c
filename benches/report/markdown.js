import { formatFigure } from './figures.js';

/** @typedef {import("../main.js").Report} Report */

/** @param {Report} report */
export function renderMarkdown(report) {
  const sections = [preamble(report), figures(report), phases(report), failures(report)];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

/** @param {Report} report */
function preamble({ environment, quick }) {
  const { cores, cpu, memoryGb, loadAtStart, browser, node, peers } = environment;
  const versions = Object.entries(peers).map(([name, version]) => `${name} ${version}`);
  return [
    `${cores} cores of ${cpu}, ${memoryGb} GB, load ${loadAtStart.toFixed(1)} at the start.`,
    `${browser}, Node ${node}, ${versions.join(', ')}.`,
    'Times are medians, with p95 in brackets. The floor reads plain text, not a snapshot.',
    ...(quick ? ['**Quick run: too few samples and too small a load to publish.**'] : []),
  ].join('\n');
}

/** @param {Report} report */
function figures({ rows, drivers }) {
  const lines = rows.map(row => [
    row.unit ? `${row.label} (${row.unit})` : row.label,
    ...drivers.map(driver => figureCell(row, driver)),
    row.verdict?.ratio === undefined ? '' : formatFigure(row.verdict.ratio),
    row.verdict?.target ?? '',
    row.verdict ? verdictCell(row.verdict) : '',
  ]);
  return table(['measure', ...drivers, 'ratio', 'target', 'result'], lines);
}

/**
 * @param {import("../types.js").Row} row
 * @param {string} driver
 */
function figureCell({ figures, p95 }, driver) {
  if (!(driver in figures)) return '';
  return formatFigure(figures[driver]) + (p95 ? ` (${formatFigure(p95[driver])})` : '');
}

/** @param {import("../types.js").Verdict} verdict */
function verdictCell({ met }) {
  if (met === undefined) return 'not judged';
  return met ? 'met' : '**missed**';
}

/** @param {Report} report */
function phases({ outcomes }) {
  const lines = outcomes.flatMap(outcome =>
    Object.entries(outcome.phases ?? {}).map(([call, medians]) => {
      const parts = Object.entries(medians).map(([phase, ms]) => `${phase} ${formatFigure(ms)}`);
      return [outcome.measure, call, parts.join(', ')];
    }),
  );
  return table(['measure', 'tabyard call', '`Server-Timing` medians (ms)'], lines);
}

/** @param {Report} report */
function failures({ outcomes }) {
  const lines = outcomes.flatMap(({ measure, driver, error }) =>
    error ? [[measure, driver, error.slice(0, 300)]] : [],
  );
  return table(['failed measure', 'driver', 'error'], lines);
}

/**
 * @param {string[]} heading
 * @param {string[][]} lines
 */
function table(heading, lines) {
  if (lines.length === 0) return '';
  const escape = (/** @type {string} */ cell) => cell.replaceAll('|', '\\|').replace(/\s+/g, ' ');
  return [heading, heading.map(() => '---'), ...lines].map(cells => `| ${cells.map(escape).join(' | ')} |`).join('\n');
}
