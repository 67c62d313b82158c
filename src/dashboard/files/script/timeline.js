import { allowedWrites } from './allowed-writes.js';
import { bar, element, find, setChildren, setText } from './dom.js';
import { dateAndTime, duration, shortUrl, timeOfDay } from './format.js';
import { Screenshots } from './screenshots.js';
import { ACTORS, isHeld, resultOf, summaryOf } from './step-words.js';

/** @import { Api } from './api.js' */
/** @import { Stepper } from './stepper.js' */
/** @import { RunningCall, Step } from './types.js' */

/** @typedef {Step & {count: number, index: number}} Row */

const PAGE_SIZE = '100';
const FULL_BAR_MS = 10_000;

/** A session's steps, oldest first. */
export class Timeline {
  #root;
  #api;
  #path;
  #screenshots;
  #stepper;
  #showAllowedWrites;
  /** The last page has no cursor after it, so it is read again for new steps. */
  #lastPage = { cursor: '', shown: 0 };
  #totals = { steps: 0, failed: 0, ms: 0 };
  /** @type {Row | undefined} */
  #inputRun;

  /**
   * @param {HTMLElement} root
   * @param {Api} api
   * @param {string} sessionPath
   * @param {AbortSignal} signal
   * @param {Stepper} stepper Is given the steps, and shows the one that is picked.
   */
  constructor(root, api, sessionPath, signal, stepper) {
    this.#root = root;
    this.#api = api;
    this.#path = `${sessionPath}/timeline`;
    this.#screenshots = new Screenshots(find(root, '.lightbox', HTMLDialogElement), api, signal);
    this.#stepper = stepper;
    this.#showAllowedWrites = allowedWrites(root);
    stepper.onMove = index => {
      root.querySelector('[aria-current]')?.removeAttribute('aria-current');
      const button = root.querySelector(`[data-index="${index}"]`);
      button?.setAttribute('aria-current', 'step');
      button?.scrollIntoView({ block: 'nearest' });
    };
  }

  /**
   * @param {RunningCall[]} calls
   * @returns {boolean} Whether one has ended.
   */
  showRunning(calls) {
    const [foot, agents] = [find(this.#root, 'tfoot'), calls.filter(call => call.tool !== 'input')];
    const hasEnded = agents.length < foot.children.length;
    const cells = (/** @type {RunningCall} */ { tool, actor, at }) => [
      timeOfDay(at),
      tool,
      element('span', { class: 'badge' }, 'running'),
      '',
      ACTORS[actor],
      '',
      '',
      '',
    ];
    setChildren(
      foot,
      agents.map(call => element('tr', {}, ...cells(call).map(cell => element('td', {}, cell)))),
    );
    return hasEnded;
  }

  async update() {
    this.#root.hidden = false;
    while (this.#root.isConnected) {
      const { cursor, shown } = this.#lastPage;
      /** @type {{steps: Step[], next_cursor: string | null, allowed_writes: string[]}} */
      const { steps, next_cursor, allowed_writes } = await this.#api.get(this.#path, {
        limit: PAGE_SIZE,
        ...(cursor && { cursor }),
      });
      this.#showAllowedWrites(allowed_writes);
      this.#append(steps.slice(shown));
      this.#lastPage = next_cursor ? { cursor: next_cursor, shown: 0 } : { cursor, shown: steps.length };
      if (!next_cursor) break;
    }
  }

  /** @param {Step[]} steps */
  #append(steps) {
    const totals = this.#totals;
    for (const step of steps) {
      totals.steps += 1;
      totals.failed += step.failure ? 1 : 0;
      totals.ms += step.duration_ms;
      this.#show(step, this.#stepper.steps.push(step) - 1);
      // A full record has a picture of every step, which the stepper shows.
      if (step.screenshot_path && !this.#stepper.steps[0].snapshot)
        find(this.#root, '.filmstrip').append(this.#still(step.screenshot_path, step.at));
    }
    setText(find(this.#root, '.empty'), totals.steps ? '' : 'No steps yet.');
    const parts = [
      `${totals.steps} ${totals.steps === 1 ? 'step' : 'steps'}`,
      totals.failed && `${totals.failed} failed`,
      duration(totals.ms),
    ];
    setText(find(this.#root, '.totals'), parts.filter(Boolean).join(' · '));
  }

  /**
   * Each key that a person strikes is a step, so a run of them shares one row.
   * @param {Step} step
   * @param {number} index
   */
  #show(step, index) {
    const body = find(this.#root, 'tbody');
    const isInput = step.tool === 'input' && !step.failure && !step.writes.some(isHeld);
    const run = isInput && this.#inputRun?.url === step.url ? this.#inputRun : undefined;
    const shown = run
      ? { ...run, duration_ms: run.duration_ms + step.duration_ms, count: run.count + 1 }
      : { ...step, count: 1, index };
    if (run) body.lastElementChild?.remove();
    body.append(this.#row(shown));
    this.#inputRun = isInput ? shown : undefined;
  }

  /**
   * @param {string} path
   * @param {string} at
   */
  #still(path, at) {
    return element(
      'li',
      { class: 'hint' },
      this.#screenshots.thumbnail(path, `Screenshot at ${timeOfDay(at)}`),
      timeOfDay(at),
    );
  }

  /** @param {Row} row */
  #row(row) {
    const { tool, actor, count, index, at, duration_ms: ms, url, failure, screenshot_path: screenshot } = row;
    const [summary, result] = [summaryOf(row), resultOf(row)];
    const made = element(
      'tr',
      { class: failure ? 'failed' : '' },
      element('td', { class: 'muted', title: dateAndTime(at) }, `${index + 1} · ${timeOfDay(at)}`),
      element(
        'td',
        {},
        element(
          'button',
          { class: 'show-step', 'data-index': String(index), title: `Show step ${index + 1}` },
          element('code', {}, tool),
        ),
        count > 1 ? ` × ${count}` : '',
      ),
      element('td', {}, element('span', { class: `badge ${result.tone}` }, result.words)),
      // On a square-root scale, 20 ms and 5 s can both be read.
      element('td', {}, bar(Math.sqrt(ms / FULL_BAR_MS)), duration(ms)),
      element('td', {}, ACTORS[actor]),
      element('td', { class: 'clipped what', title: summary }, summary),
      element('td', { class: 'clipped', title: url }, shortUrl(url)),
      element('td', {}, screenshot ? this.#screenshots.thumbnail(screenshot, `Screenshot at ${timeOfDay(at)}`) : ''),
    );
    made.addEventListener(
      'click',
      ({ target }) => target instanceof Element && !target.closest('.thumbnail') && this.#stepper.show(index),
    );
    return made;
  }
}
