// Calls that find the element which a caller means.
import { onElement } from '../call.js';
import { idOf } from '../dom/ids.js';
import { isDisabled } from '../dom/states.js';
import { isShown } from '../dom/visibility.js';
import { candidateOf } from './describe.js';
import { findBySelector, findByText } from './find.js';

/** @import { Call, ElementCall } from '../call.js' */
/** @import { Purpose } from './find.js' */

/** @typedef {{id: number, role: string, name: string, context: string}} Candidate */
/** @typedef {{grade: number, ids: number[], candidates: Candidate[]}} Matches */

const MAX_CANDIDATES = 10;

/**
 * @param {Element[]} elements
 * @param {number} grade Lower is better, also across frames.
 * @returns {Matches}
 */
function matchesOf(elements, grade) {
  const listed = elements.slice(0, MAX_CANDIDATES);
  const mayBeAmbiguous = elements.length > 1 || window !== top || frames.length > 0;
  return { grade, ids: listed.map(idOf), candidates: mayBeAmbiguous ? listed.map(candidateOf) : [] };
}

/** @param {string} selector */
function isValidSelector(selector) {
  try {
    return new DocumentFragment().querySelector(selector) === null;
  } catch {
    return false;
  }
}

export const locateCalls = {
  /** @type {Call<{text: string, purpose: Purpose}, Matches>} */
  findText({ text, purpose }) {
    const found = findByText(text, purpose);
    if (!found) return matchesOf([], 0);
    return matchesOf(found.elements, found.rank * 4 + (found.control ? 0 : 2) + +isDisabled(found.elements[0]));
  },
  /** @type {Call<{selector: string, hidden: boolean}, Matches | undefined>} Undefined for an invalid selector. */
  findSelector({ selector, hidden }) {
    if (!isValidSelector(selector)) return undefined;
    const shown = findBySelector(selector);
    return shown.length || !hidden ? matchesOf(shown, 0) : matchesOf(findBySelector(selector, true), 1);
  },
  /** @type {Call<{selectors: string[]}, string | undefined>} */
  firstInvalidSelector: ({ selectors }) => selectors.find(selector => !isValidSelector(selector)),
  /** @type {ElementCall<{}, boolean>} */
  isShown: onElement(isShown),
};
