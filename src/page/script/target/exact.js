// Finds a target that is to match exactly or not at all, as a replay's must. Its `element` is `role "name"` or the whole
// of a text. Its `within` is `Heading > text | text`: captions from the outermost, then texts of the record.

import { asPiece, piecesOf, recordAround, smallBoxesAround } from '../model/records.js';
import { captionsOver } from '../model/sections.js';
import { eachView } from '../model/view.js';
import { findBySelector } from '../model/visibility.js';
import { RANK, Wanted } from '../model/wording.js';
import { NOTATION, TIER, matchNotation, matchPlainText } from './by-text.js';
import { groupByEffect } from './effects.js';
import { isForLogin, isSameText, otherPlace, otherState, rowTextsIn } from './seen.js';

/** @import { Difference, ExactTarget } from '../calls.js' */
/** @import { Namer } from '../model/names.js' */
/** @import { PageModel } from '../model/page.js' */
/** @import { View } from '../model/view.js' */
/** @import { Match } from './by-text.js' */

/** Where no row is marked, a box with more texts than this is not taken for one. */
const MAX_UNMARKED_PIECES = 12;

/**
 * @param {PageModel} page
 * @param {ExactTarget} target
 * @returns {Match[]}
 */
export function namesakesOf(page, { element, selector }) {
  const { root } = page;
  if (!root) return [];
  if (selector) {
    // A file input is often hidden behind a button.
    const found = findBySelector(selector, selector.includes('[type=file]'));
    return found.map(el => ({ el, view: page.viewAround(el) ?? root, rank: RANK.exact, tier: TIER.control }));
  }
  /** @type {View[]} */
  const controls = [];
  eachView(root, view => view.control && controls.push(view));
  const text = element ?? '';
  const matches = NOTATION.test(text)
    ? matchNotation(text, controls, page)
    : matchPlainText(root, new Wanted(text), page);
  return matches.filter(match => match.rank <= RANK.folded);
}

/**
 * @param {PageModel} page
 * @param {Match[]} namesakes
 * @param {string | null | undefined} within
 */
export function keepWithin({ namer }, namesakes, within) {
  if (!within) return namesakes;
  // A variable holds what was typed, which a page may show in other capitals.
  const found = keepWithTexts(namer, namesakes, within, (one, other) => one === other);
  return found.length > 0 ? found : keepWithTexts(namer, namesakes, within, isSameText);
}

/**
 * @param {Namer} namer
 * @param {Match[]} namesakes
 * @param {string} within
 * @param {(one: string, other: string) => boolean} isSame
 */
function keepWithTexts(namer, namesakes, within, isSame) {
  const levels = within.split(' > ').map(asPiece);
  const texts = rowTextsIn(within);
  /** @param {string[]} pieces In their order, since a payment from Ann to Bob is not one from Bob to Ann. */
  const holdsAll = pieces =>
    pieces.reduce((found, piece) => found + Number(found < texts.length && isSame(piece, texts[found])), 0) ===
    texts.length;

  return namesakes.filter(({ view }) => {
    const record = recordAround(view, namer);
    const pieces =
      record?.pieces ??
      smallBoxesAround(view)
        .map(box => piecesOf(box, view, namer))
        .find(holdsAll) ??
      [];
    const isInBox = holdsAll(pieces) && (record !== undefined || pieces.length <= MAX_UNMARKED_PIECES);
    // What is in a row is known by that row, whatever a heading over all the rows says.
    if (!isInBox && (record || texts.length > 1)) return false;
    const wanted = isInBox ? levels.slice(0, -1) : levels;
    const captions = wanted.length > 0 ? captionsOver(record?.box ?? view, namer) : [];
    return wanted.every(caption => captions.some(own => isSame(own, caption)));
  });
}

/**
 * The namesakes that a target's `within` and its columns leave, grouped by their effect. Its `position` counts among these.
 * @param {PageModel} page
 * @param {Match[]} namesakes
 * @param {ExactTarget} target
 */
export function countedAmong(page, namesakes, target) {
  const matches = keepWithin(page, namesakes, target.within).filter(
    ({ view }) => !otherPlace(view, target, page.namer),
  );
  return target.selector ? matches.map(match => [match]) : groupByEffect(matches, page.namer);
}

/**
 * @param {PageModel} page
 * @param {ExactTarget} target
 */
export function findExactly(page, target) {
  const found = countedAmong(page, namesakesOf(page, target), target).map(([first]) => first);
  if (!target.position) return found;
  const [place, count] = target.position;
  return found.length === count ? found.slice(place - 1, place) : [];
}

/**
 * The same, but what is not as the recorded run saw it is no match.
 * @param {PageModel} page
 * @param {ExactTarget} target
 * @returns {{matches: Match[], differs?: Difference}}
 */
export function findAsExpected(page, target) {
  const [matches, { expect, within }] = [findExactly(page, target), target];
  if (!expect || matches.length > 1) return { matches };
  const [nearest] = matches.length > 0 ? matches : keepWithin(page, namesakesOf(page, target), within);
  if (!nearest) return { matches };
  const isOutsideLogin = Boolean(expect.login) && !isForLogin(nearest.view.el);
  const reason = isOutsideLogin
    ? 'it is in no form for signing in'
    : (otherPlace(nearest.view, target, page.namer) ?? otherState(nearest.view, expect, page.namer));
  return reason ? { matches: [], differs: { reason, isOutsideLogin } } : { matches };
}
