// The page's alerts and dialogs, which no picture holds.

import { onPress, onSubmit } from './actions.js';
import { element, find, setText } from './dom.js';
import { overlay } from './overlay.js';

/** @import { Frame, RunTool } from './types.js' */

const MAX_SHOWN_ALERTS = 3;

/**
 * Shows a `confirm` or a `prompt`, and sends the answer.
 * @param {HTMLFormElement} form
 * @param {RunTool} runTool
 * @returns {(frame: Frame) => void}
 */
export function pageDialog(form, runTool) {
  const [answer, dismiss] = [find(form, 'input', HTMLInputElement), find(form, '.dismiss')];
  const show = overlay(form, () => dismiss.click());
  onSubmit(form, () =>
    runTool('input', { kind: 'dialog', accept: true, text: answer.hidden ? null : answer.value, settle_ms: 0 }),
  );
  onPress(dismiss, () => runTool('input', { kind: 'dialog', accept: false, settle_ms: 0 }));

  return ({ dialog }) =>
    show(dialog, () => {
      answer.hidden = dialog?.type !== 'prompt';
      answer.value = dialog?.default_text ?? '';
      answer.setSelectionRange(0, answer.value.length);
      setText(
        find(form, 'p'),
        dialog?.type === 'beforeunload' ? 'Leave this page? Changes may not be saved.' : (dialog?.message ?? ''),
      );
      return answer.hidden ? find(form, '.primary') : answer;
    });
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
