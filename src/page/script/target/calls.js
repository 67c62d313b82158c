// Calls that find the element which a caller means.

import { frameIdOf } from '../boot/bridge.js';
import { ELEMENT_GONE, onElement } from '../boot/call.js';
import { idOf, leadAlike, liveElement } from '../boot/ids.js';
import { isValidSelector } from '../dom/tree.js';
import { latestModel, modelOf } from '../model/page.js';
import { isShown } from '../model/visibility.js';
import { candidateOf } from './candidates.js';
import { describeTarget } from './describe.js';
import { questionAtFocus } from './seen.js';
import { bestOf, resolve, selected } from './resolve.js';
import { findPlaces } from './within.js';

/** @import { Matches } from '../calls.js' */
/** @import { Handlers } from '../boot/call.js' */
/** @import { PageModel } from '../model/page.js' */
/** @import { Resolution } from './resolve.js' */

const MAX_CANDIDATES = 10;

/**
 * @param {() => PageModel} readModel It is asked only if the matches have to be told apart.
 * @param {Element[]} elements
 * @param {number} grade
 * @param {boolean} mayHaveRivals in another frame or place
 */
function matchesOf(readModel, elements, grade, mayHaveRivals) {
  const listed = elements.slice(0, MAX_CANDIDATES);
  const page = listed.length > (mayHaveRivals ? 0 : 1) ? readModel() : undefined;
  return {
    grade,
    ids: listed.map(idOf),
    candidates: page ? listed.map(el => candidateOf(page, el)) : [],
    unsure: false,
  };
}

/** @type {(page: PageModel, resolution: Resolution, mayHaveRivals: boolean) => Matches} */
const replyOf = (page, { verdict, matches, grade, differs }, mayHaveRivals) => ({
  ...matchesOf(
    () => page,
    matches.map(match => match.el),
    grade,
    mayHaveRivals,
  ),
  unsure: verdict === 'unsure',
  differs,
});

/** @satisfies {Partial<Handlers>} */
export const targetCalls = {
  resolve({ query, purpose }) {
    const hasFrames = window !== top || frames.length > 0;
    if (typeof query === 'object' && 'selector' in query) {
      const { elements, grade } = selected(query.selector, purpose);
      return isValidSelector(query.selector)
        ? matchesOf(() => latestModel() ?? modelOf(), elements, grade, hasFrames)
        : null;
    }
    const page = modelOf();
    return replyOf(page, resolve(page, query, purpose), hasFrames);
  },
  findWithin({ within, target, purpose }) {
    if (within === 'elsewhere') return [];
    const picker = 'text' in within ? within.text : 'id' in within ? liveElement(within.id) : undefined;
    if (picker === undefined) return ELEMENT_GONE;
    const page = modelOf();
    return findPlaces(page, picker, target, purpose)
      .toSorted((a, b) => +!a.matches.length - +!b.matches.length)
      .slice(0, MAX_CANDIDATES)
      .map(({ rank, kind, start, matches, frames }) => ({
        rank,
        kind,
        itself: candidateOf(page, start.el),
        matches: replyOf(page, bestOf(page, matches), true),
        frames: frames.flatMap(frame => frameIdOf(frame) ?? []),
      }));
  },
  describeTarget: onElement(describeTarget),
  leadAlike,
  questionAtFocus,
  firstInvalidSelector: ({ selectors }) => selectors.find(selector => !isValidSelector(selector)),
  isShown: onElement(isShown),
};
