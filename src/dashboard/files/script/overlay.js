// A form over the picture that stands in for one of the browser's own windows.

import { find } from './dom.js';

/**
 * @param {HTMLElement} form
 * @param {() => void} onEscape
 * @returns {(subject: unknown, fill: () => HTMLElement) => void} Shows it while there is a subject. `fill` runs once for
 *   each, and gives what is to have the focus.
 */
export function overlay(form, onEscape) {
  const live = /** @type {HTMLElement} */ (form.closest('.live'));
  let shown = 'null';
  form.addEventListener('keydown', event => event.key === 'Escape' && onEscape());

  return (subject, fill) => {
    if (shown === JSON.stringify(subject)) return;
    shown = JSON.stringify(subject);
    const [focused, isInControl] = [document.activeElement, live.dataset.control === 'you'];
    if (!subject && form.contains(focused))
      find(live, isInControl ? '.keyboard' : '.take-control').focus({ preventScroll: true });
    form.hidden = !subject;
    // Someone who is typing elsewhere must not answer the agent's dialog by accident.
    const mayTakeFocus = isInControl || !focused?.matches('input,textarea');
    const first = subject ? fill() : undefined;
    if (mayTakeFocus) first?.focus();
  };
}
