// Says which element a query means: one, several, none, or that it cannot tell. It never guesses.

import { liveElement } from '../boot/ids.js';
import { isOutOfReach } from '../model/reach.js';
import { isDisabled } from '../model/states.js';
import { closestView, eachView } from '../model/view.js';
import { findBySelector } from '../model/visibility.js';
import { RANK, lowest } from '../model/wording.js';
import { TIER, matchText } from './by-text.js';
import { groupByEffect } from './effects.js';
import { findAsExpected } from './exact.js';

/** @import { Difference, Purpose, Query } from '../calls.js' */
/** @import { PageModel } from '../model/page.js' */
/** @import { View } from '../model/view.js' */
/** @import { Match } from './by-text.js' */

/**
 * Gives the matches of one query under a view.
 * @typedef {(root: View, admits: (view: View) => boolean) => Match[]} Matcher
 */
/**
 * @typedef {object} Resolution
 * @property {'one' | 'many' | 'none' | 'unsure'} verdict
 * @property {Match[]} matches the equally best, one for each effect
 * @property {number} grade Lower is better, also across frames.
 * @property {Difference} [differs] why an exact target's match is not what was expected
 */

const MAX_TWINS = 200;
const GRADES_IN_A_RANK = 4;

/**
 * @param {PageModel} page
 * @param {Query} query
 * @param {Purpose} purpose
 * @returns {Resolution}
 */
export function resolve(page, query, purpose) {
  if (typeof query === 'object' && 'exact' in query) {
    const { matches, differs } = findAsExpected(page, query.exact);
    return { ...resolutionOf(matches, differs ? 1 : 0), differs };
  }
  return bestOf(page, page.root ? matcherOf(page, query, purpose)(page.root, () => true) : []);
}

/** @type {(matches: Match[], grade: number) => Resolution} */
const resolutionOf = (matches, grade) => ({
  verdict: matches.length > 1 ? 'many' : matches.length > 0 ? 'one' : 'none',
  matches,
  grade,
});

/**
 * @param {PageModel} page
 * @param {Match[]} matches
 * @returns {Resolution}
 */
export function bestOf(page, matches) {
  const ranked = lowest(matches, match => match.rank);
  // What was not read may hold the whole text. That would beat a part of it, in this frame or another.
  if (page.incomplete && !(ranked[0]?.rank < RANK.words))
    return { verdict: 'unsure', matches: [], grade: RANK.words * GRADES_IN_A_RANK - 1 };
  const equals = lowest(ranked, match => match.tier + (isDisabled(match.el) ? 1 : 0));
  const best =
    equals.length > 1 && equals.length <= MAX_TWINS ? lowest(equals, match => +isOutOfReach(match.el)) : equals;
  if (best.length === 0) return resolutionOf([], 0);
  const [{ rank, tier, el }] = best;
  return resolutionOf(
    groupByEffect(best, page.namer).map(([first]) => first),
    rank * GRADES_IN_A_RANK + (tier < TIER.text ? 0 : 2) + +isDisabled(el),
  );
}

/**
 * @param {PageModel} page
 * @param {Query} query
 * @param {Purpose} purpose
 * @returns {Matcher}
 */
export function matcherOf(page, query, purpose) {
  if (query === 'elsewhere' || 'exact' in query) return () => [];
  if ('text' in query) return (root, admits) => matchText(root, page, query.text, purpose, admits);
  if ('both' in query) return matcherOfBoth(page, query.both, purpose);
  const elements =
    'id' in query ? [liveElement(query.id)].filter(el => el !== undefined) : selected(query.selector, purpose).elements;
  const byView = Map.groupBy(elements, el => page.viewAround(el) ?? page.root);
  return (root, admits) => {
    /** @type {Match[]} */
    const matches = [];
    eachView(root, view => {
      for (const el of byView.get(view) ?? [])
        if (admits(view)) matches.push({ el, view, rank: RANK.exact, tier: TIER.control });
    });
    return matches;
  };
}

/**
 * What a selector matches needs no model. A file input is often hidden, so for an upload that counts as a last resort.
 * @param {string} selector
 * @param {Purpose} purpose
 */
export function selected(selector, purpose) {
  const shown = findBySelector(selector);
  const isLastResort = shown.length === 0 && purpose === 'upload';
  return { elements: isLastResort ? findBySelector(selector, true) : shown, grade: +isLastResort };
}

/**
 * The matches of the first query that the second means too.
 * @param {PageModel} page
 * @param {[Query, Query]} queries
 * @param {Purpose} purpose
 * @returns {Matcher}
 */
function matcherOfBoth(page, queries, purpose) {
  const matchers = queries.map(query => matcherOf(page, query, purpose));
  return (root, admits) => {
    // A wait asks only whether the element says that, and not whether another says it better.
    const [own, others] = matchers.map(matcher =>
      lowest(matcher(root, admits), match => (purpose === 'any' ? 0 : match.rank)),
    );
    const meant = new Set(others.flatMap(({ view }) => viewsMeantWith(view)));
    return own.filter(({ view }) => meant.has(view) || meant.has(closestView(view, at => at.control) ?? view));
  };
}

/**
 * A text means its own view, and the boxes around it in which a press can reach no other control.
 * @param {View} view
 */
function viewsMeantWith(view) {
  const views = [view];
  /** @param {View} box */
  const addsNothing = box =>
    view.control ? box.controlCount === 1 && box.textLength === view.textLength : box.controlCount === 0 || box.control;
  for (let at = view.parent; at && addsNothing(at); at = at.parent) views.push(at);
  return views;
}
