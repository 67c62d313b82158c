// Taking control of a session, and handing it back. Whatever a person does to the page takes control first.

import { onSubmit } from './actions.js';
import { find, setText } from './dom.js';

/** @import { Frame } from './types.js' */

/** Control lapses after 30 s without a request, and a browser tab that is out of sight makes none by itself. */
const RENEWAL_MS = 10_000;

export class Control {
  #root;
  #post;
  #isMine = false;
  /** @type {Promise<unknown> | undefined} */
  #taking;
  #changedAt = -Infinity;
  #renewedAt = -Infinity;
  /** Called when control has passed to this person, or from them. */
  onChange = () => {};
  /** Input that came later would take control again. */
  beforeHandBack = async () => {};

  /**
   * @param {HTMLElement} root
   * @param {(tool: string, input: object) => Promise<unknown>} post
   * @param {AbortSignal} signal
   */
  constructor(root, post, signal) {
    this.#root = root;
    this.#post = post;
    const form = find(root, '.hand-back', HTMLFormElement);
    onSubmit(form, async () => {
      await this.beforeHandBack();
      await post('hand_back', { note: find(form, 'input', HTMLInputElement).value });
      form.reset();
      this.#set(false);
      setText(find(root, '.handed-back'), 'Handed back. The agent goes on.');
      find(root, '.take-control').focus();
    });
    const timer = setInterval(() => {
      if (this.#isMine && performance.now() - this.#renewedAt > RENEWAL_MS / 2) post('watch', {}).catch(() => {});
    }, RENEWAL_MS);
    signal.addEventListener('abort', () => clearInterval(timer));
  }

  get isMine() {
    return this.#isMine;
  }

  /** Also while the request for it is on its way. */
  get isClaimed() {
    return this.#isMine || this.#taking !== undefined;
  }

  async take() {
    if (this.#isMine) return;
    this.#taking ??= this.#post('take_control', {})
      .then(() => this.#set(true))
      .finally(() => (this.#taking = undefined));
    await this.#taking;
  }

  /**
   * @param {Frame} frame
   * @param {number} askedAt A frame from before the latest change would undo that.
   */
  show({ control, needs_human: request, may_control: mayControl }, askedAt) {
    if (askedAt < this.#changedAt || this.#taking) return;
    this.#renewedAt = askedAt;
    if ((control === 'you') !== this.#isMine) this.#set(control === 'you');
    this.#root.dataset.control = control;
    this.#root.classList.toggle('view-only', !mayControl);
    find(this.#root, '.help').hidden = !request;
    setText(find(this.#root, '.help p'), request ?? '');
    if (request) setText(find(this.#root, '.handed-back'), '');
  }

  /** @param {boolean} isMine */
  #set(isMine) {
    this.#isMine = isMine;
    this.#changedAt = performance.now();
    this.#root.dataset.control = isMine ? 'you' : 'agent';
    setText(find(this.#root, '.take-control'), isMine ? 'Use keyboard' : 'Take control');
    setText(find(this.#root, '.handed-back'), '');
    this.onChange();
  }
}
