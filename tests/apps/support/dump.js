// An application's whole database, read outside the browser, and what differs between two readings.

import { run } from './processes.js';

/** @typedef {Record<string, Record<string, unknown>[]>} Dump Rows, by table. */

const SQLITE = `
import json, sqlite3, sys
database = sqlite3.connect(sys.argv[1], timeout=30)
database.row_factory = sqlite3.Row
tables = [row[0] for row in database.execute("select name from sqlite_master where type = 'table'")]
print(json.dumps({name: [dict(row) for row in database.execute(f'select * from "{name}"')] for name in tables}, default=repr))
`;

const MARIADB = `
$database = new mysqli('localhost', 'root', '', $argv[2], 0, $argv[1]);
foreach ($database->query('show tables')->fetch_all() as [$name]) {
    $dump[$name] = $database->query("select * from $name")->fetch_all(MYSQLI_ASSOC);
}
echo json_encode($dump, JSON_THROW_ON_ERROR);
`;

/** @type {(file: string) => Promise<Dump>} */
export const dumpSqlite = async file => JSON.parse(await run('python3', ['-c', SQLITE, file]));

/** @type {(socket: string, database: string) => Promise<Dump>} */
export const dumpMariadb = async (socket, database) => JSON.parse(await run('php', ['-r', MARIADB, socket, database]));

/**
 * A line for each row that came or went, and for each changed column of a row whose first column stayed:
 * `added TABLE ROW`, `removed TABLE ROW` and `changed TABLE.COLUMN to VALUE in ROW`.
 * @param {Dump} before
 * @param {Dump} after
 */
export function differences(before, after) {
  return Object.keys({ ...before, ...after }).flatMap(table => {
    const gone = without(before[table], after[table]);
    const lines = without(after[table], before[table]).flatMap(row => {
      const [key] = Object.keys(row);
      const index = gone.findIndex(old => old[key] === row[key]);
      if (index < 0) return [`added ${table} ${JSON.stringify(row)}`];
      const [old] = gone.splice(index, 1);
      return Object.keys(row)
        .filter(column => row[column] !== old[column])
        .map(column => `changed ${table}.${column} to ${JSON.stringify(row[column])} in ${JSON.stringify(old)}`);
    });
    return [...lines, ...gone.map(row => `removed ${table} ${JSON.stringify(row)}`)];
  });
}

/**
 * @param {Dump[string]} rows
 * @param {Dump[string]} others
 */
function without(rows = [], others = []) {
  const known = new Set(others.map(row => JSON.stringify(row)));
  return rows.filter(row => !known.has(JSON.stringify(row)));
}
