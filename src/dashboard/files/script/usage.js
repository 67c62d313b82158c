import { bar, fact, find, setChildren, setText } from './dom.js';
import { bytes } from './format.js';
import { poll } from './poll.js';

/** @import { Api } from './api.js' */
/** @import { Usage } from './types.js' */

/**
 * @param {HTMLElement} header
 * @param {Api} api
 * @param {AbortSignal} signal
 */
export function showUsage(header, api, signal) {
  const figures = find(header, '.usage');

  async function task() {
    /** @type {Usage} */
    const { tenant, open_sessions, hidden_sessions, parked_sessions, stored_bytes, quota } = await api.get('/v1/usage');
    setText(find(header, '.tenant'), tenant);
    const hidden = hidden_sessions > 0 ? `, ${hidden_sessions} hidden without the internal scope` : '';
    setChildren(figures, [
      fact('Open', `${open_sessions} of ${quota.max_sessions}${hidden}`, bar(open_sessions / quota.max_sessions)),
      ...(parked_sessions > 0 ? [fact('Parked', `${parked_sessions} of ${quota.max_parked_sessions}`)] : []),
      fact(
        'Stored',
        `${bytes(stored_bytes)} of ${bytes(quota.max_stored_bytes)}`,
        bar(stored_bytes / quota.max_stored_bytes),
      ),
      fact('Rate', `${quota.rate}/s`),
    ]);
  }

  return poll({ signal, everyMs: 5000, task, onError: () => setChildren(figures, [fact('Usage', 'unavailable')]) });
}
