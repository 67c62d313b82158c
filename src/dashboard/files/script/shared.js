// What the holder of a share's link sees: one session's screen, and nothing else.

import { clearNotice, clearOutages } from './actions.js';
import { Api, sessionPath } from './api.js';
import { find, mount } from './dom.js';
import { showWatch } from './watch.js';

/** @param {HTMLElement} app */
export function showShared(app) {
  const [id, token] = location.hash.slice(1).split('/');
  const visit = new AbortController();
  function end() {
    visit.abort();
    clearNotice();
    mount(app, 'share-ended');
  }

  document.title = 'Shared browser · tabyard';
  addEventListener('hashchange', () => location.reload());
  if (!/^share_\w+$/.test(token ?? '')) return end();
  mount(app, 'shared');
  const api = new Api({ token, person: 'guest', onUnauthorized: end, onAnswer: clearOutages }, visit.signal);
  showWatch(find(app, '.watch'), api, sessionPath(id), visit.signal, { isGuest: true });
}
