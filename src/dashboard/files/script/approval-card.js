// One held write, and its answer. It keeps its size when it ends, so that the next one stays where it is.

import { hasCode, isAbort, isOutage, messageOf, serviceNow } from './api.js';
import { element, find, mount, setText } from './dom.js';
import { exactLine, exactLines } from './exact-text.js';
import { timeLeft } from './format.js';
import { steadyFrom } from './steady-button.js';

/** @import { Api } from './api.js' */
/** @import { Approval } from './types.js' */

const RESULT_SHOWN_MS = 15_000;
const GONE = 'No longer waiting: it was answered elsewhere, ran out of time, or its page gave it up.';
const GONE_IN_DOUBT = 'No longer waiting. Your answer got no reply, so it may or may not have been sent.';

export class ApprovalCard {
  root = element('li');
  #api;
  #write;
  #note;
  #buttons;
  #steadyFrom;
  /** @type {'waiting' | 'answering' | 'answered' | 'too_late' | 'gone'} */
  #state = 'waiting';
  #changedAt = 0;
  #isInDoubt = false;

  /**
   * @param {Approval} write
   * @param {Api} api
   */
  constructor(write, api) {
    const { root } = this;
    this.#api = api;
    this.#write = write;
    mount(root, 'approval');
    find(root, '.address').append(...addressOf(write));
    find(root, '.body').append(exactLines(write.body));
    find(root, '.body').hidden = !write.body;
    this.#note = find(root, 'input', HTMLInputElement);
    this.#buttons = [find(root, '.approve'), find(root, '.refuse')];
    this.#steadyFrom = steadyFrom(this.#buttons[0]);
    for (const button of this.#buttons) {
      let isPressedEarly = false;
      button.addEventListener('pointerdown', () => (isPressedEarly = !this.#takesAnswer()));
      button.addEventListener('click', ({ detail: clicks }) => {
        if (this.#takesAnswer() && !(clicks > 0 && isPressedEarly)) this.#answer(button.matches('.approve'));
      });
    }
  }

  get hasEnded() {
    return this.#state !== 'waiting' && this.#state !== 'answering';
  }

  /** Whether it can go unasked. Bad news stays, and so does a note that was not sent. */
  get isStale() {
    const isPlain = this.#state === 'answered' || (this.#state === 'gone' && !this.#isInDoubt && !this.#note.value);
    return isPlain && performance.now() - this.#changedAt > RESULT_SHOWN_MS;
  }

  /** @param {boolean} isListed A write also drops off the list for as long as its node is out of touch. */
  setListed(isListed) {
    if (this.#state === 'waiting' && !isListed) this.#set('gone', this.#isInDoubt ? GONE_IN_DOUBT : GONE);
    if (this.#state === 'gone' && isListed) this.#set('waiting', '');
  }

  /** Keeps up with the time and the layout. */
  tick() {
    const isCut = [...this.root.querySelectorAll('.scroller')].some(it => it.scrollHeight > it.clientHeight + 1);
    setText(find(this.root, '.extent'), isCut ? 'Scroll to read it all.' : this.#write.body ? '' : 'It has no body.');
    const left = Date.parse(this.#write.expires_at) - serviceNow();
    setText(find(this.root, '.time-left'), this.#state === 'waiting' ? timeLeft(left) : '');
    const isOff = String(!this.#takesAnswer());
    for (const button of this.#buttons) if (button.ariaDisabled !== isOff) button.ariaDisabled = isOff;
  }

  #takesAnswer() {
    return this.#steadyFrom() <= performance.now() && this.#state === 'waiting';
  }

  /** @param {boolean} approve */
  async #answer(approve) {
    this.#set('answering', approve ? 'Approving…' : 'Refusing…');
    try {
      await this.#api.post(`/v1/approvals/${this.#write.approval_id}`, { approve, note: this.#note.value });
      if (approve) this.#set('answered', 'Approved. It is on its way to the site.', 'good');
      else this.#set('answered', 'Refused. It was not sent.');
    } catch (error) {
      if (isAbort(error)) return;
      const isOver = hasCode(error, 'approval_ended', 'not_found', 'session_not_found');
      const lead = isOver && !this.#isInDoubt ? 'Your answer came too late. ' : '';
      this.#isInDoubt ||= isOutage(error) || hasCode(error, 'internal_error');
      this.#set(isOver ? 'too_late' : 'waiting', lead + messageOf(error), 'bad');
    }
  }

  /**
   * @param {'waiting' | 'answering' | 'answered' | 'too_late' | 'gone'} state
   * @param {string} words
   */
  #set(state, words, tone = '') {
    [this.#state, this.#changedAt] = [state, performance.now()];
    this.#note.readOnly = state !== 'waiting';
    this.root.classList.toggle('ended', this.hasEnded);
    find(this.root, '.result').dataset.tone = tone;
    setText(find(this.root, '.result'), words);
    this.tick();
  }
}

/**
 * The host stands out, since a user name or a path can be made to look like one.
 * @param {Approval} write
 */
function addressOf({ method, url }) {
  const [, before = '', host = '', after = url] = /^(\w+:\/\/(?:[^/?#]*@)?)([^/?#]*)(.*)$/s.exec(url) ?? [];
  const bold = (/** @type {string} */ text) => element('b', {}, exactLine(text));
  return [bold(method), ' ', exactLine(before), bold(host), exactLine(after)];
}
