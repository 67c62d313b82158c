// The API's messages advise a program. These are for a person.

/** @import { Problem } from './types.js' */

/** @type {Record<string, string>} */
const WORDS = {
  unreachable: 'tabyard does not answer.',
  connection_failed: 'The server that has this session does not answer.',
  database_unavailable: 'tabyard cannot reach its database. Sessions are kept.',
  internal_error: 'Something failed inside tabyard. Its log has the cause.',
  at_capacity: 'There is no room for that now. Try again in a moment.',
  session_not_found: 'There is no such session for this token.',
  session_closed: 'The session has ended.',
  session_restored: 'The page had to be loaded again. It has lost what was entered, and did not get your last input.',
  tab_not_found: 'That tab has closed.',
  no_active_tab: 'The session has no tab left.',
  tab_crashed: 'The page has crashed. Reload it.',
  dialog_open: 'The page is asking something. Answer that first.',
  approval_pending: 'The page cannot be used while its form waits for approval.',
  write_blocked: 'That would change something, which this session may not do. It was not sent.',
  url_changed: 'The page changed before your input reached it, so that was not sent.',
  stale_ref: 'That element is no longer on the page.',
};
/** The sentences of a message that tell its reader which field, tool or route to use. */
const FOR_PROGRAMS = /\b(snapshot|timeout_ms|candidates|within|ids?|tool|list_tabs|close_tab|GET|POST)\b/;

/** @param {Problem} problem */
export function wordsFor({ error, detail, effect }) {
  const sentences = detail.split(/(?<=\.) (?=[A-Z])/);
  const causes = sentences.filter((sentence, index) => index === 0 || !FOR_PROGRAMS.test(sentence)).join(' ');
  if (error === 'focus_changed') return detail.replace(/, so .*/, '.');
  const words =
    WORDS[error] ?? (error === 'timeout' && /not answer/.test(detail) ? 'The page is too busy to answer.' : causes);
  const isOpen = effect === 'started' && (['unreachable', 'connection_failed'].includes(error) || /busy/.test(words));
  if (isOpen) return `${words} What you did may still take effect.`;
  return error === 'timeout' && effect === 'none' ? `${words} Nothing was sent to it.` : words;
}
