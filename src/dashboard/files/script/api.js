const TIMEOUT_MS = 30_000;

/** A problem reply, or the lack of any reply. */
export class ApiError extends Error {
  /**
   * @param {string} code
   * @param {string} detail
   */
  constructor(code, detail) {
    super(detail);
    this.code = code;
  }
}

/** The API as one tenant. The token only ever travels in a header. */
export class Api {
  #token;
  /** @type {(error: ApiError) => void} */
  onUnauthorized = () => {};

  /** @param {string} token */
  constructor(token) {
    this.#token = token;
  }

  /**
   * @param {string} path
   * @param {Record<string, string>} [query]
   */
  async get(path, query) {
    return (await this.#send('GET', query ? `${path}?${new URLSearchParams(query)}` : path)).json();
  }

  /**
   * @param {string} path
   * @param {object} body
   */
  async post(path, body) {
    return (await this.#send('POST', path, JSON.stringify(body))).json();
  }

  /** @param {string} path */
  async delete(path) {
    await this.#send('DELETE', path);
  }

  /** @param {string} path */
  async blob(path) {
    return (await this.#send('GET', path)).blob();
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {string} [body]
   */
  async #send(method, path, body) {
    const headers = { authorization: `Bearer ${this.#token}`, 'content-type': 'application/json' };
    const response = await fetch(path, { method, headers, body, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => {
      throw new ApiError('unreachable', 'tabyard does not answer. Check that it is running.');
    });
    if (response.ok) return response;

    const problem = await response.json().catch(() => ({}));
    const error = new ApiError(problem.error ?? 'unknown', problem.detail ?? `The server answered ${response.status}.`);
    if (response.status === 401) this.onUnauthorized(error);
    throw error;
  }
}

/** @param {string} id */
export const sessionPath = (id) => `/v1/sessions/${encodeURIComponent(id)}`;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
