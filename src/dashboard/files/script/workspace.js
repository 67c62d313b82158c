// What a tenant sees once signed in.

import { clearNotice, onSubmit } from './actions.js';
import { filledFields, find, mount } from './dom.js';
import { HeldWrites } from './held-writes.js';
import { showSession } from './session.js';
import { showSessionList } from './session-list.js';
import { setTitle } from './title.js';
import { showUsage } from './usage.js';
import { followView, sessionLink } from './view.js';

/** @import { Api } from './api.js' */

/**
 * @param {HTMLElement} root
 * @param {Api} api
 * @param {AbortSignal} signal
 */
export function showWorkspace(root, api, signal) {
  mount(root, 'workspace');
  const main = find(root, 'main');
  const refreshUsage = showUsage(find(root, '.top'), api, signal);
  const list = showSessionList(find(root, '.sessions'), api, signal);
  const heldWrites = new HeldWrites(api);
  // The count in the title is for someone who is at another browser tab. The list reports any outage.
  heldWrites.follow({ signal, everyMs: 3000, hiddenEveryMs: 15_000, onError() {} }, {}, writes => {
    setTitle({ waiting: writes.length });
    list.showHeld(writes);
  });
  const refresh = () => {
    refreshUsage();
    list.refresh();
  };

  /** @type {{id: string, shown: AbortController} | undefined} */
  let selection;
  /** @param {string} id */
  function select(id) {
    const earlier = selection;
    earlier?.shown.abort();
    selection = { id, shown: new AbortController() };
    const whileShown = AbortSignal.any([signal, selection.shown.signal]);
    clearNotice();
    setTitle({ name: '' });
    if (id) showSession(main, api.until(whileShown), id, whileShown, { heldWrites, onEnd: refresh });
    else showWelcome(main);
    refreshUsage();
    if (earlier) main.focus();
  }

  followView(view => {
    if (view.sessionId !== selection?.id) select(view.sessionId);
    list.show(view);
  }, signal);
  find(root, '.skip').addEventListener('click', () => main.focus());
  offerNewSession(root, api);
}

/** @param {HTMLElement} main */
function showWelcome(main) {
  mount(main, 'welcome');
  for (const address of main.querySelectorAll('[data-path]'))
    address.append(location.origin + address.getAttribute('data-path'));
}

/**
 * @param {HTMLElement} root
 * @param {Api} api
 */
function offerNewSession(root, api) {
  const dialog = find(root, '.open-session', HTMLDialogElement);
  const form = find(dialog, 'form', HTMLFormElement);
  find(root, '.new-session').addEventListener('click', () => {
    form.reset();
    find(form, '.problem').replaceChildren();
    dialog.showModal();
  });
  find(form, '.cancel').addEventListener('click', () => dialog.close());
  // The service undoes an open whose caller hangs up.
  const giveUp = onSubmit(form, async (_, signal) => {
    const body = { url: '', ...filledFields(form), snapshot_mode: 'none' };
    const opened = await api.until(signal).post('/v1/sessions', body);
    dialog.close();
    location.hash = sessionLink(opened.session_id);
  });
  dialog.addEventListener('close', giveUp);
}
