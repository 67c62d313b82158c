// The shape of a file in applications/, and how one is brought up.

import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { install } from './install.js';
import { freePort, Server } from './processes.js';

/**
 * @typedef {object} Site One running copy of an application.
 * @property {string} installed The folder of its packages.
 * @property {string} data An empty folder, removed afterwards.
 * @property {number} port
 * @property {string} url Its origin.
 * @property {(program: string, args: string[], options?: { env?: Record<string, string>, ready?: string }) => Promise<void>} serve
 *   Starts a server with `data` as its folder and home, and waits until the path `ready` answers.
 *
 * @typedef {object} Application
 * @property {import('./install.js').Packages} packages
 * @property {string} [login] For a person who explores it.
 * @property {(site: Site) => Promise<void>} start
 * @property {(agent: import('./agent.js').Agent, site: Site) => Promise<void>} [prepare] Runs before the task, and before its replay.
 * @property {(agent: import('./agent.js').Agent, site: Site) => Promise<void>} [task]
 * @property {boolean} [hasNoReplay] A DevTools client does a part of the task, which is not recorded.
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
 * @param {{ installed: string, results: string }} folders
 * @param {(site: Site) => Promise<T>} use
 */
export async function withSite(application, { installed, results }, use) {
  await install(application.packages, installed);
  await mkdir(results, { recursive: true });
  const data = await mkdtemp(join(tmpdir(), 'tabyard-app-'));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  /** @type {Server[]} */
  const servers = [];
  /** @type {Site['serve']} */
  const serve = (program, args, { env, ready = '/' } = {}) => {
    const server = new Server(program, args, {
      cwd: data,
      env: { HOME: data, ...env },
      log: join(results, 'server.log'),
    });
    servers.push(server);
    return server.answers(url + ready);
  };
  const site = { installed, data, port, url, serve };
  try {
    await application.start(site);
    return await use(site);
  } finally {
    await Promise.all(servers.map(server => server.stop()));
    await rm(data, { recursive: true, force: true, maxRetries: 3 });
  }
}
