// The console and network panels.

import { element, find, setChildren, setText } from './dom.js';
import { duration, timeOfDay } from './format.js';

/** @import { Exchange, Message } from './types.js' */

/**
 * @param {HTMLElement} panel
 * @param {Message[]} messages
 */
export function showConsole(panel, messages) {
  const rows = messages.map(({ level, text, at }) =>
    element('li', { class: level }, aside(timeOfDay(at)), element('span', { class: 'text' }, text), aside(level)),
  );
  showRows(panel, rows, 'The page has logged nothing.');
}

/**
 * @param {HTMLElement} panel
 * @param {Exchange[]} requests
 */
export function showNetwork(panel, requests) {
  const rows = requests.map(({ method, url, status, type, duration_ms: ms, error }) =>
    element(
      'li',
      { class: error || (status ?? 0) >= 400 ? 'error' : '' },
      element('b', {}, String(status ?? (error ? 'ERR' : '···'))),
      element('span', { class: 'text' }, `${method} ${url}`, error ? `\n${error}` : ''),
      aside(ms === null ? type : `${type} ${duration(ms)}`),
    ),
  );
  showRows(panel, rows, 'The page has made no requests.');
}

/** @param {string} text */
const aside = text => element('span', { class: 'muted' }, text);

/**
 * @param {HTMLElement} panel
 * @param {Element[]} rows
 * @param {string} whenEmpty
 */
function showRows(panel, rows, whenEmpty) {
  setChildren(find(panel, 'ol'), rows);
  setText(find(panel, '.empty'), rows.length ? '' : whenEmpty);
}
