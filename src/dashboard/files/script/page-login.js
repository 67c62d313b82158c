// The box in which a browser asks for a site's user name and password.

import { onSubmit } from './actions.js';
import { find, setText } from './dom.js';
import { overlay } from './overlay.js';

/** @import { Frame, RunTool } from './types.js' */

/**
 * @param {HTMLFormElement} form
 * @param {RunTool} runTool
 * @returns {(frame: Frame) => void}
 */
export function pageLogin(form, runTool) {
  const [username, password] = ['username', 'password'].map(name => find(form, `[name=${name}]`, HTMLInputElement));
  const dismiss = find(form, '.dismiss');
  const show = overlay(form, () => dismiss.click());
  /** @type {Record<'asking' | 'dismissed' | 'answered', string | null | undefined>} Each is a document's id. */
  const pages = { asking: undefined, dismissed: undefined, answered: undefined };

  dismiss.addEventListener('click', () => (pages.dismissed = pages.asking));
  onSubmit(form, () => {
    pages.answered = pages.asking;
    const login = { username: username.value, password: password.value };
    return runTool('input', { kind: 'login', ...login, document_id: pages.asking });
  });

  return ({ login_origin: origin, document_id: page }) => {
    const subject = origin && page !== pages.dismissed ? [origin, page] : null;
    show(subject, () => {
      const isRefused = pages.answered !== undefined && pages.answered === pages.asking;
      setText(find(form, 'p'), `${origin} ${isRefused ? 'did not accept that. Try again.' : 'asks you to sign in.'}`);
      pages.asking = page;
      password.value = '';
      return username;
    });
    if (!origin) pages.answered = undefined;
    if (!subject) form.reset();
  };
}
