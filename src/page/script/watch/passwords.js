// Keeps what password fields hold out of events.
import { isPassword } from '../dom/states.js';
import { selectAll } from '../dom/tree.js';
import { knownTrees } from './changes.js';

/** @param {string} text */
export function withoutPasswords(text) {
  const fields = knownTrees().flatMap(tree => /** @type {HTMLInputElement[]} */ ([...selectAll(tree, 'input')]));
  const held = fields.filter(field => field.value && text.includes(field.value) && isPassword(field));
  return held.reduce((rest, field) => rest.replaceAll(field.value, '(hidden)'), text);
}
