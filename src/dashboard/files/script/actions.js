// What a person starts: it shows as busy while it runs, and says why if it fails.

import { messageOf } from './api.js';
import { element, find } from './dom.js';

/** @param {unknown} error */
export function showNotice(error) {
  const dismiss = element('button', { class: 'quiet' }, 'Dismiss');
  dismiss.addEventListener('click', clearNotice);
  find(document, '#notice').replaceChildren(element('p', { class: 'problem' }, messageOf(error), dismiss));
}

export function clearNotice() {
  find(document, '#notice').replaceChildren();
}

/**
 * Ignores a second press while the first runs. The control isn't disabled, which would drop the focus.
 * @param {HTMLElement} control
 * @param {() => Promise<unknown>} action
 * @param {(error: unknown) => void} [onError]
 */
export async function runAction(control, action, onError = showNotice) {
  if (control.ariaBusy) return;
  control.ariaBusy = 'true';
  clearNotice();
  await action().catch(onError);
  control.ariaBusy = null;
}

/**
 * @param {HTMLElement} button
 * @param {() => Promise<unknown>} action
 */
export function onPress(button, action) {
  button.addEventListener('click', () => runAction(button, action));
}

/**
 * A failure shows in the form's own `.problem`, if it has one.
 * @param {HTMLFormElement} form
 * @param {(submitter: HTMLElement | null) => Promise<unknown>} action
 */
export function onSubmit(form, action) {
  const problem = form.querySelector('.problem');
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    problem?.replaceChildren();
    runAction(event.submitter ?? form, () => action(event.submitter), problem ? (error) => problem.append(messageOf(error)) : showNotice);
  });
}
