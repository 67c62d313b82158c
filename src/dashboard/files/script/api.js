import { wordsFor } from './problems.js';

/** Reads are repeated anyway, so one that hangs is given up soon. */
const READ_TIMEOUT_MS = 8_000;
const ACTION_TIMEOUT_MS = 45_000;
const OUTAGES = ['unreachable', 'database_unavailable', 'connection_failed'];

let clockOffsetMs = 0;
/** The time by the service's clock, to a second or two. A person's own may be far off. */
export const serviceNow = () => Date.now() + clockOffsetMs;

/** A problem reply, or the lack of any reply. */
export class ApiError extends Error {
  /** @param {import('./types.js').Problem} problem */
  constructor(problem) {
    super(wordsFor(problem));
    this.code = problem.error;
  }
}

/**
 * @typedef {object} Credentials
 * @property {string} token It only ever travels in a header.
 * @property {string} person Tells this browser tab from other people's.
 * @property {(error: ApiError) => void} [onUnauthorized]
 * @property {(askedAt: number) => void} [onAnswer] Called for each success.
 */

/** The API as one person. Its requests end with its signal, so that no reply outlives the view that asked. */
export class Api {
  #credentials;
  #signal;

  /**
   * @param {Credentials} credentials
   * @param {AbortSignal} signal
   */
  constructor(credentials, signal) {
    this.#credentials = credentials;
    this.#signal = signal;
  }

  /** @param {AbortSignal | undefined} signal */
  until(signal) {
    return signal ? new Api(this.#credentials, AbortSignal.any([this.#signal, signal])) : this;
  }

  /**
   * @param {string} path
   * @param {Record<string, string>} [query]
   */
  async get(path, query) {
    return this.#json(await this.#send('GET', query ? `${path}?${new URLSearchParams(query)}` : path, READ_TIMEOUT_MS));
  }

  /**
   * @param {string} path
   * @param {object} body
   */
  async post(path, body) {
    const timeoutMs = path.endsWith('/watch') ? READ_TIMEOUT_MS : ACTION_TIMEOUT_MS;
    return this.#json(await this.#send('POST', path, timeoutMs, JSON.stringify(body)));
  }

  /** @param {string} path */
  async delete(path) {
    await this.#send('DELETE', path, ACTION_TIMEOUT_MS);
  }

  /** @param {string} path */
  blob(path) {
    return this.#send('GET', path, ACTION_TIMEOUT_MS);
  }

  /** @param {Blob} body */
  async #json(body) {
    const text = await body.text();
    this.#signal.throwIfAborted();
    return JSON.parse(text);
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {number} timeoutMs
   * @param {string} [body]
   */
  async #send(method, path, timeoutMs, body) {
    const { token, person, onUnauthorized, onAnswer } = this.#credentials;
    const headers = {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      'x-tabyard-person': person,
    };
    const [askedAt, signal] = [performance.now(), AbortSignal.any([this.#signal, AbortSignal.timeout(timeoutMs)])];
    const response = await fetch(path, { method, headers, body, signal }).catch(() => undefined);
    const content = await response?.blob().catch(() => undefined);
    this.#signal.throwIfAborted();
    if (response?.ok && content) {
      const offsetMs = Date.parse(response.headers.get('date') ?? '') - Date.now();
      // The header has whole seconds, and a countdown should not jitter.
      if (Math.abs(offsetMs - clockOffsetMs) > 2000) clockOffsetMs = offsetMs;
      onAnswer?.(askedAt);
      return content;
    }
    // A proxy in front of the service may answer for it.
    const problem = content?.type.includes('problem+json') && (await this.#json(content));
    const error = new ApiError(
      problem || { error: 'unreachable', detail: '', effect: path.endsWith('/watch') || !body ? 'none' : 'started' },
    );
    if (response?.status === 401) onUnauthorized?.(error);
    throw error;
  }
}

/** @param {string} id */
export const sessionPath = id => `/v1/sessions/${encodeURIComponent(id)}`;

/** @param {unknown} error */
export const messageOf = error => (error instanceof Error ? error.message : String(error));

/** @type {(error: unknown, ...codes: string[]) => boolean} */
export const hasCode = (error, ...codes) => error instanceof ApiError && codes.includes(error.code);

/** @param {unknown} error */
export const isOutage = error => hasCode(error, ...OUTAGES);

/** @param {unknown} error Whether it only says that nobody wants the reply any more. */
export const isAbort = error => error instanceof DOMException && error.name === 'AbortError';

/** `crypto.randomUUID` is missing on plain HTTP. */
export const newPersonId = () => crypto.getRandomValues(new Uint32Array(3)).join('-');
