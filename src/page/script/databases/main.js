// The entry of the script that reads and writes an origin's IndexedDB. Few pages need it, so it is sent when one does.
// Its types have their twins in src/context/storage/database.rs.
import { decodeField, encodeField } from './values.js';

/** @typedef {{keyPath?: string, keyPathArray?: string[]}} Keyed */
/** @typedef {Keyed & {name: string, multiEntry: boolean, unique: boolean}} Index */
/** @typedef {Keyed & {name: string, autoIncrement: boolean, indexes: Index[], records: Record<string, unknown>[]}} Store */
/** @typedef {{name: string, version: number, stores: Store[]}} Database */

const MAX_DATABASES = 100;
const RECORDS_AT_ONCE = 50;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = request =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {(keyed: {keyPath: string | string[] | null}) => Keyed} */
const describeKeyPath = ({ keyPath }) =>
  keyPath === null ? {} : typeof keyPath === 'string' ? { keyPath } : { keyPathArray: [...keyPath] };

/**
 * @param {IDBObjectStore} store
 * @param {{chars: number, isPartial: boolean}} room It is used up as records are read, and reading stops once it is below zero.
 * @returns {Promise<Store>}
 */
async function readStore(store, room) {
  const indexes = Array.from(store.indexNames, name => store.index(name));
  /** @type {Store} */
  const copy = {
    name: store.name,
    records: [],
    indexes: indexes.map(index => ({
      name: index.name,
      ...describeKeyPath(index),
      multiEntry: index.multiEntry,
      unique: index.unique,
    })),
    autoIncrement: store.autoIncrement,
    ...describeKeyPath(store),
  };
  for (let range = null; room.chars >= 0;) {
    /** @type {[IDBValidKey[], unknown[]]} */
    const [keys, values] = await Promise.all([
      resultOf(store.getAllKeys(range, RECORDS_AT_ONCE)),
      resultOf(store.getAll(range, RECORDS_AT_ONCE)),
    ]);
    for (let at = 0; at < keys.length && room.chars >= 0; at++) {
      try {
        const record = {
          ...(store.keyPath === null && encodeField('key', keys[at])),
          ...encodeField('value', values[at]),
        };
        room.chars -= JSON.stringify(record).length;
        copy.records.push(record);
      } catch {
        // A page copes better with a record that is missing than with one that has lost a part.
        room.chars -= 100;
        room.isPartial = true;
      }
    }
    if (keys.length < RECORDS_AT_ONCE) break;
    range = IDBKeyRange.lowerBound(keys.at(-1), true);
  }
  return copy;
}

/**
 * @param {string} name
 * @param {{chars: number, isPartial: boolean}} room
 * @returns {Promise<Database | undefined>} Nothing if it is larger than that, or has just been deleted.
 */
async function readDatabase(name, room) {
  const opening = indexedDB.open(name);
  opening.onupgradeneeded = () => opening.transaction?.abort();
  const database = await resultOf(opening).catch(error =>
    error.name === 'AbortError' ? undefined : Promise.reject(error),
  );
  if (!database) return undefined;
  const names = [...database.objectStoreNames];
  const transaction = names.length > 0 ? database.transaction(names) : undefined;
  // It closes once the transaction is over, so the page's own upgrade waits no longer than that.
  database.close();
  const stores = transaction
    ? await Promise.all(names.map(store => readStore(transaction.objectStore(store), room)))
    : [];
  return room.chars >= 0 ? { name, version: database.version, stores } : undefined;
}

/**
 * @param {{known: [string, number][], maxChars: number, maxTotalChars: number}} request The service has the `known` ones,
 *   by name and version, as they are.
 * @returns {Promise<{unchanged: string[], read: Database[], tooLarge: [string, number][], partial: string[]}>}
 */
async function readDatabases({ known, maxChars, maxTotalChars }) {
  /** @type {Awaited<ReturnType<typeof readDatabases>>} */
  const reply = { unchanged: [], read: [], tooLarge: [], partial: [] };
  const versions = new Map(known);
  for (const { name = '', version = 0 } of (await indexedDB.databases()).slice(0, MAX_DATABASES)) {
    if (versions.get(name) === version) {
      reply.unchanged.push(name);
      continue;
    }
    const room = { chars: Math.min(maxChars, maxTotalChars), isPartial: false };
    const database = await readDatabase(name, room);
    const size = database ? JSON.stringify(database).length : Infinity;
    if (database && size <= maxTotalChars) {
      maxTotalChars -= size;
      reply.read.push(database);
      if (room.isPartial) reply.partial.push(name);
    } else reply.tooLarge.push([name.slice(0, 1000), version]);
  }
  return reply;
}

/** @param {Database} database */
async function writeDatabase({ name, version, stores }) {
  const opening = indexedDB.open(name, version);
  /** @type {unknown} */
  let failure;
  opening.onupgradeneeded = () => {
    try {
      for (const { name, autoIncrement, keyPath, keyPathArray, indexes, records } of stores) {
        const store = opening.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
        for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
        // Two sessions of one profile may have broken a unique index between them. That costs only the later record.
        for (const record of records)
          store.put(decodeField('value', record), decodeField('key', record)).onerror = event => event.preventDefault();
      }
    } catch (error) {
      failure = error;
      opening.transaction?.abort();
    }
  };
  (await resultOf(opening).catch(error => Promise.reject(failure ?? error))).close();
}

/**
 * @param {{databases: Database[]}} request
 * @returns {Promise<string[]>} The names of those that the browser would not take.
 */
async function writeDatabases({ databases }) {
  const outcomes = await Promise.allSettled(databases.map(writeDatabase));
  return databases.filter((_, index) => outcomes[index].status === 'rejected').map(({ name }) => name);
}

/**
 * @param {string} request JSON, as the reply is.
 */
export async function runDatabaseCall(request) {
  const { call, origin: expected, ...fields } = JSON.parse(request);
  if (origin !== expected) throw new Error('this document is of another origin');
  return JSON.stringify(await (call === 'read' ? readDatabases(fields) : writeDatabases(fields)));
}
