// What a tenant sees once signed in.

import { clearNotice, onSubmit } from './actions.js';
import { filledFields, find, mount } from './dom.js';
import { selectedSession, sessionLink } from './route.js';
import { showSession } from './session.js';
import { showSessionList } from './session-list.js';
import { showUsage } from './usage.js';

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
  const refreshList = showSessionList(find(root, '.sessions'), api, signal);
  const refresh = () => {
    refreshUsage();
    refreshList();
  };

  let selection = new AbortController();
  function showSelection() {
    selection.abort();
    selection = new AbortController();
    clearNotice();
    document.title = 'tabyard';
    const id = selectedSession();
    if (id) showSession(main, api.until(selection.signal), id, AbortSignal.any([signal, selection.signal]), refresh);
    else showWelcome(main);
  }

  showSelection();
  const onRouteChange = () => {
    showSelection();
    refresh();
    main.focus();
  };
  addEventListener('hashchange', onRouteChange, { signal });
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
    const opened = await api.until(signal).post('/v1/sessions', { ...filledFields(form), snapshot_mode: 'none' });
    dialog.close();
    location.hash = sessionLink(opened.session_id);
  });
  dialog.addEventListener('close', giveUp);
}
