// Finds a target that is to match exactly or not at all, as a replay's must.

import { selfAndAncestors } from '../dom/tree.js';
import { eachView } from '../model/view.js';
import { Wanted, distinctEffects, findBySelector, matchNotation, matchPlainText } from './find.js';
import { Surroundings, asPiece } from './surroundings.js';

/** @import { PageModel } from '../model/page.js' */
/** @import { View } from '../model/view.js' */
/** @import { Match } from './find.js' */

/**
 * @typedef {object} ExactTarget
 * @property {string | null} [element] `role "name"`, or the whole of a text.
 * @property {string | null} [selector]
 * @property {string | null} [within] `Heading > text | text`: captions from the outermost, then texts of the row or card.
 * @property {[number, number] | null} [position] Which of how many matches, from 1.
 */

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
  /** @type {View[]} */
  const views = [];
  eachView(root, view => (view.control || selector) && views.push(view));
  if (selector) {
    const viewOf = new Map(views.map(view => [view.el, view]));
    const around = (/** @type {Element} */ el) =>
      selfAndAncestors(el)
        .map(at => viewOf.get(at))
        .find(Boolean) ?? root;
    // A file input is often hidden behind a button.
    return findBySelector(selector, selector.includes('[type=file]')).map(el => ({
      el,
      view: around(el),
      rank: 0,
      tier: 0,
    }));
  }
  const matches = matchNotation(element ?? '', views, page);
  if (!/^[a-z]+ ".*"$/.test(element ?? '')) matchPlainText(root, new Wanted(element ?? ''), page, matches);
  return matches.filter(match => match.rank < 2);
}

/**
 * @param {PageModel} page
 * @param {Match[]} namesakes
 * @param {string | null | undefined} within
 */
export function keepWithin({ namer }, namesakes, within) {
  if (!within) return namesakes;
  const levels = within.split(' > ').map(asPiece);
  const texts = (within.split(' > ').at(-1) ?? '').split(' | ').map(asPiece);
  /** @param {string[]} pieces In their order, since a payment from Ann to Bob is not one from Bob to Ann. */
  const holdsAll = pieces =>
    pieces.reduce((found, piece) => found + Number(piece === texts[found]), 0) === texts.length;

  return namesakes.filter(({ view }) => {
    const around = new Surroundings(view, namer);
    const record = around.record();
    const box = record ?? around.boxes().find(at => holdsAll(around.piecesOf(at)));
    const pieces = box ? around.piecesOf(box) : [];
    const isInBox = holdsAll(pieces) && (record !== undefined || pieces.length <= MAX_UNMARKED_PIECES);
    // What is in a row is known by that row, whatever a heading over all the rows says.
    if (!isInBox && (record || texts.length > 1)) return false;
    const wanted = isInBox ? levels.slice(0, -1) : levels;
    const captions = wanted.length > 0 ? around.captionsOver(record ?? view) : [];
    return wanted.every(caption => captions.includes(caption));
  });
}

/**
 * @param {PageModel} page
 * @param {ExactTarget} target
 * @returns {Element[]}
 */
export function findExactly(page, target) {
  const matches = keepWithin(page, namesakesOf(page, target), target.within);
  const found = target.selector ? matches.map(match => match.el) : distinctEffects(matches);
  if (!target.position) return found;
  const [place, count] = target.position;
  return found.length === count ? found.slice(place - 1, place) : [];
}
