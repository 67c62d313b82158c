import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';

/** @typedef {(statement: string) => Promise<string>} Sql */

const STATEMENT_LIMIT_MS = 180_000;

/**
 * Connects as the superuser, because row-level security binds the service's own role.
 * @param {string} dataDir
 * @returns {Sql}
 */
export function connectToPrivateCluster(dataDir) {
  const args = [
    ...['--no-psqlrc', '--quiet', '--tuples-only', '--no-align', '--no-password'],
    ...[`--host=${path.join(dataDir, 'postgres')}`, '--port=5432'],
    ...['--username=postgres', '--dbname=tabyard'],
  ];
  return async statement => {
    const options = { env: { PATH: process.env.PATH }, timeout: STATEMENT_LIMIT_MS };
    const { stdout } = await promisify(execFile)('psql', [...args, '-c', statement], options);
    return stdout.trim();
  };
}

/**
 * Copies every session with its steps until there are `factor` times as many.
 * @param {Sql} sql
 * @param {number} factor
 */
export async function multiplyRows(sql, factor) {
  const count = async (/** @type {string} */ table) => Number(await sql(`select count(*) from ${table}`));
  const original = await count('sessions');
  const copyOf = (/** @type {string} */ id) => `md5(${id}::text || '/${original}/' || copy)::uuid`;
  const copySessions = await copyStatement(sql, 'sessions', factor, {
    id: copyOf('id'),
    created_at: "created_at - copy * interval '1 millisecond'",
  });
  const copySteps = await copyStatement(sql, 'steps', factor, { session_id: copyOf('session_id') });
  await sql(`${copySessions}; ${copySteps}`);
  // Otherwise Postgres would do both in the middle of the samples.
  await sql('vacuum analyze sessions, steps');
  await sql('checkpoint');
  const stored = { sessions: await count('sessions'), steps: await count('steps') };
  if (original === 0 || stored.steps === 0) throw new Error('found no stored rows to multiply');
  return stored;
}

/**
 * Asks the catalogue for the columns, so that a migration does not break the benchmark.
 * @param {Sql} sql
 * @param {string} table
 * @param {number} factor
 * @param {Record<string, string>} overrides Expressions for the columns that differ in a copy.
 */
async function copyStatement(sql, table, factor, overrides) {
  const listing = await sql(`select quote_ident(attname) from pg_attribute
    where attrelid = '${table}'::regclass and attnum > 0 and not attisdropped
      and attidentity = '' and attgenerated = ''`);
  const columns = listing.split('\n');
  const values = columns.map(column => overrides[column] ?? column);
  return `insert into ${table} (${columns.join()})
    select ${values.join()} from ${table}, generate_series(1, ${factor - 1}) as copy`;
}
