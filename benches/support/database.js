import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { descendants, readProc } from "./processes.js";

/** @typedef {(statement: string) => Promise<string>} Sql */

const STATEMENT_LIMIT_MS = 180_000;

/**
 * Reaches the cluster in `dataDir` as the service does. Postgres itself says how: its lock file
 * names the socket, and the title of a connection's process names the role and the database.
 * @param {string} dataDir
 * @returns {Sql}
 */
export function connectToPrivateCluster(dataDir) {
  const lockFile = fs
    .readdirSync(dataDir, { recursive: true, encoding: "utf8" })
    .find((file) => path.basename(file) === "postmaster.pid");
  const connection = descendants()
    .map(({ pid }) => readProc(pid, "cmdline").match(/^postgres: (\S+) (\S+) \[local\]/))
    .find(Boolean);
  if (!lockFile || !connection) throw new Error("the service is not using a private cluster");
  const [, , , port, socketDir] = fs.readFileSync(path.join(dataDir, lockFile), "utf8").split("\n");
  const [, user, database] = connection;
  const args = [
    ...["--no-psqlrc", "--quiet", "--tuples-only", "--no-align", "--no-password"],
    ...[`--host=${socketDir}`, `--port=${port}`, `--username=${user}`, `--dbname=${database}`],
  ];
  return async (statement) => {
    const options = { env: { PATH: process.env.PATH }, timeout: STATEMENT_LIMIT_MS };
    const { stdout } = await promisify(execFile)("psql", [...args, "-c", statement], options);
    return stdout.trim();
  };
}

/**
 * Copies every session with its steps until there are `factor` times as many.
 * @param {Sql} sql
 * @param {number} factor
 */
export async function multiplyRows(sql, factor) {
  const count = async (/** @type {string} */ table) =>
    Number(await sql(`select count(*) from ${table}`));
  const original = await count("sessions");
  const copyOf = (/** @type {string} */ id) => `md5(${id}::text || '/${original}/' || copy)::uuid`;
  const copySessions = await copyStatement(sql, "sessions", factor, {
    id: copyOf("id"),
    created_at: "created_at - copy * interval '1 millisecond'",
  });
  const copySteps = await copyStatement(sql, "steps", factor, { session_id: copyOf("session_id") });
  await sql(`${copySessions}; ${copySteps}`);
  // Otherwise autovacuum would do this in the middle of the samples.
  await sql("vacuum analyze sessions, steps");
  const stored = { sessions: await count("sessions"), steps: await count("steps") };
  if (original === 0 || stored.steps === 0) throw new Error("found no stored rows to multiply");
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
  const columns = listing.split("\n");
  const values = columns.map((column) => overrides[column] ?? column);
  return `insert into ${table} (${columns.join()})
    select ${values.join()} from ${table}, generate_series(1, ${factor - 1}) as copy`;
}
