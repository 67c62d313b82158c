// Run by scripts/test-apps; docs/applications.md is the manual.

import { once } from 'node:events';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { Agent } from './support/agent.js';
import { withSite } from './support/application.js';
import { checkForms } from './support/forms.js';
import { GatedRun } from './support/gated.js';
import { LateResults } from './support/late.js';
import { runListed } from './support/listed.js';
import { compareWithPicture } from './support/ocr.js';
import { stopEverything } from './support/processes.js';
import { replay } from './support/replay.js';
import { withTabyard } from './support/tabyard.js';

const USAGE =
  'usage: scripts/test-apps [--ocr] [--late] [--replay [--park] | --forms] [--listed] [NAME...]\n       scripts/test-apps --gated [NAME...]\n       scripts/test-apps --explore NAME';
const APPLICATIONS = new URL('applications', import.meta.url).pathname;
const GATED = new URL('gated', import.meta.url).pathname;
const cache = resolve(process.env.TEST_APPS_CACHE ?? 'target/test-apps');
const allResults = resolve(process.env.TEST_APPS_RESULTS ?? join(cache, 'results'));
const namesIn = async (/** @type {string} */ folder) => (await readdir(folder)).map(file => basename(file, '.js'));
const known = await namesIn(APPLICATIONS);
const gated = await namesIn(GATED);

/** @param {string} problem */
function refuse(problem) {
  console.error(`${problem}\n${USAGE}\nNAME is a recipe's path, or one of: ${known.join(', ')}`);
  process.exit(2);
}

/** @param {string} nameOrPath */
async function load(nameOrPath) {
  const isPath = nameOrPath.endsWith('.js');
  if (!isPath && !known.includes(nameOrPath)) refuse(`unknown application: ${nameOrPath}`);
  const file = isPath ? resolve(nameOrPath) : join(APPLICATIONS, `${nameOrPath}.js`);
  const name = basename(file, '.js');
  /** @type {import('./support/application.js').Application} */
  const application = (await import(pathToFileURL(file).href)).default;
  return { name, application, installed: join(cache, 'installed', name), results: join(allResults, name) };
}

/** @typedef {{ ocr?: boolean, replay?: boolean, park?: boolean, late?: boolean, forms?: boolean, gated?: boolean, listed?: boolean }} Extras */
/** @typedef {Awaited<ReturnType<typeof load>>} Recipe */

/** @param {Recipe} recipe */
function explore({ name, application, installed }) {
  return withSite(application, { installed, results: join(allResults, `${name}-explored`) }, async ({ url, data }) => {
    console.log(`${url}\nlogin: ${application.login ?? 'none'}\ndata: ${data}\nCtrl-C ends it.`);
    await once(interrupted.signal, 'abort');
  });
}

/**
 * @param {Recipe} recipe
 * @param {import('./support/tabyard.js').Tabyard} tabyard
 * @param {Extras} extras
 */
async function test({ name, application, installed, results }, tabyard, extras) {
  await rm(results, { recursive: true, force: true });
  await mkdir(results, { recursive: true });
  /** @type {string[]} */
  const remarks = [];
  const agent = new Agent(tabyard, async moment => {
    if (!extras.ocr) return;
    const { read, unlisted, unseen } = await compareWithPicture(agent, join(results, moment));
    remarks.push(
      `ocr ${moment}: ${read} words read, ${unlisted.length} not in the snapshot, ${unseen.length} only in the snapshot`,
    );
  });
  if (extras.late) agent.lateResults = new LateResults();
  let recordedId = '';
  let recordedUrl = '';
  await agent.attempt(() =>
    withSite(application, { installed, results, isRecorded: extras.forms }, async site => {
      if (extras.gated) {
        const plan = (await import(pathToFileURL(join(GATED, `${name}.js`)).href)).default;
        return remarks.push(...(await new GatedRun(agent, plan, site, application.login ?? '').run()));
      }
      if (!application.task) throw new Error('it has no task');
      try {
        await application.prepare?.(agent, site);
        await application.task(agent, site);
        await application.check(site, text => text);
        recordedId = agent.sessionId;
        recordedUrl = site.url;
        if (site.recorder) remarks.push(...(await checkForms(agent, site.recorder, application.unsentFields)));
      } finally {
        await agent.close();
      }
    }),
  );
  await writeFile(join(results, 'transcript.txt'), agent.transcript.join('\n\n'));
  if (extras.replay && recordedId && !application.hasNoReplay) {
    await agent.attempt(async () =>
      remarks.push(
        await replay(new Agent(tabyard, async () => {}), application, { installed, results }, recordedId, extras.park),
      ),
    );
  }
  if (extras.listed && recordedId) {
    const ungated = { sessionId: recordedId, url: recordedUrl };
    await agent.attempt(async () =>
      remarks.push(await runListed(new Agent(tabyard, async () => {}), application, { installed, results }, ungated)),
    );
  }

  remarks.push(...(agent.lateResults?.summary() ?? []));
  const passed = agent.faults.length === 0;
  console.log(
    `${passed ? 'pass' : 'FAIL'}  ${name} (${application.packages.pinned[0]}): ${agent.calls} calls, ${agent.characters} characters`,
  );
  for (const line of [...agent.faults, ...remarks]) console.log(line.replace(/^/gm, '      '));
  return passed;
}

/**
 * @param {Recipe[]} recipes
 * @param {Extras} extras
 */
async function testAll(recipes, extras) {
  await mkdir(allResults, { recursive: true });
  const binary = resolve(process.env.TEST_APPS_BINARY ?? 'target/release/tabyard');
  await withTabyard({ binary, log: join(allResults, 'tabyard.log') }, async tabyard => {
    for (const recipe of recipes) {
      if (interrupted.signal.aborted || !(await test(recipe, tabyard, extras))) process.exitCode = 1;
    }
  });
  console.log(`transcripts and logs: ${allResults}`);
}

function readArguments() {
  try {
    return parseArgs({
      options: {
        ocr: { type: 'boolean' },
        replay: { type: 'boolean' },
        park: { type: 'boolean' },
        late: { type: 'boolean' },
        forms: { type: 'boolean' },
        gated: { type: 'boolean' },
        listed: { type: 'boolean' },
        explore: { type: 'boolean' },
      },
      allowPositionals: true,
    });
  } catch (error) {
    throw refuse(/** @type {Error} */ (error).message);
  }
}

// Ending the servers makes the work in hand fail, and so remove its folders on the way out.
const interrupted = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => {
    interrupted.abort();
    stopEverything();
  });
}

const { values, positionals } = readArguments();
if (values.explore && positionals.length !== 1) refuse('--explore takes one application');
if (values.park && !values.replay) refuse('--park goes with --replay');
if (values.replay && values.forms) refuse('--forms would add to the script that --replay runs');
if (values.gated && Object.keys(values).length > 1) refuse('--gated goes with no other option');
if (values.gated && positionals.some(name => !gated.includes(name))) refuse(`--gated takes ${gated.join(', ')}`);
const all = values.gated ? gated : known;
const recipes = await Promise.all((positionals.length ? positionals : all).map(load));
await (values.explore ? explore(recipes[0]) : testAll(recipes, values));
