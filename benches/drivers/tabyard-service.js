import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { cleanEnvironment, IS_ROOT } from '../support/chromium.js';
import { freePort, loopbackClient } from '../support/http.js';
import { launch } from '../support/processes.js';
import { poll } from '../support/timing.js';

/**
 * Runs `tabyard serve` on its private Postgres, with quotas that no measure reaches.
 * @param {import("../types.js").DriverSetup} setup
 */
export async function startService({ binary, chromium, scratch }) {
  const port = await freePort();
  const dataDir = path.join(scratch, 'data');
  const tempDir = path.join(scratch, 'tmp');
  for (const folder of [dataDir, tempDir]) {
    fs.mkdirSync(folder);
    fs.chmodSync(folder, 0o755);
  }
  const env = {
    ...cleanEnvironment(scratch),
    TMPDIR: tempDir,
    TABYARD_LISTEN: `127.0.0.1:${port}`,
    TABYARD_DATA_DIR: dataDir,
    TABYARD_CHROMIUM: chromium,
    TABYARD_JWT_SECRET: randomBytes(32).toString('hex'),
    TABYARD_EGRESS_ALLOW: '127.0.0.1',
    TABYARD_MAX_SESSIONS: '400',
    TABYARD_TENANT_MAX_SESSIONS: '400',
    TABYARD_TENANT_MAX_PARKED_SESSIONS: '1000000',
    TABYARD_TENANT_RATE: '100000',
    // The peers cannot have the sandbox under root.
    TABYARD_NO_SANDBOX: String(IS_ROOT),
    TABYARD_LOG: 'warn',
  };
  const server = launch(binary, ['serve'], { env });
  const request = loopbackClient(port);
  const isReady = async () => {
    server.assertRunning();
    const reply = await request('GET', '/readyz').catch(() => undefined);
    return reply?.status === 200;
  };
  await poll('/readyz', isReady, { everyMs: 50, limitMs: 60_000 }).catch(error => {
    server.assertRunning();
    throw new Error(`${error.message}: ${server.log()}`);
  });
  return {
    pid: Number(server.child.pid),
    dataDir,
    tempDir,
    request,
    stop: server.terminate,
    /** @param {string} tenant */
    issueToken(tenant) {
      // Snapshot measures change the page through `evaluate`, and `boot` connects a debugger.
      const args = ['token', '--tenant', tenant, '--scope', 'evaluate', '--scope', 'cdp', '--ttl', '2h'];
      return execFileSync(binary, args, { env, encoding: 'utf8', timeout: 30_000 }).trim();
    },
  };
}
