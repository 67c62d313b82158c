// Whether a text of the page is the one that a caller means. Targets, `within`, options and columns all ask here.
// `page/find/wording.rs` overlooks the same differences in a search, and both are tested with one list of examples.

import { collapse, normalize } from '../dom/strings.js';

/** How well a text matches. The lower the better. */
export const RANK = {
  exact: 0,
  /** But for what a keyboard does not tell apart: case, spacing and curly quotes. */
  folded: 1,
  /** But for accents, ligatures and the shape of dashes too. */
  loose: 2,
  /** Some whole words of it. */
  words: 3,
  none: 4,
};

/** The marks that the model gives to struck and raised text. */
const MODEL_MARKS = /~~|(?<=.)\^(?=[-+−]?\d)/g;
/** Any part of a text in these scripts may be a word, since they are written without spaces. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;
/** Matches at a place within a word: between two of its characters, or at a full stop or an apostrophe that joins them. */
const IN_WORD =
  /(?<=[\p{L}\p{M}\p{N}_])(?=[.']?[\p{L}\p{M}\p{N}_])|(?<=[\p{L}\p{N}][.'])(?=[\p{L}\p{N}])|(?<=\d)(?=,\d)|(?<=\d,)(?=\d)/uy;
/** Enough text on each side of a place to tell that. */
const WORD_CONTEXT_CHARS = 4;
const BEYOND_ASCII = /[^\0-~]/;

/** @param {string} text tidied */
const fold = text => asTyped(text.replace(MODEL_MARKS, ''));

/**
 * Without what a keyboard does not tell apart: case and curly quotes.
 * @param {string} text
 */
export function asTyped(text) {
  const lower = text.toLowerCase();
  return BEYOND_ASCII.test(lower)
    ? lower.normalize().replace(/[‘’ʼ]/g, "'").replace(/[“”„]/g, '"').replaceAll('ς', 'σ')
    : lower;
}

/** @param {string} folded */
function loosen(folded) {
  if (!BEYOND_ASCII.test(folded)) return folded;
  // Kana and Hangul would fall into parts that are other letters.
  const decomposed = folded.replace(/[^\0-~\u3040-\ud7ff]+/g, run => run.normalize('NFKD').toLowerCase());
  return decomposed.replace(/[\u0300-\u036f]/g, '').replace(/[‐-―−]/g, '-');
}

/**
 * Without spaces, unless they keep two numbers apart, and without the mark of a cut.
 * @param {string} text
 */
const squeeze = text => text.replace(/(?<!\d) | (?!\d)|(?<=.)…$/g, '');

/**
 * "A-1" is not part of "A-18", nor "3" of "3.5", nor "ann" of "jo.ann".
 * @param {string} text
 * @param {number} at
 */
function splitsWord(text, at) {
  IN_WORD.lastIndex = at;
  return IN_WORD.test(text) && !UNSPACED.test(text.slice(Math.max(0, at - 1), at + 1));
}

/**
 * Whether the texts of two elements are one word, as around the letters that a search has marked. A count or a capital
 * straight after a word is another thing, which a margin sets apart.
 * @param {string} before
 * @param {string} after
 */
export function runsOn(before, after) {
  const isNewThing =
    /\p{L}$/u.test(before) && (/^\p{N}/u.test(after) || (/\p{Ll}$/u.test(before) && /^\p{Lu}/u.test(after)));
  const end = before.slice(-WORD_CONTEXT_CHARS);
  return !isNewThing && splitsWord(collapse(end) + collapse(after.slice(0, WORD_CONTEXT_CHARS)), collapse(end).length);
}

/** A text that a caller looks for. */
export class Wanted {
  /** @param {string} text */
  constructor(text) {
    this.exact = normalize(text);
    // A name that the snapshot cut still finds its element.
    this.isCut = /.…$/.test(this.exact);
    this.folded = squeeze(fold(this.exact));
    this.words = loosen(fold(this.isCut ? this.exact.slice(0, -1) : this.exact));
    this.loose = squeeze(this.words);
    this.letters = this.loose.replaceAll(' ', '');
  }

  /**
   * @param {string} text tidied
   * @returns {number} one of `RANK`
   */
  rank(text) {
    if (text === this.exact) return RANK.exact;
    const folded = fold(text);
    const loose = loosen(folded);
    if (this.letters === '' || !loose.replaceAll(' ', '').includes(this.letters)) return RANK.none;
    if (squeeze(folded) === this.folded) return RANK.folded;
    if (squeeze(loose) === this.loose) return RANK.loose;
    return this.#placeOfWords(loose) < 0 ? RANK.none : RANK.words;
  }

  /** @param {string[]} texts */
  bestRank(texts) {
    return texts.reduce((best, text) => (text === '' ? best : Math.min(best, this.rank(text))), RANK.none);
  }

  /**
   * Whether a text begins with these words, and then a space.
   * @param {string} text tidied
   */
  begins(text) {
    return this.words !== '' && `${loosen(fold(text))} `.startsWith(`${this.words} `);
  }

  /**
   * A quick test that rules out a text and all its parts.
   * @param {string} text tidied
   */
  mayBeIn(text) {
    return loosen(fold(text)).replaceAll(' ', '').includes(this.letters);
  }

  /** @param {string} loose */
  #placeOfWords(loose) {
    let at = loose.indexOf(this.words);
    while (at >= 0 && (splitsWord(loose, at) || (!this.isCut && splitsWord(loose, at + this.words.length)))) {
      at = loose.indexOf(this.words, at + 1);
    }
    return at;
  }
}

/**
 * The colon or asterisk after a label is not part of what its field is called.
 * @param {string} label
 */
export const withoutLabelEnd = label => label.replace(/[ :：*]+$/, '');

/**
 * The items that share the best score.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} score
 */
export function lowest(items, score) {
  const scores = items.map(score);
  const least = scores.reduce((a, b) => Math.min(a, b), Infinity);
  return items.filter((_, index) => scores[index] === least);
}
