// What a person starts: it shows as busy while it runs, and says why if it fails.

import { isAbort, isOutage, messageOf } from './api.js';
import { element, find } from './dom.js';

/** @type {Map<Element, number>} Where an outage is being reported, and since when. */
const outages = new Map();

/**
 * @param {Element} place
 * @param {unknown} error
 * @param {Node | string} content
 */
function report(place, error, content) {
  place.replaceChildren(content);
  if (isOutage(error)) outages.set(place, performance.now());
  else outages.delete(place);
}

/** @param {number} askedAt When a request was sent that has now succeeded. */
export function clearOutages(askedAt) {
  for (const [place, since] of outages) {
    if (since > askedAt) continue;
    place.replaceChildren();
    outages.delete(place);
  }
}

/** @param {unknown} error */
export function showNotice(error) {
  if (isAbort(error)) return;
  const dismiss = element('button', { class: 'quiet' }, 'Dismiss');
  dismiss.addEventListener('click', clearNotice);
  report(find(document, '#notice'), error, element('p', { class: 'problem' }, messageOf(error), dismiss));
}

export function clearNotice() {
  find(document, '#notice').replaceChildren();
}

/**
 * Ignores a second press while the first runs. The button isn't disabled, which would drop the focus.
 * @param {HTMLElement} button
 * @param {() => Promise<unknown>} action
 */
export function onPress(button, action) {
  button.addEventListener('click', async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = 'true';
    clearNotice();
    await action().catch(showNotice);
    button.ariaBusy = null;
  });
}

/**
 * Sending the same again while it runs does nothing. Sending something else takes its place. A failure shows in the
 * form's own `.problem`, if it has one.
 * @param {HTMLFormElement} form
 * @param {(submitter: HTMLElement | null, signal: AbortSignal) => Promise<unknown>} action
 * @returns {() => void} Gives up what is running.
 */
export function onSubmit(form, action) {
  const problem = form.querySelector('.problem');
  /** @type {{sent: string, control: HTMLElement, abort: AbortController} | undefined} */
  let running;

  function giveUp() {
    if (!running) return;
    running.abort.abort();
    running.control.ariaBusy = null;
    running = undefined;
  }

  form.addEventListener('submit', async event => {
    event.preventDefault();
    const sent = JSON.stringify([...new FormData(form, event.submitter)]);
    if (running?.sent === sent) return;
    giveUp();
    const own = (running = { sent, control: event.submitter ?? form, abort: new AbortController() });
    own.control.ariaBusy = 'true';
    problem?.replaceChildren();
    clearNotice();
    await action(event.submitter, own.abort.signal).catch(error => {
      if (problem && !isAbort(error)) report(problem, error, messageOf(error));
      else showNotice(error);
    });
    if (running === own) giveUp();
  });
  return giveUp;
}
