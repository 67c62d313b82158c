// Calls that find the element which a caller means.

import { frameIdOf } from '../boot/bridge.js';
import { ELEMENT_GONE, onElement } from '../boot/call.js';
import { idOf, liveElement } from '../boot/ids.js';
import { modelOf } from '../model/page.js';
import { isDisabled } from '../model/states.js';
import { isShown } from '../model/visibility.js';
import { candidateOf } from './candidates.js';
import { describeTarget } from './describe.js';
import { findExactly } from './exact.js';
import { bestMatches, findBySelector, findByText } from './find.js';
import { findPlaces } from './within.js';

/** @import { Call, ElementCall } from '../boot/call.js' */
/** @import { ExactTarget } from './exact.js' */
/** @import { Purpose } from './find.js' */
/** @import { Place, Sought } from './within.js' */

/** @typedef {{id: number, role: string, name: string, context: string}} Candidate */
/** @typedef {{grade: number, ids: number[], candidates: Candidate[]}} Matches */
/** @typedef {{text: string} | {selector: string} | {id: number} | 'elsewhere'} Naming */
/** @typedef {{rank: number, kind: string, itself: Candidate, matches: Matches, frames: string[]}} FoundPlace */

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

/** @param {ReturnType<typeof bestMatches>} found */
function gradedMatches(found) {
  return found
    ? matchesOf(found.elements, found.rank * 4 + (found.control ? 0 : 2) + +isDisabled(found.elements[0]))
    : matchesOf([], 0);
}

/**
 * @param {Naming} target
 * @param {Purpose} purpose
 * @param {boolean} hidden
 * @returns {Sought}
 */
function soughtBy(target, purpose, hidden) {
  if (target === 'elsewhere') return { elements: [] };
  if ('text' in target) return { text: target.text, purpose };
  if ('id' in target) return { elements: [liveElement(target.id) ?? []].flat() };
  return { elements: isValidSelector(target.selector) ? findBySelector(target.selector, hidden) : [] };
}

/**
 * @param {Place} place
 * @returns {FoundPlace}
 */
function describePlace({ rank, kind, start, matches, frames }) {
  const found = bestMatches(matches);
  const candidates = (found?.elements ?? []).slice(0, MAX_CANDIDATES).map(candidateOf);
  return {
    rank,
    kind,
    itself: candidateOf(start.el),
    matches: { ...gradedMatches(found), candidates },
    frames: frames.flatMap(frame => frameIdOf(frame) ?? []),
  };
}

/** @param {string} selector */
function isValidSelector(selector) {
  try {
    return new DocumentFragment().querySelector(selector) === null;
  } catch {
    return false;
  }
}

export const targetCalls = {
  /** @type {Call<{text: string, purpose: Purpose}, Matches>} */
  findText: ({ text, purpose }) => gradedMatches(findByText(text, purpose)),
  /** @type {Call<{within: {text: string} | {id: number}, target: Naming, purpose: Purpose, hidden: boolean}, FoundPlace[]>} */
  findWithin({ within, target, purpose, hidden }) {
    const picker = 'text' in within ? within.text : liveElement(within.id);
    if (picker === undefined) return ELEMENT_GONE;
    const places = findPlaces(picker, soughtBy(target, purpose, hidden));
    return places
      .toSorted((a, b) => +!a.matches.length - +!b.matches.length)
      .slice(0, MAX_CANDIDATES)
      .map(describePlace);
  },
  /** @type {Call<{selector: string, hidden: boolean}, Matches | undefined>} Undefined for an invalid selector. */
  findSelector({ selector, hidden }) {
    if (!isValidSelector(selector)) return undefined;
    const shown = findBySelector(selector);
    return shown.length || !hidden ? matchesOf(shown, 0) : matchesOf(findBySelector(selector, true), 1);
  },
  /** @type {Call<ExactTarget, Matches>} */
  findExactly: target => matchesOf(findExactly(modelOf(), target), 0),
  /** @type {ElementCall<{}, ReturnType<typeof describeTarget>>} */
  describeTarget: onElement(describeTarget),
  /** @type {Call<{selectors: string[]}, string | undefined>} */
  firstInvalidSelector: ({ selectors }) => selectors.find(selector => !isValidSelector(selector)),
  /** @type {ElementCall<{}, boolean>} */
  isShown: onElement(isShown),
};
