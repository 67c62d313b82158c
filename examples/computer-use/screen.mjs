// A tabyard session as a model that works from pictures has it: commands in, a picture and remarks out.

/** @typedef {{ action: string, value?: string, key?: string, [field: string]: unknown }} Command A command of `act`. */
/** @typedef {{ failed: boolean, remarks: string[], picture: string }} Step `picture` is a PNG in base64. */

const CALL_MS = 150_000;
const DIALOG_KEYS = new Map([['enter', true], ['return', true], ['escape', false], ['esc', false]]);

export class Screen {
  /** The latest picture. None is taken while a dialog is open. */
  #picture = '';
  /** @type {{ answer?: string } | undefined} The open dialog, with what was typed to it. */
  #dialog;

  /** @param {{ url: string, token: string, sessionId: string }} session */
  constructor(session) {
    this.session = session;
  }

  /**
   * @param {Command[]} commands
   * @returns {Promise<Step>}
   */
  async step(commands) {
    const batch = commands.flatMap((command) => this.#throughDialog(command));
    const [tool, body] = batch.length > 0 ? ['act', { commands: batch }] : ['snapshot', {}];
    const path = `/v1/sessions/${this.session.sessionId}/${tool}`;
    const response = await this.#request(path, { ...body, include_screenshot: true, snapshot_mode: 'none' });
    const reply = await response.json();
    if (!response.ok) return { failed: true, remarks: [reply.detail], picture: this.#picture };

    /** @type {{ success: boolean, detail?: string }[]} */
    const results = reply.results ?? [];
    const remarks = results.flatMap((result) => result.detail ?? []);
    this.#dialog = reply.dialog ? (this.#dialog ?? {}) : undefined;
    if (reply.dialog) {
      remarks.push(`A ${reply.dialog.type} dialog asks ${JSON.stringify(reply.dialog.message)}. Enter accepts it, and Escape dismisses it.`);
    }
    if (reply.screenshot_path) {
      this.#picture = Buffer.from(await (await this.#request(reply.screenshot_path)).arrayBuffer()).toString('base64');
    }
    return { failed: results.some((result) => !result.success), remarks, picture: this.#picture };
  }

  /**
   * A dialog is in no picture, so the model answers it with the keyboard.
   * @param {Command} command
   * @returns {Command[]}
   */
  #throughDialog(command) {
    if (!this.#dialog) return [command];
    let accept = DIALOG_KEYS.get(command.key?.toLowerCase() ?? '');
    if (command.action === 'type') {
      const [line, ...rest] = (command.value ?? '').split('\n');
      this.#dialog.answer = (this.#dialog.answer ?? '') + line;
      if (rest.length === 0) return [];
      accept = true;
    }
    if (accept === undefined) return [command];
    const { answer } = this.#dialog;
    this.#dialog = undefined;
    return [{ action: 'dialog', accept, value: answer }];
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
