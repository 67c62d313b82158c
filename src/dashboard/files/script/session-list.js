import { messageOf } from './api.js';
import { element, filledFields, find, setChildren, setText } from './dom.js';
import { age, dateAndTime, pageName, shortUrl } from './format.js';
import { poll } from './poll.js';
import { selectedSession, sessionLink } from './route.js';

/** @import { Api } from './api.js' */
/** @import { Session } from './types.js' */

const PAGE_SIZE = '50';

/**
 * @param {HTMLElement} root
 * @param {Api} api
 * @param {AbortSignal} signal
 */
export function showSessionList(root, api, signal) {
  const filters = find(root, '.filters', HTMLFormElement);
  const [list, empty, problem, more] = ['ul', '.empty', '.problem', '.more'].map((selector) => find(root, selector));
  let pageCount = 1;

  async function task() {
    const filter = filledFields(filters);
    const { sessions, hasMore } = await fetchPages(api, filter, pageCount);
    setChildren(list, sessions.map(entry));
    const whyNone = Object.keys(filter).length ? 'No session matches these filters.' : 'No sessions yet. Open one, here or through the API.';
    setText(empty, sessions.length ? '' : whyNone);
    setText(problem, '');
    more.hidden = !hasMore;
  }

  /** @param {unknown} error */
  function onError(error) {
    setText(empty, '');
    setText(problem, messageOf(error));
  }

  const refresh = poll({ signal, everyMs: 3000, task, onError, whileInView: root });
  filters.addEventListener('input', () => {
    pageCount = 1;
    refresh();
  });
  more.addEventListener('click', () => {
    pageCount += 1;
    refresh();
  });
  return refresh;
}

/**
 * @param {Api} api
 * @param {Record<string, string>} filter
 * @param {number} pageCount
 */
async function fetchPages(api, filter, pageCount) {
  /** @type {Session[]} */
  const sessions = [];
  let cursor = '';
  do {
    const page = await api.get('/v1/sessions', { ...filter, limit: PAGE_SIZE, ...(cursor && { cursor }) });
    sessions.push(...page.sessions);
    cursor = page.next_cursor;
  } while (cursor && --pageCount > 0);
  return { sessions, hasMore: Boolean(cursor) };
}

/** @param {Session} session */
function entry(session) {
  const { session_id: id, last_used_at: usedAt } = session;
  const status = session.activity === 'parked' ? 'parked' : session.status;
  const labels = [status === 'parked' && 'Parked', session.bot_id, session.thread_id].filter(Boolean).join(' · ');
  const link = element(
    'a',
    { href: sessionLink(id), 'data-key': id, 'aria-current': id === selectedSession() ? 'page' : 'false' },
    element('span', { class: status === 'open' ? 'dot on' : 'dot', role: 'img', 'aria-label': status, title: status }),
    element('b', { class: 'clipped' }, pageName(session)),
    element('time', { class: 'hint', datetime: usedAt, title: `Last used ${dateAndTime(usedAt)}` }, age(usedAt)),
    element('span', { class: 'hint clipped' }, shortUrl(session.url)),
    labels && element('span', { class: 'hint clipped' }, labels),
  );
  return element('li', {}, link);
}
