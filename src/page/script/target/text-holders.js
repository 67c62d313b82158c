// Finds where a text stands on the page: for a target that is no control, and for the text of a `within`.

import { normalize } from '../dom/strings.js';
import { MAX_RECORD_CHARS } from '../model/records.js';
import { drawnText, plainText } from '../model/text.js';
import { RANK, runsOn } from '../model/wording.js';

/** @import { View } from '../model/view.js' */
/** @import { Wanted } from '../model/wording.js' */

/**
 * @typedef {object} TextHolder
 * @property {View} view
 * @property {number} rank of its text, with or without the controls and blocks in it
 * @property {number} pieceRank of the best of its own strings, as "Inbox" is one in a link that also has a count
 * @property {boolean} spansLines it takes several of its lines to say it
 */

/**
 * Adds the deepest views that hold the text.
 * @param {View} view
 * @param {Wanted} wanted
 * @param {TextHolder[]} holders
 * @returns {TextHolder[]} `holders`
 */
export function textHoldersUnder(view, wanted, holders = []) {
  // A large box is not read as a whole, or the page's text would be read once for each box around it.
  const whole = view.textLength <= MAX_RECORD_CHARS ? plainText(view) : undefined;
  if (view.textLength === 0 || (whole !== undefined && !wanted.mayBeIn(whole))) return holders;
  const before = holders.length;
  for (const child of view.children) if (typeof child !== 'string') textHoldersUnder(child, wanted, holders);
  if (!view.shown) return holders;

  const isDeepest = holders.length === before;
  const ownRank = wanted.rank(plainText(view, inner => inner.control || inner.block));
  const rank = Math.min(ownRank, isDeepest ? wanted.rank(whole ?? plainText(view, inner => inner.block)) : RANK.none);
  const pieces = view.children
    .filter(child => typeof child === 'string')
    .filter(piece => wanted.mayBeIn(normalize(piece)) && !isPartOfWord(view, piece));
  const pieceRank = wanted.bestRank(pieces.map(normalize));
  // Words that a child has are the child's, though they are among this view's words too.
  const holdsIt = pieceRank < RANK.none || rank < (isDeepest ? RANK.none : RANK.words);
  if (holdsIt && !(view.parent && !view.boxed && !view.control && isPartOfWord(view.parent, view))) {
    holders.push({ view, rank, pieceRank, spansLines: view.multiline && Math.min(ownRank, pieceRank) === RANK.none });
  }
  return holders;
}

/**
 * @param {View} parent
 * @param {View|string} child
 */
function isPartOfWord(parent, child) {
  /** @type {(item: View | string | undefined) => string} */
  const textOf = item =>
    typeof item === 'string' ? item : !item || item.boxed || item.block || item.control ? '' : drawnText(item);
  const at = parent.children.indexOf(child);
  return (
    runsOn(textOf(parent.children[at - 1]), textOf(child)) || runsOn(textOf(child), textOf(parent.children[at + 1]))
  );
}
