// Decides whether a failed call is sent again, and when.

import type { Answer } from './answer.js';
import { TabyardError, ownProblem } from './error.js';
import type { Problem } from './openapi.js';

/** Open, fetch, parking and every tool. The other routes ignore a key. */
const ROUTES_WITH_KEYS = /^\/v1\/(sessions|fetch|tools\/[^/]+|sessions\/[^/]+\/(?!share$)[^/]+)$/;
const SHARE_TOKEN_PREFIX = 'share_';
const GATEWAY_STATUSES = [502, 503, 504];
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 8000;

export function takesKey(method: string, path: string, token: string): boolean {
  // The service ignores the key of a share's holder.
  return (
    method === 'POST' && ROUTES_WITH_KEYS.test(path.replace(/[?#].*/, '')) && !token.startsWith(SHARE_TOKEN_PREFIX)
  );
}

/** The attempts of one call. After a failure, a method gives the pause before the next, or throws the error. */
export class Attempts {
  readonly #onlyReads: boolean;
  readonly #hasKey: boolean;
  readonly #deadline: number;
  #retriesLeft: number;
  #backoffMs = FIRST_PAUSE_MS;
  #mayHaveArrived = false;

  constructor(method: string, hasKey: boolean, retries: number, ms: number) {
    this.#onlyReads = method === 'GET' || method === 'HEAD';
    this.#hasKey = hasKey;
    this.#retriesLeft = hasKey || this.#onlyReads || method === 'PUT' || method === 'DELETE' ? retries : 0;
    this.#deadline = performance.now() + ms;
  }

  get msLeft(): number {
    return Math.max(this.#deadline - performance.now(), 0);
  }

  afterBreak(error: unknown): number {
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    this.#mayHaveArrived ||= !wasNeverSent(cause);
    const why = cause instanceof Error ? cause.message || (cause as NodeJS.ErrnoException).code : String(cause);
    const effect = this.#mayHaveArrived ? 'started' : 'none';
    return this.#retry(ownProblem('connection_failed', `No reply came from tabyard: ${why}`, effect), 0, { cause });
  }

  afterRefusal(answer: Answer): number {
    const [problem, waitMs] = [answer.problem(), answer.retryAfterMs];
    if (!problem) return this.#afterForeignReply(answer.status, waitMs);
    if (answer.headers.get('idempotent-replayed') === 'true') throw new TabyardError(problem);
    if (problem.error === 'request_in_progress' && this.#hasKey) {
      // An earlier attempt is still running. Waiting for its reply uses up no retry.
      this.#mayHaveArrived = true;
      return this.#withinDeadline(problem, waitMs || 1000);
    }
    const mayPass = (answer.status === 429 || answer.status === 503) && problem.effect === 'none';
    // This refusal speaks only for the latest attempt.
    if (this.#mayHaveArrived && !this.#onlyReads) problem.effect = 'started';
    if (mayPass && waitMs !== undefined) return this.#retry(problem, waitMs);
    throw new TabyardError(problem);
  }

  #afterForeignReply(status: number, waitMs: number | undefined): number {
    this.#mayHaveArrived = true;
    const detail = `Something other than tabyard answered with status ${status}. Check the url, and any proxy.`;
    if (GATEWAY_STATUSES.includes(status) || (status === 429 && waitMs !== undefined)) {
      return this.#retry(ownProblem('connection_failed', detail, 'started', status), waitMs ?? 0);
    }
    throw new TabyardError(ownProblem('invalid_response', detail, 'started', status));
  }

  #retry(problem: Problem, leastMs: number, options?: ErrorOptions): number {
    if (this.#retriesLeft <= 0) throw new TabyardError(problem, options);
    this.#retriesLeft -= 1;
    const pauseMs = leastMs + this.#backoffMs * (0.5 + Math.random() / 2);
    this.#backoffMs = Math.min(this.#backoffMs * 2, LONGEST_PAUSE_MS);
    return this.#withinDeadline(problem, pauseMs, options);
  }

  #withinDeadline(problem: Problem, pauseMs: number, options?: ErrorOptions): number {
    if (pauseMs >= this.msLeft) throw new TabyardError(problem, options);
    return pauseMs;
  }
}

function wasNeverSent(cause: unknown): boolean {
  // A name with several addresses fails once for each.
  if (cause instanceof AggregateError) return cause.errors.every(wasNeverSent);
  const { syscall, code } = (cause ?? {}) as NodeJS.ErrnoException;
  return syscall === 'connect' || syscall === 'getaddrinfo' || code === 'UND_ERR_CONNECT_TIMEOUT';
}
