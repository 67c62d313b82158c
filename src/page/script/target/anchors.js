// Finds where the text of a `within` stands on the page.

import { normalize } from '../dom/strings.js';
import { displayedValue } from '../model/control-states.js';
import { holdsValue } from '../model/names.js';
import { closestView, drawnText, eachView } from '../model/view.js';
import { NO_MATCH, Wanted, fold } from './find.js';

/** @import { Namer } from '../model/names.js' */
/** @import { View } from '../model/view.js' */

/**
 * @typedef {object} Anchor
 * @property {View} view
 * @property {number} rank as for a target
 * @property {boolean} isWhole the text is all that its line says, or is a name
 */

/** Two characters of one word or number. Scripts that are written without spaces have no such pairs. */
const ONE_WORD = /^[\p{N}\p{Lu}\p{Ll}]{2}$/u;
const CAPTION_END = / ?[:*：]$/;

/**
 * Whether a cut at that place would split a word or a number.
 * @param {string} text
 * @param {number} at
 */
function splitsWord(text, at) {
  if (at === 0) return false;
  return (
    ONE_WORD.test(text.slice(at - 1, at + 1)) ||
    /^\d[.,]\d/.test(text.slice(at - 1)) ||
    /\d[.,]\d$/.test(text.slice(0, at + 1))
  );
}

/** Part of a text counts only in whole words: "A-1" is not part of "A-18". */
class WantedWords extends Wanted {
  /** @param {string} text */
  rank(text) {
    const rank = super.rank(text);
    if (rank !== 2) return rank;
    const [folded, isCut] = [fold(text), this.exact.endsWith('…')];
    for (let at = folded.indexOf(this.folded); at >= 0; at = folded.indexOf(this.folded, at + 1)) {
      if (!splitsWord(folded, at) && (isCut || !splitsWord(folded, at + this.folded.length))) return rank;
    }
    return NO_MATCH;
  }
}

/**
 * @param {View} root
 * @param {Namer} namer
 * @param {string} text It may be written as in the snapshot: `dialog "Pay"`, or `A-17 | 42.00`.
 * @returns {Anchor[]}
 */
export function anchorsOf(root, namer, text) {
  const bare = /^[a-z]+ "(.+)"$/.exec(text)?.[1] ?? text.replace(/(^|\s)\|(?=\s|$)/g, ' ');
  for (const spelling of new Set([text, bare])) {
    const wanted = new WantedWords(spelling);
    /** @type {Anchor[]} */
    const anchors = [];
    if (wanted.squeezed === '') continue;
    addTextAnchors(root, wanted, anchors);
    eachView(root, view => {
      if (!view.shown || !(view.control || view.annotated || view.role === 'img' || view.role === 'iframe')) return;
      const named = wanted.rank(namer.name(view));
      const rank = holdsValue(view) ? Math.min(named, wanted.rank(normalize(displayedValue(view)))) : named;
      if (rank < NO_MATCH) anchors.push({ view, rank, isWhole: rank < 2 && !view.control });
    });
    if (anchors.length > 0) return anchors;
  }
  return [];
}

/**
 * Adds the deepest views that hold the text.
 * @param {View} view
 * @param {WantedWords} wanted
 * @param {Anchor[]} anchors
 * @returns {boolean} whether the view holds it
 */
function addTextAnchors(view, wanted, anchors) {
  if (view.textLength === 0) return false;
  const whole = normalize(drawnText(view));
  if (!fold(whole).replaceAll(' ', '').includes(wanted.squeezed)) return false;
  let isDeeper = false;
  for (const child of view.children) {
    if (typeof child !== 'string' && addTextAnchors(child, wanted, anchors)) isDeeper = true;
  }
  const own = normalize(drawnText(view, inner => inner.control || inner.block));
  const rank = Math.min(wanted.rank(own), isDeeper ? NO_MATCH : wanted.rank(whole));
  if (rank === NO_MATCH || !view.shown || isPartOfWord(view)) return isDeeper;
  const line = closestView(view, at => at.boxed) ?? view;
  const said = normalize(drawnText(line, inner => inner.control));
  anchors.push({ view, rank, isWhole: [said, said.replace(CAPTION_END, '')].some(text => wanted.rank(text) < 2) });
  return true;
}

/**
 * Whether the text beside it runs on, as it does beside the letters that a search has marked.
 * @param {View} view
 */
function isPartOfWord(view) {
  if (view.boxed || view.control || !view.parent) return false;
  const [text, siblings] = [drawnText(view), view.parent.children];
  const [before, after] = [-1, 1].map(step => siblings[siblings.indexOf(view) + step]);
  return (
    (typeof before === 'string' && splitsWord(before + text, before.length)) ||
    (typeof after === 'string' && splitsWord(text + after, text.length))
  );
}
