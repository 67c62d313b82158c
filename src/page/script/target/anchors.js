// Finds the *anchors* of a `within`: the places where its text stands on the page.

import { normalize } from '../dom/strings.js';
import { holdsValue } from '../model/fields.js';
import { displayedValue, plainText } from '../model/text.js';
import { closestView, eachView } from '../model/view.js';
import { RANK, Wanted, withoutLabelEnd } from '../model/wording.js';
import { textHoldersUnder } from './text-holders.js';

/** @import { Namer } from '../model/names.js' */
/** @import { View } from '../model/view.js' */

/**
 * @typedef {object} Anchor
 * @property {View} view
 * @property {number} rank as for a target
 * @property {boolean} isWhole the text is all that its line says, or is a name
 */

/**
 * @param {View} root
 * @param {Namer} namer
 * @param {string} text It may be written as in the snapshot: `dialog "Pay"`, or `A-17 | 42.00`.
 * @returns {Anchor[]}
 */
export function anchorsOf(root, namer, text) {
  const bare = /^[a-z]+ "(.+)"$/.exec(text)?.[1] ?? text.replace(/(^|\s)\|(?=\s|$)/g, ' ');
  for (const spelling of new Set([text, bare])) {
    const wanted = new Wanted(spelling);
    if (wanted.letters === '') continue;
    const anchors = textHoldersUnder(root, wanted).map(({ view, rank }) => {
      const said = plainText(closestView(view, at => at.boxed) ?? view, inner => inner.control);
      return {
        view,
        rank: Math.min(rank, RANK.words),
        isWhole: wanted.bestRank([said, withoutLabelEnd(said)]) < RANK.words,
      };
    });
    eachView(root, view => {
      if (
        !view.shown ||
        !(view.control || view.annotated || view.note || view.role === 'img' || view.role === 'iframe')
      )
        return;
      const rank = wanted.bestRank([
        view.note?.text ?? namer.name(view),
        holdsValue(view) ? normalize(displayedValue(view)) : '',
      ]);
      if (rank < RANK.none) anchors.push({ view, rank, isWhole: rank < RANK.words && !view.control });
    });
    if (anchors.length > 0) return anchors;
  }
  return [];
}
