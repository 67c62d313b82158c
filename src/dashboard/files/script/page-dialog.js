// The page's alerts and dialogs, which no picture holds.

import { onPress, onSubmit } from './actions.js';
import { element, find, setText } from './dom.js';
import { overlay } from './overlay.js';

/** @import { Frame, RunTool } from './types.js' */

const MAX_SHOWN_ALERTS = 3;
/** Longer than the gap of a double click. */
const QUIET_MS = 700;

/**
 * Shows a `confirm` or a `prompt`, and sends the answer.
 * @param {HTMLFormElement} form
 * @param {RunTool} runTool
 * @returns {(frame: Frame) => void}
 */
export function pageDialog(form, runTool) {
  const [answer, dismiss] = [find(form, 'input', HTMLInputElement), find(form, '.dismiss')];
  const show = overlay(form, () => dismiss.click());
  const holdOff = holdUntilQuiet(form, () => answer.hidden || !form.contains(document.activeElement) || answer.focus());
  /** @param {object} choice The next dialog may look just like this one, so each answer is followed by a pause too. */
  const send = choice => runTool('input', { kind: 'dialog', ...choice, settle_ms: 0 }).finally(holdOff);
  onSubmit(form, () => send({ accept: true, text: answer.hidden ? null : answer.value }));
  onPress(dismiss, () => send({ accept: false }));

  return ({ dialog }) =>
    show(dialog, () => {
      answer.hidden = dialog?.type !== 'prompt';
      answer.value = dialog?.default_text ?? '';
      answer.setSelectionRange(0, answer.value.length);
      setText(
        find(form, 'p'),
        dialog?.type === 'beforeunload' ? 'Leave this page? Changes may not be saved.' : (dialog?.message ?? ''),
      );
      holdOff();
      // A button would be pressed by the next space.
      return form;
    });
}

/**
 * Keys and clicks that were meant for what came before must not answer a dialog.
 * @param {HTMLFormElement} form
 * @param {() => void} onQuiet
 * @returns {() => void} Disables the form's controls until the person has paused.
 */
function holdUntilQuiet(form, onQuiet) {
  let timer = 0;
  /** @param {boolean} disabled */
  const setAll = disabled => [...form.elements].forEach(control => Object.assign(control, { disabled }));
  function holdOff() {
    if (form.contains(document.activeElement)) form.focus({ preventScroll: true });
    setAll(true);
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = 0;
      setAll(false);
      onQuiet();
    }, QUIET_MS);
  }
  for (const type of ['keydown', 'pointerdown']) form.addEventListener(type, () => timer && holdOff(), true);
  form.addEventListener('keydown', event => event.key === ' ' && event.target === form && event.preventDefault());
  return holdOff;
}

/**
 * Shows the alerts that come while the person watches. The page has not waited for them.
 * @param {HTMLElement} list
 * @returns {(frame: Frame) => void}
 */
export function pageAlerts(list) {
  /** @type {Map<string, number>} By tab, when the latest known one came. */
  const latest = new Map();
  return ({ tab_id: tab, alerts }) => {
    const known = latest.get(tab) ?? (latest.size === 0 ? Infinity : 0);
    latest.set(tab, Math.max(0, ...alerts.map(({ at }) => Date.parse(at))));
    for (const { message } of alerts.filter(({ at }) => Date.parse(at) > known)) {
      const accept = element('button', {}, 'OK');
      const alert = element(
        'div',
        { class: 'card row' },
        element('p', { dir: 'auto' }, element('b', {}, 'The page says '), message),
        accept,
      );
      accept.addEventListener('click', () => alert.remove());
      list.append(alert);
      if (list.children.length > MAX_SHOWN_ALERTS) list.firstElementChild?.remove();
    }
  };
}
