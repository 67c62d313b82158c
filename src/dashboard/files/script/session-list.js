import { messageOf } from './api.js';
import { element, filledFields, find, setChildren, setText } from './dom.js';
import { age, dateAndTime, failedSteps, pageName, shortUrl, writeCount } from './format.js';
import { ListPlace } from './list-place.js';
import { poll } from './poll.js';
import { currentView, pushView, replaceView, sessionLink } from './view.js';

/** @import { Api } from './api.js' */
/** @import { Approval, Session } from './types.js' */
/** @import { View } from './view.js' */

const PAGE_SIZE = '50';

/**
 * @param {HTMLElement} root
 * @param {Api} api
 * @param {AbortSignal} signal
 */
export function showSessionList(root, api, signal) {
  const form = find(root, '.filters', HTMLFormElement);
  const [empty, problem, more, scroller, news] = ['.empty', '.problem', '.more', '.scroller', '.news'].map(selector =>
    find(root, selector),
  );
  const [list, calls] = [steadyList(find(root, '.all'), entry), steadyList(find(root, '.calls'), callForHelp)];
  let place = new ListPlace(scroller, JSON.stringify(currentView().filters));
  /** @type {{place: ListPlace, pageCount: number} | undefined} What the rows on screen were fetched for. */
  let shown;
  let isUnderPointer = false;
  const toApprove = steadyList(find(root, '.to-approve'), callToApprove);
  /** @type {Approval[]} */
  let held = [];
  /** @type {{field: EventTarget | null, address: string} | undefined} The latest change of a filter. */
  let edit;

  async function task() {
    const [{ filters }, asked] = [currentView(), { place, pageCount: place.pageCount }];
    const [{ sessions, hasMore }, wanting] = await Promise.all([
      fetchPages(api, apiQuery(filters), asked.pageCount),
      fetchPages(api, { needs_human: 'true' }, 1),
    ]);
    if (asked.place !== place) return;
    const keepsRows = isUnderPointer && shown?.place === place && shown.pageCount === asked.pageCount;
    shown = asked;
    place.note();
    const [newSessions, newCalls] = [list(sessions, keepsRows), calls(wanting.sessions, keepsRows)];
    const newHolders = toApprove(holdersOf(held, sessions), keepsRows);
    const heldBack = Object.entries({ 'to approve': newHolders, 'for help': newCalls, new: newSessions });
    const [kind, count] = heldBack.find(([, count]) => count > 0) ?? [];
    setText(news, count ? `${count} ${kind}` : '');
    setText(empty, sessions.length ? '' : whyNone(filters));
    setText(problem, '');
    more.hidden = !hasMore;
    place.restore();
  }

  /** @param {unknown} error */
  function onError(error) {
    setText(empty, '');
    setText(problem, messageOf(error));
    // Rows of other filters would pass for the answer to these.
    if (shown?.place !== place) list([], false);
  }

  const refresh = poll({ signal, everyMs: 3000, task, onError, whileInView: root });
  form.addEventListener('input', ({ target: field }) => {
    const filters = filledFields(form);
    if (isSame(filters, currentView().filters)) return;
    // A word is one step for Back, and not each of its keys.
    const isTyping = field instanceof HTMLInputElement && field.type === 'search';
    (isTyping && edit?.field === field && edit.address === location.href ? replaceView : pushView)({ filters });
    edit = { field, address: location.href };
  });
  // A click can come before the event for the scrolling that led to it.
  for (const type of ['scroll', 'click']) scroller.addEventListener(type, () => place.note());
  scroller.addEventListener(
    'pointerover',
    ({ pointerType }) => (isUnderPointer = pointerType === 'mouse' && Boolean(root.querySelector('li'))),
  );
  scroller.addEventListener('pointerleave', () => {
    isUnderPointer = false;
    refresh();
  });
  more.addEventListener('click', () => {
    place.addPage();
    refresh();
  });

  /** @param {View} view */
  function show({ sessionId, filters }) {
    fillIn(form, filters);
    for (const link of root.querySelectorAll('.all a'))
      link.ariaCurrent = link.getAttribute('data-key') === sessionId ? 'page' : 'false';
    const key = JSON.stringify(filters);
    if (key !== place.filters) place = new ListPlace(scroller, key);
    else if (shown?.place === place) place.restore();
    refresh();
  }

  /** @param {Approval[]} writes Of all sessions, whatever the filters. */
  function showHeld(writes) {
    const hasChanged = writes.map(it => it.approval_id).join() !== held.map(it => it.approval_id).join();
    held = writes;
    if (hasChanged) refresh();
  }
  return { show, showHeld, refresh };
}

/** @type {(one: View['filters'], other: View['filters']) => boolean} */
const isSame = (one, other) => Object.keys({ ...one, ...other }).every(name => one[name] === other[name]);

/**
 * @param {HTMLFormElement} form
 * @param {View['filters']} filters
 */
function fillIn(form, filters) {
  for (const field of form.querySelectorAll('input')) {
    const value = filters[field.name] ?? '';
    if (field.type !== 'search') field.checked = field.value === value;
    // A space that is being typed is not in the address yet.
    else if (field.value.trim() !== value) field.value = value;
  }
}

/**
 * The API has parked sessions among the open ones.
 * @param {View['filters']} filters
 */
function apiQuery({ status, ...others }) {
  return { ...others, ...(status && { [status === 'parked' ? 'activity' : 'status']: status }) };
}

/** @param {View['filters']} filters */
function whyNone(filters) {
  if (Object.keys(filters).length === 0) return 'No sessions yet. Open one, here or through the API.';
  const hint = filters.thread_id || filters.bot_id ? ' Thread and bot must match exactly.' : '';
  return `No session matches these filters.${hint}`;
}

/**
 * @template {{session_id: string}} Item
 * @param {HTMLElement} list
 * @param {(session: Item) => Element} row
 * @returns {(sessions: Item[], keepsRows: boolean) => number} With `keepsRows`, no row comes, goes or moves. It gives
 *   the number of those held back.
 */
function steadyList(list, row) {
  /** @type {Item[]} */
  let shown = [];
  return (sessions, keepsRows) => {
    const byId = new Map(sessions.map(session => [session.session_id, session]));
    shown = keepsRows ? shown.map(old => byId.get(old.session_id) ?? old) : sessions;
    setChildren(list, shown.map(row));
    return sessions.filter(session => !shown.includes(session)).length;
  };
}

/**
 * @param {Approval[]} held
 * @param {Session[]} sessions The filters may have left a holder out, and then it has no name.
 */
function holdersOf(held, sessions) {
  return [...new Set(held.map(write => write.session_id))].map(id => {
    const session = sessions.find(it => it.session_id === id);
    const name = session && (session.bot_id ?? pageName(session));
    return { session_id: id, name, writes: held.filter(write => write.session_id === id) };
  });
}

/** @param {ReturnType<typeof holdersOf>[number]} holder */
function callToApprove({ session_id: id, name, writes }) {
  const link = element(
    'a',
    { href: sessionLink(id), 'data-key': id },
    element('b', { class: 'clipped' }, `${writeCount(writes.length)} to approve${name ? `: ${name}` : ''}`),
    element('span', { class: 'clipped' }, `${writes[0].method} ${shortUrl(writes[0].url)}`),
  );
  return element('li', {}, link);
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
  const marks = [
    ...(session.failed_steps > 0 ? [element('span', { class: 'badge bad' }, failedSteps(session))] : []),
    ...(status === 'parked' ? [element('span', { class: 'badge' }, 'Parked')] : []),
  ];
  const link = element(
    'a',
    { href: sessionLink(id), 'data-key': id, 'aria-current': id === currentView().sessionId ? 'page' : 'false' },
    element('span', { class: status === 'open' ? 'dot on' : 'dot', role: 'img', 'aria-label': status, title: status }),
    element('b', { class: 'clipped' }, pageName(session)),
    element('time', { class: 'hint', datetime: usedAt, title: `Last used ${dateAndTime(usedAt)}` }, age(usedAt)),
    element('span', { class: 'hint clipped' }, shortUrl(session.url)),
    marks.length > 0 ? element('span', { class: 'marks' }, ...marks) : '',
    labels && element('span', { class: 'hint clipped' }, labels),
  );
  return element('li', {}, link);
}
