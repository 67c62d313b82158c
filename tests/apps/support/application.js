// The shape of a file in applications/, and how one is brought up.

import { chmod, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { install } from './install.js';
import { freePort, Server } from './processes.js';
import { Recorder } from './recorder.js';

/**
 * @typedef {object} Site One running copy of an application.
 * @property {string} installed The folder of its packages.
 * @property {string} data An empty folder, removed afterwards.
 * @property {number} port Where it is to listen.
 * @property {string} url Its origin, which is that of the recorder if it has one.
 * @property {Recorder} [recorder]
 * @property {boolean} [isChanged] It is for a replay, and starts with more records, which look like those that the task uses.
 * @property {(program: string, args: string[], options?: ServeOptions) => Promise<void>} serve
 *   Starts a server with `data` as its folder and home, and waits until it is ready.
 *
 * @typedef {import('./processes.js').Options & { ready?: string | (() => Promise<unknown>) }} ServeOptions
 *   `ready` is a path that must answer, or a probe that must give a truthy answer.
 *
 * @typedef {object} Application
 * @property {import('./install.js').Packages} packages
 * @property {string} [login] For a person who explores it.
 * @property {(site: Site) => Promise<void>} start
 * @property {(agent: import('./agent.js').Agent, site: Site) => Promise<void>} [prepare] Runs before the task, and before its replay.
 * @property {(agent: import('./agent.js').Agent, site: Site) => Promise<void>} [task]
 * @property {RegExp} [unsentFields] The labels of fields that only filter a list, and that no form sends.
 * @property {boolean} [hasNoReplay] A DevTools client does a part of the task, which is not recorded.
 * @property {object[]} [reopening] Commands that bring a form back after a parking, where loading its page does not.
 * @property {Record<string, string>} [variants] Parts of the typed texts, and what a replay types instead.
 * @property {(site: Site, told: (text: string) => string) => Promise<void>} check
 *   Throws unless the application holds the task's result. Uses no browser. `told` turns a text of the task into that of the run.
 */

/** @param {string} name */
export const fixture = name => new URL(`../fixtures/${name}`, import.meta.url).pathname;

/**
 * Installs and starts an application, hands it to `use`, and ends it.
 * @template T
 * @param {Application} application
 * @param {{ installed: string, results: string, isRecorded?: boolean, isChanged?: boolean }} options
 * @param {(site: Site) => Promise<T>} use
 */
export async function withSite(application, { installed, results, isRecorded, isChanged }, use) {
  await install(application.packages, installed);
  await mkdir(results, { recursive: true });
  const data = await mkdtemp(join(tmpdir(), 'tabyard-app-'));
  // Under root, databases run as another user, who must reach their folders.
  await chmod(data, 0o711);
  const port = await freePort();
  const recorder = isRecorded ? await Recorder.start(port) : undefined;
  const url = `http://127.0.0.1:${recorder?.port ?? port}`;
  /** @type {Server[]} */
  const servers = [];
  /** @type {Site['serve']} */
  const serve = (program, args, { env, user, cwd = data, ready = '/' } = {}) => {
    const server = new Server(program, args, {
      cwd,
      user,
      env: { HOME: data, ...env },
      log: join(results, 'server.log'),
    });
    servers.push(server);
    return typeof ready === 'string' ? server.answers(url + ready) : server.passes(ready);
  };
  const site = { installed, data, port, url, recorder, isChanged, serve };
  try {
    await application.start(site);
    return await use(site);
  } finally {
    recorder?.stop();
    // An application ends before the database that it needs.
    for (const server of servers.reverse()) await server.stop();
    await rm(data, { recursive: true, force: true, maxRetries: 3 });
  }
}
