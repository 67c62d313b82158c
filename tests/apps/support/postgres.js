// A private Postgres for an application, with the user `ada` and no password.

import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort, run } from './processes.js';
import { unprivileged, unprivilegedFolder } from './unprivileged.js';

/** @typedef {import('./application.js').Site} Site */

/** Debian keeps the server's programs off the PATH. */
const DEBIAN = '/usr/lib/postgresql';
const versions = await readdir(DEBIAN).catch(() => []);
const env = { PATH: [...versions.map(version => join(DEBIAN, version, 'bin')), process.env.PATH].join(':') };

/**
 * @param {Site} site
 * @returns {Promise<number>} Its port.
 */
export async function servePostgres(site) {
  const folder = await unprivilegedFolder(join(site.data, 'postgres'));
  const options = { ...unprivileged, cwd: folder, env };
  await run(
    'initdb',
    ['--no-sync', '--auth=trust', '--username=ada', '--encoding=UTF8', '--locale=C', folder],
    options,
  );
  const port = await freePort();
  await site.serve('postgres', ['-D', folder, '-h', '127.0.0.1', '-p', String(port), '-k', ''], {
    ...options,
    ready: () => psql(site, 'select 1'),
  });
  return port;
}

/**
 * @param {Site} site
 * @param {string} statements
 * @returns {Promise<string>} The last one's rows, with `|` between the columns.
 */
export async function psql({ data }, statements) {
  const port = (await readFile(join(data, 'postgres/postmaster.pid'), 'utf8')).split('\n')[3];
  return (
    await run('psql', ['-XAtq', '-c', statements, `postgresql://ada@127.0.0.1:${port}/postgres`], { env })
  ).trim();
}
