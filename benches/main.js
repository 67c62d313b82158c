import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseOptions, REPOSITORY, USAGE } from './options.js';
import { serveSite } from './pages/server.js';
import { renderChart } from './report/chart.js';
import { describeEnvironment } from './report/environment.js';
import { renderMarkdown } from './report/markdown.js';
import { runDriver } from './runner.js';
import { findChromium } from './support/chromium.js';

/** @typedef {ReturnType<typeof parseOptions>} Options */

/**
 * @typedef {object} Report
 * @property {ReturnType<typeof describeEnvironment>} environment
 * @property {boolean} quick
 * @property {string[]} drivers
 * @property {import("./types.js").Row[]} rows
 * @property {import("./runner.js").Outcome[]} outcomes
 */

async function main() {
  const options = parseOptions(process.argv.slice(2));
  if (options.help) {
    console.log(USAGE);
    return;
  }
  const chromium = findChromium();
  const site = await serveSite(options.pages);
  const binary = options.drivers.includes('tabyard') ? (options.binary ?? buildRelease()) : '';
  /** @type {Report} */
  const report = {
    environment: describeEnvironment(chromium),
    quick: options.quick,
    drivers: options.drivers,
    rows: [],
    outcomes: [],
  };
  const signal = abortOnInterrupt();
  const workload = { site, effort: options.effort };
  for (const name of options.drivers) {
    const plan = { chromium, binary, measures: options.measures, workload, signal };
    for await (const outcome of runDriver(name, plan)) {
      report.outcomes.push(outcome);
      report.rows = tabulate(options.measures, report.outcomes);
      save(report, options.files);
    }
  }
  if (report.outcomes.length === 0) throw new Error('no chosen measure ran on these drivers');
  console.log(renderMarkdown(report));
  console.error(`Wrote ${Object.values(options.files).join(', ')}`);
  if (signal.aborted || report.outcomes.some(outcome => outcome.error)) process.exitCode = 1;
}

function buildRelease() {
  execFileSync('cargo', ['build', '--release', '--locked'], { cwd: REPOSITORY, stdio: 'inherit' });
  const metadata = execFileSync('cargo', ['metadata', '--no-deps', '--format-version=1'], {
    cwd: REPOSITORY,
    encoding: 'utf8',
  });
  return path.join(JSON.parse(metadata).target_directory, 'release/tabyard');
}

function abortOnInterrupt() {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => controller.abort(new Error(`interrupted by ${name}`)));
  }
  return controller.signal;
}

/**
 * @param {Options["measures"]} measures
 * @param {Report["outcomes"]} outcomes
 */
function tabulate(measures, outcomes) {
  return measures.flatMap(measure => {
    const taken = outcomes.filter(outcome => outcome.measure === measure.name && !outcome.error);
    const results = Object.fromEntries(taken.map(outcome => [outcome.driver, outcome.result]));
    return taken.length > 0 ? measure.rows(results) : [];
  });
}

/**
 * @param {Report} report
 * @param {Options["files"]} files
 */
function save(report, files) {
  for (const file of Object.values(files)) fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(files.json, `${JSON.stringify(report, null, 2)}\n`);
  fs.writeFileSync(files.table, renderMarkdown(report));
  fs.writeFileSync(files.chart, renderChart(report));
}

await main().catch(error => {
  console.error(`bench: ${error.message}`);
  process.exitCode = 1;
});
// An abandoned measure may still hold timers, so leave as soon as the output is flushed.
process.stdout.write('', () => process.exit());
