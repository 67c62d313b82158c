// What the holder of a share's link sees: one session's screen, and nothing else.

import { clearNotice, clearOutages } from './actions.js';
import { Api } from './api.js';
import { find, mount } from './dom.js';
import { HeldWrites } from './held-writes.js';
import { setTitle } from './title.js';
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

  setTitle({ name: 'Shared browser' });
  addEventListener('hashchange', () => location.reload());
  if (!/^share_\w+$/.test(token ?? '')) return end();
  mount(app, 'shared');
  const api = new Api({ token, person: 'guest', onUnauthorized: end, onAnswer: clearOutages }, visit.signal);
  showWatch(find(app, '.watch'), api, id, visit.signal, { isGuest: true, heldWrites: new HeldWrites(api) });
}
