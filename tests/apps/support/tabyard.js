// The service under test.

import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort, run, Server } from './processes.js';

/** @typedef {{ url: string, token: string, oracleToken: string, approverToken: string }} Tabyard */

/**
 * @template T
 * @param {{ binary: string, log: string }} files
 * @param {(tabyard: Tabyard) => Promise<T>} use
 */
export async function withTabyard({ binary, log }, use) {
  const folder = await mkdtemp(join(tmpdir(), 'tabyard-apps-'));
  // Under root, Postgres runs as another user, who must reach the folder.
  await chmod(folder, 0o755);
  const address = `127.0.0.1:${await freePort()}`;
  const env = { TABYARD_DATA_DIR: join(folder, 'data'), TABYARD_LISTEN: address, TABYARD_EGRESS_ALLOW: '127.0.0.1' };
  const server = new Server(binary, ['serve'], { env, log });
  try {
    await server.answers(`http://${address}/readyz`);
    const tokenFor = async (/** @type {string} */ scopes) =>
      (await run(binary, ['token', '--tenant', 'applications', '--scope', scopes, '--ttl', '1d'], { env })).trim();
    // Without the `evaluate` scope, no model's task can run a script.
    return await use({
      url: `http://${address}`,
      token: await tokenFor('secrets,cdp'),
      oracleToken: await tokenFor('evaluate'),
      approverToken: await tokenFor('approve'),
    });
  } finally {
    await server.stop();
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
