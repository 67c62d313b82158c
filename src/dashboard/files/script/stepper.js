// One step at a time: its picture with the target marked, the call, its answer and what the agent was shown.

import { messageOf } from './api.js';
import { element, find, setText } from './dom.js';
import { duration, shortUrl } from './format.js';
import { ACTORS, eventInWords, failedWritesOf, heldWritesOf, resultOf, whatWasAsked } from './step-words.js';

/** @import { Api } from './api.js' */
/** @import { Box, Deed, Step } from './types.js' */

export class Stepper {
  /** @type {Step[]} */
  steps = [];
  /** @type {(index: number) => void} Called with -1 when no step is shown any more. */
  onMove = () => {};
  #root;
  #api;
  #index = -1;
  #loading = new AbortController();

  /**
   * @param {HTMLElement} root
   * @param {Api} api
   */
  constructor(root, api) {
    this.#root = root;
    this.#api = api;
    const onClick = (/** @type {string} */ selector, /** @type {() => void} */ run) =>
      find(root, selector).addEventListener('click', run);
    onClick('.previous', () => this.show(Math.max(this.#index - 1, 0)));
    onClick('.next', () => this.show(Math.min(this.#index + 1, this.steps.length - 1)));
    onClick('.before', () => this.#showPage(true));
    onClick('.after', () => this.#showPage(false));
    onClick('.leave', () => this.show(-1));
  }

  /** The last failure is what a reader of an ended run most likely looks for. */
  showMostTelling() {
    if (this.#index < 0)
      this.show(
        Math.max(
          this.steps.findLastIndex(step => step.failure),
          0,
        ),
      );
  }

  /** @param {number} index */
  show(index) {
    const step = this.steps[index];
    this.#index = step ? index : -1;
    this.#root.hidden = !step;
    this.onMove(this.#index);
    if (!step) return;
    this.#root.classList.toggle('bare', !this.steps.some(it => it.snapshot || it.screenshot_path));
    setText(find(this.#root, 'h2'), `Step ${index + 1} of ${this.steps.length}`);
    find(this.#root, '.account').replaceChildren(...accountOf(step));
    this.#showPage(targetsOnFirstPage(step).length > 0);
  }

  /** @param {boolean} isBefore A target is marked on the page as it was before the step, since the step may remove it. */
  async #showPage(isBefore) {
    const [picture, caption] = [find(this.#root, '.picture'), find(this.#root, 'figcaption')];
    const soFar = this.steps.slice(0, this.#index + (isBefore ? 0 : 1));
    const pictured = soFar.findLastIndex(step => step.screenshot_path);
    find(this.#root, '.before').ariaPressed = String(isBefore);
    find(this.#root, '.after').ariaPressed = String(!isBefore);
    setText(find(this.#root, '.shown'), soFar.findLast(step => step.snapshot)?.snapshot ?? 'No snapshot was kept.');
    setText(
      caption,
      pictured < 0 ? 'No picture was kept.' : `Picture from step ${pictured + 1} · ${shortUrl(soFar[pictured].url)}`,
    );
    picture.replaceChildren();
    this.#loading.abort();
    if (pictured < 0) return;

    const { signal } = (this.#loading = new AbortController());
    try {
      const image = await imageOf(await this.#api.blob(soFar[pictured].screenshot_path ?? ''));
      if (signal.aborted) return;
      // An older picture may show another page.
      const boxes = isBefore && pictured === this.#index - 1 ? targetsOnFirstPage(this.steps[this.#index]) : [];
      picture.replaceChildren(image, ...boxes.map(box => markOf(box, image)));
      if (boxes.some(({ y, height }) => y + height < 0 || y > image.naturalHeight))
        caption.append(' · The target was scrolled out of view.');
    } catch (error) {
      if (!signal.aborted) setText(caption, messageOf(error));
    }
  }
}

/** @param {Blob} blob */
async function imageOf(blob) {
  const image = element('img', { src: URL.createObjectURL(blob), alt: 'The page at this step' });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}

/** @param {Step} step */
function targetsOnFirstPage(step) {
  const leaving = step.commands.findIndex(command => command.http_status || command.action.endsWith('_tab'));
  return [step, ...step.commands.slice(0, leaving < 0 ? undefined : leaving + 1)].flatMap(
    deed => deed.target?.box ?? [],
  );
}

/**
 * @param {Box} box
 * @param {HTMLImageElement} image
 */
function markOf({ x, y, width, height }, { naturalWidth, naturalHeight }) {
  const mark = element('span', { class: 'mark' });
  const [left, across, top, down] = [
    x / naturalWidth,
    width / naturalWidth,
    y / naturalHeight,
    height / naturalHeight,
  ].map(share => `${share * 100}%`);
  Object.assign(mark.style, { left, top, width: across, height: down });
  return mark;
}

/** @param {Step} step */
function accountOf(step) {
  const commands = step.commands.map(command =>
    element('li', {}, ...callOf(command.action, command), answerOf(command, command.error ?? 'ok', !command.success)),
  );
  const events = step.events.map(event => element('p', {}, eventInWords(event)));
  return [
    element('h3', {}, `${ACTORS[step.actor]} · ${duration(step.duration_ms)}`),
    commands.length > 0 ? element('ol', {}, ...commands) : element('p', {}, ...callOf(step.tool, step)),
    element('h3', {}, 'Answer'),
    answerOf(step, resultOf(step).words, Boolean(step.failure)),
    ...failedWritesOf(step).map(write => element('p', { class: 'cause' }, write)),
    ...heldWritesOf(step).map(write => element('p', {}, write)),
    ...events,
    element('p', { class: 'hint' }, step.url),
  ];
}

/**
 * @param {string} name
 * @param {Deed} deed
 */
function callOf(name, deed) {
  const fields = Object.keys(deed.input ?? {}).length > 0 ? [element('code', {}, JSON.stringify(deed.input))] : [];
  return [element('strong', {}, name), ` ${whatWasAsked(deed)}`, ...fields];
}

/**
 * @param {Deed} deed
 * @param {string} result
 * @param {boolean} hasFailed
 */
function answerOf({ detail, http_status: status }, result, hasFailed) {
  // The result may be that very status.
  const parts = new Set([result, status && `HTTP ${status}`, detail].filter(Boolean));
  return element('p', { class: hasFailed ? 'cause' : '' }, [...parts].join(' · '));
}
