// Sends a call until it is answered, or may not be sent again.

import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Answer } from './answer.js';
import { Attempts, takesKey } from './retries.js';
import type { Abortable } from './types.js';
import { ownWaitMs } from './waits.js';

export interface TabyardOptions {
  /** Default: TABYARD_URL. */
  url?: string;
  /** Default: TABYARD_TOKEN. */
  token?: string;
  /** For a call with all of its retries; 180,000 by default. The waits that it asks for, such as `timeout_ms`, come on top. */
  timeoutMs?: number;
  /** Default 4. */
  retries?: number;
  /** For your own proxy or certificates. */
  fetch?: typeof fetch;
}

export interface RequestOptions extends Abortable {
  query?: Record<string, string | number | boolean | null | undefined>;
  headers?: Record<string, string>;
}

/** A longer timer would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export class Transport {
  readonly url: string;
  readonly #token: string;
  readonly #timeoutMs: number;
  readonly #retries: number;
  readonly #fetch: typeof fetch | undefined;

  constructor(options: TabyardOptions) {
    this.url = checkedUrl(options.url ?? process.env.TABYARD_URL);
    this.#token = checkedToken(options.token ?? process.env.TABYARD_TOKEN);
    this.#timeoutMs = options.timeoutMs ?? 180_000;
    this.#retries = options.retries ?? 4;
    this.#fetch = options.fetch;
  }

  /** Throws unless the status is one of success. */
  async send(method: string, path: string, body?: unknown, options: RequestOptions = {}): Promise<Answer> {
    const url = this.#addressOf(path, options.query);
    const headers = new Headers(options.headers);
    headers.set('authorization', `Bearer ${this.#token}`);
    const hasKey = takesKey(method, path, this.#token);
    if (hasKey && !headers.has('idempotency-key')) headers.set('idempotency-key', randomUUID());
    const isJson = body !== undefined && !(body instanceof FormData);
    if (isJson) headers.set('content-type', 'application/json');
    if (isJson && method === 'GET') throw new TypeError('A GET has no body. Give `query` in the options.');
    const request = { method, headers, body: isJson ? JSON.stringify(body) : body, signal: options.signal };

    const ms = this.#timeoutMs + ownWaitMs(body) + ownWaitMs(Object.fromEntries(url.searchParams));
    const attempts = new Attempts(method, hasKey, this.#retries, ms);
    for (;;) {
      const outcome = await this.#exchange(url, request, attempts.msLeft).catch((error: unknown) => ({ error }));
      if (outcome instanceof Answer && outcome.status >= 200 && outcome.status < 300) return outcome;
      options.signal?.throwIfAborted();
      const pauseMs = outcome instanceof Answer ? attempts.afterRefusal(outcome) : attempts.afterBreak(outcome.error);
      await pause(pauseMs, options.signal);
    }
  }

  async json<Reply>(method: string, path: string, body?: unknown, options?: RequestOptions): Promise<Reply> {
    return (await this.send(method, path, body, options)).json();
  }

  /** The list `name` of every page. */
  async *items<Item>(path: string, name: string, { query, signal }: RequestOptions): AsyncGenerator<Item, void> {
    for (;;) {
      const page = await this.json<Record<string, unknown>>('GET', path, undefined, { query, signal });
      yield* page[name] as Item[];
      if (typeof page.next_cursor !== 'string') return;
      query = { ...query, cursor: page.next_cursor };
    }
  }

  #addressOf(path: string, query: RequestOptions['query'] = {}): URL {
    // Anything else could change the host, which would then get the token.
    if (!path.startsWith('/')) throw new TypeError('Give a path on the service, such as /v1/usage.');
    const url = new URL(this.url + path);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined && value !== null) url.searchParams.set(name, String(value));
    }
    return url;
  }

  // Not AbortSignal.any: Node 20 can collect a timeout's signal that only it refers to.
  async #exchange(url: URL, { signal, ...request }: RequestInit, ms: number): Promise<Answer> {
    signal?.throwIfAborted();
    const control = new AbortController();
    const abort = () => control.abort(new Error('the deadline passed'));
    const timer = setTimeout(abort, Math.min(ms, LONGEST_TIMER_MS));
    signal?.addEventListener('abort', abort);
    try {
      const response = await (this.#fetch ?? fetch)(url, { ...request, redirect: 'manual', signal: control.signal });
      return new Answer(response.status, response.headers, new Uint8Array(await response.arrayBuffer()));
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }
}

/** An abort throws the signal's own reason, as it does in `fetch`. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => signal?.throwIfAborted());
}

/** A name or an id as one part of a path. */
export function segment(text: string): string {
  if (!text || text === '.' || text === '..') throw new TypeError(`${JSON.stringify(text)} is no name or id.`);
  return encodeURIComponent(text);
}

// These two never quote the value, which may be the token in the wrong place.

function checkedUrl(text: string | undefined): string {
  if (!text) throw new TypeError("Give the service's `url`, or set TABYARD_URL.");
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname) {
    throw new TypeError('The `url` must be like http://127.0.0.1:8080, with no login and no query.');
  }
  return url.href.replace(/\/+$/, '');
}

function checkedToken(text: string | undefined): string {
  const token = text?.trim();
  if (!token) throw new TypeError('Give a `token`, or set TABYARD_TOKEN.');
  if (!/^[!-~]+$/.test(token)) throw new TypeError('The `token` has a character that no token has.');
  return token;
}
