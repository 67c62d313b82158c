// Says in a few words what a step or a command did.

/** @import { Deed, Step, StepEvent } from './types.js' */

const TARGET_FIELDS = ['element', 'ref', 'selector'];
const VALUE_FIELDS = ['url', 'history', 'text', 'value', 'key', 'query', 'message', 'tab'];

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
  return [asked || whatWasAsked(step), step.detail].filter(Boolean).join(' — ');
}

/** @param {StepEvent} event */
export const eventInWords = ({ type, ...facts }) =>
  `${type.replaceAll('_', ' ')}: ${Object.values(facts)
    .filter(fact => fact !== null)
    .join(', ')}`;
