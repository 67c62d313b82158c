// How near what a field holds is to what was typed.

/** @import { Fidelity } from '../calls.js' */

/**
 * What a mask leaves alone: it adds and drops punctuation, and changes case.
 * @param {string} text
 */
export const lettersOf = text => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/**
 * @param {string} held
 * @param {string} typed
 * @param {boolean} replaced false when the text was appended
 * @returns {Fidelity}
 */
export function fidelityOf(held, typed, replaced) {
  if (replaced ? held === typed : held.endsWith(typed)) return 'exact';
  return lettersOf(held).includes(lettersOf(typed)) ? 'reformatted' : 'partial';
}
