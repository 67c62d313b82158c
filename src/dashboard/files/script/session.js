// One session: its facts, its timeline and, while it is open, the live view.

import { onPress } from './actions.js';
import { ApiError, messageOf, sessionPath } from './api.js';
import { fact, find, mount, setChildren, setText } from './dom.js';
import { dateAndTime, pageName } from './format.js';
import { poll } from './poll.js';
import { Timeline } from './timeline.js';
import { showWatch } from './watch.js';

/** @import { Api } from './api.js' */
/** @import { Session } from './types.js' */

/**
 * @param {HTMLElement} main
 * @param {Api} api
 * @param {string} id
 * @param {AbortSignal} signal
 * @param {() => void} onEnd Called when the session is seen to end.
 */
export function showSession(main, api, id, signal, onEnd) {
  mount(main, 'session');
  const root = find(main, '.session');
  const [problem, watch] = [find(root, '.problem'), find(root, '.watch')];
  const path = sessionPath(id);
  const timeline = new Timeline(find(root, '.timeline'), api, path, signal);
  const ended = new AbortController();
  const whileOpen = AbortSignal.any([signal, ended.signal]);

  async function task() {
    /** @type {Session} */
    const session = await api.get(path);
    if (signal.aborted) return;
    describe(root, session);
    if (session.status === 'open' && !watch.hasChildNodes()) showWatch(watch, api, path, whileOpen, refresh);
    await timeline.update();
    setText(problem, '');
    if (session.status === 'closed') {
      ended.abort();
      watch.replaceChildren();
      onEnd();
    }
  }

  /** @param {unknown} error */
  function onError(error) {
    setText(problem, messageOf(error));
    if (error instanceof ApiError && ['session_not_found', 'invalid_request', 'forbidden'].includes(error.code)) {
      setText(find(root, 'h1'), 'Session not available');
      ended.abort();
    }
  }

  const refresh = poll({ signal: whileOpen, everyMs: 1500, task, onError });
  onPress(find(root, '.close-session'), async () => {
    await api.delete(path);
    refresh();
    main.focus();
  });
}

/**
 * @param {HTMLElement} root
 * @param {Session} session
 */
function describe(root, session) {
  const isOpen = session.status === 'open';
  document.title = `${pageName(session)} · tabyard`;
  setText(find(root, 'h1'), pageName(session));
  const status = find(root, '.status');
  const reason = session.close_reason === 'closed' ? null : session.close_reason?.replaceAll('_', ' ');
  setText(status, isOpen ? (session.activity === 'parked' ? 'Parked' : 'Open') : ['Closed', reason].filter(Boolean).join(': '));
  status.classList.toggle('good', isOpen);
  find(root, '.close-session').hidden = !isOpen;

  const facts = {
    Session: session.session_id,
    Bot: session.bot_id,
    Thread: session.thread_id,
    Opened: dateAndTime(session.created_at),
    Ended: session.closed_at && dateAndTime(session.closed_at),
  };
  setChildren(find(root, '.facts'), Object.entries(facts).flatMap(([term, value]) => (value ? [fact(term, value)] : [])));
}
