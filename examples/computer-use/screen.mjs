// A tabyard session as a model that works from pictures has it: commands in, a picture and remarks out.

import { AddressBar, KeyRefused } from './address-bar.mjs';
import { chordOf } from './keys.mjs';

/** @typedef {{ action: string, value?: string, key?: string, [field: string]: unknown }} Command A command of `act`. */
/** @typedef {{ failed: boolean, remarks: string[], picture: string }} Step `picture` is a PNG in base64. */

const CALL_MS = 150_000;
const DIALOG_KEYS = new Map([
  ['enter', true],
  ['escape', false],
]);

export class Screen {
  /** The latest picture. None is taken while a dialog is open. */
  #picture = '';
  /** @type {{ answer?: string } | undefined} The open dialog, with what was typed to it. */
  #dialog;
  #bar = new AddressBar();

  /** @param {{ url: string, token: string, sessionId: string }} session */
  constructor(session) {
    this.session = session;
  }

  /**
   * @param {Command[]} commands
   * @returns {Promise<Step>}
   */
  async step(commands) {
    let batch;
    try {
      batch = commands.flatMap(command =>
        this.#dialog ? this.#throughDialog(this.#dialog, command) : this.#bar.through(command),
      );
    } catch (error) {
      if (!(error instanceof KeyRefused)) throw error;
      return { failed: true, remarks: [`No action was sent to the page. ${error.message}`], picture: this.#picture };
    }
    const [tool, body] = batch.length > 0 ? ['act', { commands: batch }] : ['snapshot', {}];
    const response = await this.#call(tool, { ...body, include_screenshot: true, snapshot_mode: 'none' });
    const reply = await response.json();
    if (!response.ok) return this.#failure(reply, batch.length > 0);

    /** @type {{ success: boolean, detail?: string }[]} */
    const results = reply.results ?? [];
    const remarks = results.flatMap(result => result.detail ?? []);
    this.#dialog = reply.dialog ? (this.#dialog ?? {}) : undefined;
    if (reply.dialog) {
      remarks.push(
        `A ${reply.dialog.type} dialog asks ${JSON.stringify(reply.dialog.message)}. Enter accepts it, and Escape dismisses it.`,
      );
    }
    remarks.push(...this.#bar.remarks(reply.url));
    if (reply.screenshot_path) {
      this.#picture = Buffer.from(await (await this.#request(reply.screenshot_path)).arrayBuffer()).toString('base64');
    }
    return { failed: results.some(result => !result.success), remarks, picture: this.#picture };
  }

  /**
   * A part of the viewport, enlarged. It does not become the latest picture, since points are not counted in it.
   * @param {number[]} region
   * @returns {Promise<Step>}
   */
  async zoom(region = []) {
    const response = await this.#call('screenshot', { region, inline: true });
    const reply = await response.json();
    return response.ok ? { failed: false, remarks: [], picture: reply.data } : this.#failure(reply, true);
  }

  /**
   * @param {{ error: string, detail: string }} problem
   * @param {boolean} looksAgain A problem has neither the page's address, nor a dialog that opened between two steps.
   * @returns {Promise<Step>}
   */
  async #failure({ error, detail }, looksAgain) {
    const { remarks, picture } = looksAgain ? await this.step([]) : { remarks: [], picture: this.#picture };
    const cause = error === 'dialog_open' ? 'Nothing was done, since a dialog is open.' : detail;
    return { failed: true, remarks: [...new Set([cause, ...remarks])], picture };
  }

  /**
   * A dialog is in no picture, so the model answers it with the keyboard.
   * @param {{ answer?: string }} dialog
   * @param {Command} command
   * @returns {Command[]}
   */
  #throughDialog(dialog, command) {
    let accept = DIALOG_KEYS.get(chordOf(command));
    if (command.action === 'type') {
      const [line, ...rest] = (command.value ?? '').split('\n');
      dialog.answer = (dialog.answer ?? '') + line;
      if (rest.length === 0) return [];
      accept = true;
    }
    if (accept === undefined) return [command];
    this.#dialog = undefined;
    return [{ action: 'dialog', accept, value: dialog.answer }];
  }

  /**
   * @param {string} tool
   * @param {object} body
   */
  #call(tool, body) {
    return this.#request(`/v1/sessions/${this.session.sessionId}/${tool}`, body);
  }

  /**
   * @param {string} path
   * @param {object} [body]
   */
  #request(path, body) {
    return fetch(this.session.url + path, {
      method: body ? 'POST' : 'GET',
      headers: { Authorization: `Bearer ${this.session.token}`, 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(CALL_MS),
    });
  }
}
