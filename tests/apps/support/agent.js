// Uses tabyard as a model does: tools in, text out, and nothing but ids and visible texts for targets.

import { Memory, UNKNOWN_ID } from './memory.js';
import { until } from './until.js';

/** @typedef {string | RegExp} Target An id or visible text as tabyard takes it, or a pattern for the first of `ids`. */

const CALL_MS = 150_000;
// A batch answers 200 also when a command fails; its results then have an error.
const FAILED_COMMAND = /^results \(.*\berror\b/m;
const VIEWPORT = { viewport_width: 1440, viewport_height: 900 };

export class Agent {
  calls = 0;
  characters = 0;
  /** The latest reply, with what it has folded filled in from those before it, as a model that remembers them has it. */
  reply = '';
  sessionId = '';
  /** @type {string[]} */
  transcript = [];
  /** @type {string[]} */
  faults = [];
  /** @type {import('./late.js').LateResults | undefined} */
  lateResults;
  /** Further options of each open. */
  openOptions = {};
  #memory = new Memory();

  /**
   * @param {import('./tabyard.js').Tabyard} tabyard
   * @param {(name: string) => Promise<void>} moment Called by a task where the screen is worth comparing with the snapshot.
   */
  constructor(tabyard, moment) {
    this.tabyard = tabyard;
    this.moment = moment;
  }

  /**
   * A request that is no part of the task, and is not counted.
   * @param {string} path
   * @param {object} [body]
   */
  request(path, body, accept = '*/*', method = body ? 'POST' : 'GET') {
    return fetch(this.tabyard.url + path, {
      method,
      headers: { Authorization: `Bearer ${this.tabyard.token}`, Accept: accept, 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(CALL_MS),
    });
  }

  /**
   * @param {string} tool
   * @param {object} input
   */
  async call(tool, input = {}) {
    const response = await this.request(
      `/v1/tools/browser_${tool}`,
      { session_id: this.sessionId || undefined, ...input },
      'text/plain',
    );
    const step = `${tool} ${JSON.stringify(input)}`;
    const text = await response.text();
    this.reply = this.#memory.unfold(text);
    this.calls += 1;
    this.characters += [...text].length;
    this.transcript.push(`>>> ${step}\n${text}`);
    const [head] = this.reply.split('\n\n');
    if (!response.ok || FAILED_COMMAND.test(head)) throw new Error(`${step}\n${head.slice(0, 700)}`);
    await this.lateResults?.lookAgain(this, step);
    return this.reply;
  }

  /**
   * @param {string} url
   * @param {object} [options]
   */
  async open(url, options) {
    await this.call('open', { url, ...VIEWPORT, record: 'full', ...this.openOptions, ...options });
    this.sessionId = /^session_id: (\S+)$/m.exec(this.reply)?.[1] ?? '';
  }

  async close() {
    if (this.sessionId) await this.attempt(() => this.call('close'));
    this.sessionId = '';
  }

  /** @param {Target} target */
  click(target) {
    return this.call('click', { element: this.element(target) });
  }

  /**
   * @param {Target} target
   * @param {string} text
   * @param {{ press_enter?: boolean, clear_first?: boolean }} [options]
   */
  type(target, text, options) {
    return this.call('type', { element: this.element(target), text, ...options });
  }

  /** @param {...{ action: string, element?: Target, selector?: never, [field: string]: unknown }} commands */
  act(...commands) {
    return this.call('act', {
      commands: commands.map(command => ({ ...command, element: command.element && this.element(command.element) })),
    });
  }

  /**
   * For work that outlasts a call's settling, such as a kernel's start.
   * @param {string} text
   */
  waitFor(text) {
    return this.act({ action: 'waitfor', text, timeout_ms: 60_000 });
  }

  /**
   * Takes snapshots until one matches, for what `waitfor` cannot name. All but the last are left out of the figures,
   * which would otherwise depend on the machine's speed.
   * @param {RegExp} pattern
   */
  async watchFor(pattern) {
    if (pattern.test(this.reply)) return;
    const peek = () => this.request('/v1/tools/browser_snapshot', { session_id: this.sessionId }, 'text/plain');
    await until(`${pattern} in the snapshot`, async () => pattern.test(await (await peek()).text()));
    await this.call('snapshot');
  }

  /**
   * The ids in the latest reply whose `role "name" states` a pattern matches.
   * @param {RegExp} pattern
   */
  ids(pattern) {
    const controls = [...this.reply.matchAll(/\[(el_\d+)\] (.*?)(?= ?\[el_|$)/gm)];
    const found = controls.filter(([, , description]) => pattern.test(description));
    // A control whose new id was folded is named by its role and its name.
    return found.map(([, id, description]) =>
      id === UNKNOWN_ID ? (/^\S+ "(?:[^"\\]|\\.)*"/.exec(description)?.[0] ?? id) : id,
    );
  }

  /**
   * The x, y, width and height of the first of `ids`, from a reply with boxes.
   * @param {RegExp} pattern
   */
  box(pattern) {
    const [, box] = new RegExp(`\\[${this.element(pattern)}\\][^[]* box=(\\S+)`).exec(this.reply) ?? [];
    if (!box) throw new Error(`after call ${this.calls}, ${pattern} has no box`);
    return box.split(',').map(Number);
  }

  /** @param {RegExp} pattern */
  middle(pattern) {
    const [x, y, width, height] = this.box(pattern);
    return [x + width / 2, y + height / 2];
  }

  /** @param {Target} target */
  element(target) {
    const element = target instanceof RegExp ? this.ids(target)[0] : target;
    if (!element) throw new Error(`after call ${this.calls}, the snapshot has no control like ${target}`);
    return element;
  }

  /**
   * Notes a fault and goes on, so that one run shows all that the snapshot gets wrong.
   * @param {string} claim
   * @param {RegExp | boolean} evidence A pattern is looked for in the latest reply.
   */
  expect(claim, evidence) {
    const holds = evidence instanceof RegExp ? evidence.test(this.reply) : evidence;
    if (!holds) this.faults.push(`after call ${this.calls}, not so: ${claim}`);
  }

  /**
   * Notes a failure as a fault and goes on.
   * @param {() => Promise<unknown>} work
   */
  async attempt(work) {
    try {
      await work();
    } catch (error) {
      this.faults.push(/** @type {Error} */ (error).message.trimEnd());
    }
  }
}
