// Asks which writes wait for approval.

import { hasCode } from './api.js';
import { poll } from './poll.js';

/** @import { Api } from './api.js' */
/** @import { Approval } from './types.js' */

export class HeldWrites {
  #api;
  /** A token's scopes never change, so one refusal ends all asking. */
  isForbidden = false;

  /** @param {Api} api */
  constructor(api) {
    this.#api = api;
  }

  /**
   * @param {Omit<Parameters<typeof poll>[0], 'task'>} polling
   * @param {Record<string, string>} query
   * @param {(writes: Approval[]) => void} show
   */
  follow(polling, query, show) {
    const task = async () => {
      if (this.isForbidden) return;
      try {
        show((await this.#api.until(polling.signal).get('/v1/approvals', query)).approvals);
      } catch (error) {
        if (!hasCode(error, 'forbidden')) throw error;
        this.isForbidden = true;
      }
    };
    poll({ ...polling, task });
  }
}
