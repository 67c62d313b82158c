// What the workspace shows. The address is its only copy, so Back, a reload and a link all give what they name.

/**
 * @typedef {object} View
 * @property {string} sessionId Empty if none is selected.
 * @property {Record<string, string>} filters The list's, without the blank ones.
 */

const SESSION_PREFIX = '#/sessions/';
/** Each with the values that its control can show. */
const FILTERS = { status: /^(open|parked|closed)$/, failed: /^true$/, thread_id: /./, bot_id: /./ };

/** @param {string} id */
export const sessionLink = id => SESSION_PREFIX + id;

/** @returns {View} */
export function currentView() {
  const { hash, search } = location;
  const query = new URLSearchParams(search);
  const filters = Object.entries(FILTERS).flatMap(([name, pattern]) => {
    const value = query.get(name)?.trim() ?? '';
    return pattern.test(value) ? [[name, value]] : [];
  });
  return {
    sessionId: hash.startsWith(SESSION_PREFIX) ? hash.slice(SESSION_PREFIX.length) : '',
    filters: Object.fromEntries(filters),
  };
}

/** @param {Partial<View>} changes Back undoes them. */
export const pushView = changes => changeView('pushState', changes);

/** @param {Partial<View>} changes They are no step for Back. */
export const replaceView = changes => changeView('replaceState', changes);

/**
 * @param {'pushState' | 'replaceState'} how
 * @param {Partial<View>} changes
 */
function changeView(how, changes) {
  const { sessionId, filters } = { ...currentView(), ...changes };
  const query = new URLSearchParams(filters).toString();
  history[how](null, '', location.pathname + (query && `?${query}`) + (sessionId && sessionLink(sessionId)));
  dispatchEvent(new PopStateEvent('popstate'));
}

/**
 * @param {(view: View) => void} show Called now, and whenever the address changes.
 * @param {AbortSignal} signal
 */
export function followView(show, signal) {
  // `hashchange` is not sent when the query changes too.
  addEventListener('popstate', () => show(currentView()), { signal });
  show(currentView());
}
