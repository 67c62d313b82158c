// Says in a few words what a step or a command did.

/** @import { Deed, Step, StepEvent, Write } from './types.js' */

const TARGET_FIELDS = ['element', 'ref', 'selector'];
const VALUE_FIELDS = ['url', 'history', 'text', 'value', 'key', 'query', 'message', 'tab'];
/** @type {Record<string, string>} */
const OUTCOMES = {
  approved: 'was approved and sent',
  refused: 'was refused, and not sent',
  expired: 'got no answer in time, and was not sent',
  lost: 'was given up by its page or lost with its browser, and not sent',
};

export const ACTORS = { agent: 'Agent', person: 'Person', system: 'tabyard' };

/** @param {Deed} deed */
export function whatWasAsked({ input, target }) {
  const given = (/** @type {string[]} */ names) => names.map(name => input?.[name]).find(value => value !== undefined);
  const named = target
    ? [target.role, target.name && `"${target.name}"`].filter(Boolean).join(' ')
    : given(TARGET_FIELDS);
  const within = target?.within ?? input?.within;
  const value = input?.secret ? `the secret ${input.secret}` : given(VALUE_FIELDS);
  const answer = input?.accept === undefined ? '' : input.accept ? 'accept' : 'dismiss';
  const subject = [named, within && `in ${within}`, answer].filter(Boolean).join(' ');
  return [subject, value].filter(Boolean).join(' ← ');
}

/** @param {Step} step */
export function summaryOf(step) {
  const commands = step.commands.map(command => `${command.action} ${whatWasAsked(command)}`.trim());
  const failed = step.commands.findIndex(command => !command.success);
  const asked = failed > 0 ? `command ${failed + 1}: ${commands[failed]}` : commands.join('; ');
  const answers = step.events.filter(event => event.type === 'approval').map(eventInWords);
  const [result] = [step.detail, ...failedWritesOf(step), ...heldWritesOf(step), ...answers].filter(Boolean);
  return [asked || whatWasAsked(step), result].filter(Boolean).join(' — ');
}

/**
 * Only a call that was followed to its end is "ok". Of a person's live input it is known only that it was sent.
 * @param {Step} step
 * @returns {{words: string, tone: 'good' | 'bad' | 'wanted' | ''}}
 */
export function resultOf({ tool, detail, failure, http_status: status, actor, input, writes }) {
  const failed = writes.filter(hasFailed);
  if (failure === 'write_failed' && failed.length > 0 && failed.every(isBlocked))
    return { words: 'write_blocked', tone: 'bad' };
  if (failure) return { words: failure === 'http_error' ? `HTTP ${status}` : failure, tone: 'bad' };
  if (writes.some(isHeld)) return { words: 'held', tone: 'wanted' };
  // An address has no space, so the first such word is the outcome, and not a part of the note.
  const answer = tool === 'approval' && /: (approved|refused)\./.exec(detail ?? '')?.[1];
  if (answer) return { words: answer, tone: answer === 'approved' ? 'good' : '' };
  if (actor === 'system') return { words: 'done', tone: '' };
  return actor === 'person' && input?.settle_ms === 0 ? { words: 'sent', tone: '' } : { words: 'ok', tone: 'good' };
}

/** @param {Write} write */
const hasFailed = ({ status, error }) => (status === null ? error !== null : status >= 400);

/** @param {Write} write */
const isBlocked = ({ status, error }) => status === null && error === 'write_blocked';

/** @param {Write} write Whether it still waited when its step ended. */
export const isHeld = ({ approval_id: id, status, error }) => Boolean(id) && status === null && error === null;

/** @param {Step} step */
export function failedWritesOf({ failure, writes }) {
  return writes
    .filter(write => (failure ? hasFailed(write) : isBlocked(write)))
    .map(write => {
      const why = write.approval_id ? 'it was not approved' : 'the session may not make this change';
      return `${write.method} ${write.url}: ${isBlocked(write) ? `not sent, since ${why}` : (write.status ?? write.error)}`;
    });
}

/** @param {Step} step */
export const heldWritesOf = ({ writes }) =>
  writes.filter(isHeld).map(({ method, url }) => `${method} ${url}: held for approval`);

/** @param {StepEvent} event */
export function eventInWords({ type, ...facts }) {
  if (type === 'approval') {
    const { method, url, outcome, status, note } = facts;
    const parts = [
      `${method} ${url} ${OUTCOMES[String(outcome)] ?? outcome}.`,
      status && `The site answered ${status}.`,
      note && `Note: ${note}`,
    ];
    return parts.filter(Boolean).join(' ');
  }
  const told = Object.values(facts).filter(fact => fact !== null);
  return `${type.replaceAll('_', ' ')}: ${told.join(', ')}`;
}
