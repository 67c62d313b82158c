import { run } from './processes.js';

const PROGRAM = `
import json, sqlite3, sys
with sqlite3.connect(sys.argv[1], timeout=30) as database:
    print(json.dumps(database.execute(sys.argv[2]).fetchall()))
`;

/**
 * Runs one statement, by Python because Node 20 has no SQLite.
 * @param {string} file
 * @param {string} statement
 * @returns {Promise<any[][]>} Its rows.
 */
export const sqlite = async (file, statement) => JSON.parse(await run('python3', ['-c', PROGRAM, file, statement]));
