// For widgets that are libraries and have no server of their own.

import { join } from 'node:path';
import { fixture } from './application.js';
import { api } from './http.js';

/** @typedef {import('./application.js').Site} Site */

/**
 * @param {Site} site
 * @param {string} page A file in fixtures/.
 */
export function servePage({ serve, port, installed }, page) {
  const server = new URL('page-server.js', import.meta.url).pathname;
  return serve(process.execPath, [server, String(port), fixture(page), join(installed, 'node_modules')]);
}

/** @param {Site} site */
export const savedByPage = site => api(`${site.url}/saved`);
