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
  const [empty, problem, more, scroller, news] = ['.empty', '.problem', '.more', '.scroller', '.news'].map(selector =>
    find(root, selector),
  );
  const [list, calls] = [steadyList(find(root, '.all'), entry), steadyList(find(root, '.calls'), callForHelp)];
  let pageCount = 1;
  let shownQuery = '';
  let isUnderPointer = false;

  async function task() {
    const filter = filledFields(filters);
    const query = JSON.stringify([filter, pageCount]);
    const [{ sessions, hasMore }, wanting] = await Promise.all([
      fetchPages(api, filter, pageCount),
      fetchPages(api, { needs_human: 'true' }, 1),
    ]);
    const keepsRows = isUnderPointer && query === shownQuery;
    shownQuery = query;
    const [newSessions, newCalls] = [list(sessions, keepsRows), calls(wanting.sessions, keepsRows)];
    setText(news, newCalls ? `${newCalls} for help` : newSessions ? `${newSessions} new` : '');
    const whyNone = Object.keys(filter).length
      ? 'No session matches these filters. Thread and bot must match exactly.'
      : 'No sessions yet. Open one, here or through the API.';
    setText(empty, sessions.length ? '' : whyNone);
    setText(problem, '');
    more.hidden = !hasMore;
  }

  /** @param {unknown} error */
  function onError(error) {
    setText(empty, '');
    setText(problem, messageOf(error));
  }

  restoreFilters(filters);
  const refresh = poll({ signal, everyMs: 3000, task, onError, whileInView: root });
  filters.addEventListener('input', () => {
    pageCount = 1;
    const query = new URLSearchParams(filledFields(filters));
    history.replaceState(null, '', `${location.pathname}${query.size ? `?${query}` : ''}${location.hash}`);
    refresh();
  });
  scroller.addEventListener(
    'pointerover',
    ({ pointerType }) => (isUnderPointer = pointerType === 'mouse' && Boolean(root.querySelector('li'))),
  );
  scroller.addEventListener('pointerleave', () => {
    isUnderPointer = false;
    refresh();
  });
  more.addEventListener('click', () => {
    pageCount += 1;
    refresh();
  });
  return refresh;
}

/** @param {HTMLFormElement} filters They are kept in the address, so that a reload or a link has them too. */
function restoreFilters(filters) {
  for (const [name, value] of new URLSearchParams(location.search)) {
    const field = filters.elements.namedItem(name);
    if (field instanceof HTMLInputElement || field instanceof RadioNodeList) field.value = value;
  }
}

/**
 * @param {HTMLElement} list
 * @param {(session: Session) => Element} row
 * @returns {(sessions: Session[], keepsRows: boolean) => number} With `keepsRows`, no row comes, goes or moves. It gives
 *   the number of those held back.
 */
function steadyList(list, row) {
  /** @type {Session[]} */
  let shown = [];
  return (sessions, keepsRows) => {
    const byId = new Map(sessions.map(session => [session.session_id, session]));
    shown = keepsRows ? shown.map(old => byId.get(old.session_id) ?? old) : sessions;
    setChildren(list, shown.map(row));
    return sessions.filter(session => !shown.includes(session)).length;
  };
}

/** @param {Session} session */
function callForHelp(session) {
  const link = element(
    'a',
    { href: sessionLink(session.session_id), 'data-key': session.session_id, title: session.needs_human ?? '' },
    element('b', { class: 'clipped' }, `Needs help: ${session.bot_id ?? pageName(session)}`),
    element('span', { class: 'clipped' }, session.needs_human ?? ''),
  );
  return element('li', {}, link);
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
  const labels = [session.bot_id, session.thread_id].filter(Boolean).join(' · ');
  const link = element(
    'a',
    { href: sessionLink(id), 'data-key': id, 'aria-current': id === selectedSession() ? 'page' : 'false' },
    element('span', { class: status === 'open' ? 'dot on' : 'dot', role: 'img', 'aria-label': status, title: status }),
    element('b', { class: 'clipped' }, pageName(session)),
    element(
      'time',
      { class: 'hint', datetime: usedAt, title: `Last used ${dateAndTime(usedAt)}` },
      status === 'parked' ? 'Parked' : age(usedAt),
    ),
    element('span', { class: 'hint clipped' }, shortUrl(session.url)),
    labels && element('span', { class: 'hint clipped' }, labels),
  );
  return element('li', {}, link);
}
