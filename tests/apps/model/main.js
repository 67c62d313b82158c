// Run by scripts/model-tasks; tests/apps/README.md is the manual.

import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { createServer, request } from 'node:http';
import { join, resolve } from 'node:path';
import { json, text } from 'node:stream/consumers';
import { withSite } from '../support/application.js';
import { stopEverything } from '../support/processes.js';
import { ROUNDS } from './tasks.js';
import { Trial } from './trial.js';

/** @import { Site } from '../support/application.js' */
/** @import { Prepared } from './trial.js' */

const USAGE = `usage: scripts/model-tasks FOLDER serve ROUND COMMAND...   start a round's applications for an MCP server
       scripts/model-tasks FOLDER tools                    the server's instructions and tools
       scripts/model-tasks FOLDER next                     end the task in hand, and print the next
       scripts/model-tasks FOLDER call TOOL [JSON]         call a tool`;

const [given, verb, ...rest] = process.argv.slice(2);
const folder = resolve(given ?? '.');
const socketPath = join(folder, 'socket');
const cache = resolve(process.env.TEST_APPS_CACHE ?? 'target/test-apps');

/**
 * Starts the application of each task that is not prepared yet, once, and then hands all to `use`.
 * @param {import('./tasks.js').Task[]} tasks
 * @param {Prepared[]} prepared
 * @param {(prepared: Prepared[]) => Promise<void>} use
 * @returns {Promise<void>}
 */
async function withApplications([task, ...later], prepared, use) {
  if (!task) return use(prepared);
  const application = (await import(`../applications/${task.application}.js`)).default;
  const goOn = (/** @type {Site} */ site) => withApplications(later, [...prepared, { task, application, site }], use);
  const running = prepared.find(other => other.application === application);
  const folders = { installed: join(cache, 'installed', task.application), results: join(folder, task.application) };
  return running ? goOn(running.site) : withSite(application, folders, goOn);
}

/** @param {Trial} trial */
async function serve(trial) {
  const server = createServer(async (incoming, response) => {
    try {
      const [asked, tool, input] = /** @type {string[]} */ (await json(incoming));
      const reply = await (asked === 'call'
        ? trial.call(tool, input)
        : asked === 'next'
          ? trial.next()
          : trial.tools());
      response.end(reply ?? 'That was the last task.');
      if (reply === undefined) server.close();
    } catch (error) {
      response.writeHead(400).end(/** @type {Error} */ (error).message);
    }
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => (server.close(), stopEverything()));
  await once(server.listen(socketPath), 'listening');
  console.log('ready');
  await once(server, 'close');
  await trial.disconnect();
  console.log(trial.summary());
}

const round = ROUNDS[Number(rest[0]) - 1];
if (verb === 'serve' && round && rest.length > 1) {
  await mkdir(folder, { recursive: true });
  await withApplications(round, [], prepared => serve(new Trial(prepared, rest.slice(1), folder)));
} else if (['tools', 'next', 'call'].includes(verb)) {
  const asking = request({ socketPath, method: 'POST', agent: false }).end(JSON.stringify([verb, ...rest]));
  const [response] = await once(asking, 'response');
  console.log(await text(response));
  process.exitCode = response.statusCode === 200 ? 0 : 1;
} else {
  console.error(USAGE);
  process.exitCode = 2;
}
