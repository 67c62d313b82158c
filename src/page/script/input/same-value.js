// Whether what a field holds is provably the value that was asked for, perhaps in another form.

import { normalize } from '../dom/strings.js';
import { asTyped } from '../model/wording.js';
import { momentsOf } from './dates.js';

/** A number, with what may stand around it. A letter straight after the digits may be a factor, as in `5k`. */
const AMOUNT =
  /^(-?) ?([a-z]{0,2}\p{Sc}|[a-z]{3} )? ?(-?)([.,]?\d[\d.,' ]*?) ?(\p{Sc}|%|°[cf]?|(?<= )\p{L}{1,5}|px|r?em|[cm]m|kg|ms)?$/u;
const GROUPED = /^[1-9]\d{0,2}(?:,\d\d)*([.,' ])\d{3}(?:\1\d{3})*$/;
/** What a mask may drop or move. */
const SPACER = /[ ()_]/;
/** What a mask may change, but must keep the place of. */
const DIVIDER = /[-./:,]/;
const ADDED_BY_MASKS = /[\p{Sc}%#]/u;
const SHORTEST_PHONE_NUMBER = 7;

/**
 * @param {string} text
 * @param {string} decimalMark That of the page's language. It decides only what `1,500` is.
 * @returns {{value: string, unit: string, digits: string} | undefined}
 */
function amountOf(text, decimalMark) {
  const [, sign, before = '', innerSign, digits, after = ''] = AMOUNT.exec(text.replace('−', '-')) ?? [];
  if (digits === undefined) return undefined;
  const isWhole = GROUPED.test(digits) && !(/^\d+[.,]\d+$/.test(digits) && digits.includes(decimalMark));
  const [, whole = digits, mark = '', fraction = ''] = (!isWhole && /^(.*)([.,])(\d*)$/.exec(digits)) || [];
  if (!/^\d*$/.test(whole) && (!GROUPED.test(whole) || (mark && whole.includes(mark)))) return undefined;
  const bare = `${whole.replace(/\D/g, '').replace(/^0+/, '')}.${fraction.replace(/0+$/, '')}`;
  return { value: (bare === '.' ? '' : sign + innerSign) + bare, unit: (before + after).trim(), digits };
}

/**
 * The characters that no mask changes, and the places among them at which it is divided.
 * @param {string} text
 */
function skeletonOf(text) {
  let characters = '';
  /** @type {Map<number, string>} */
  const dividers = new Map();
  for (const character of text) {
    if (DIVIDER.test(character) || SPACER.test(character)) {
      dividers.set(characters.length, (dividers.get(characters.length) ?? '') + character);
    } else characters += character;
  }
  return { characters, dividers };
}

/**
 * For codes, such as the number of a phone or a card.
 * @param {string} held
 * @param {string} wanted
 */
function isMasked(held, wanted) {
  const [is, was] = [skeletonOf(held), skeletonOf(wanted)];
  const characters = ADDED_BY_MASKS.test(wanted) ? is.characters : is.characters.split(ADDED_BY_MASKS).join('');
  const isPhone = was.characters.length >= SHORTEST_PHONE_NUMBER && /^\+?\d+$/.test(was.characters);
  const country = isPhone && !wanted.startsWith('+') ? (/^\+\d{1,3}(?=[ (])/.exec(held)?.[0] ?? '') : '';
  const added = characters === was.characters ? '' : country;
  if (characters !== added + was.characters) return false;
  const mayDropDashes = is.dividers.size === 0;
  return [...was.dividers].every(
    ([at, divider]) =>
      !DIVIDER.test(divider) ||
      is.dividers.has(at + added.length) ||
      (mayDropDashes && at > 0 && !/[./:,]/.test(divider)),
  );
}

/** @param {string} language */
function decimalMarkOf(language) {
  try {
    return (1.5).toLocaleString(language || undefined).includes(',') ? ',' : '.';
  } catch {
    // A page may give any text as its language.
    return '.';
  }
}

/**
 * For one line.
 * @param {string} heldText
 * @param {string} wantedText
 * @param {string} language
 */
export function isSameValue(heldText, wantedText, language = document.documentElement.lang) {
  const [held, wanted] = [heldText, wantedText].map(text => asTyped(normalize(text)));
  if (held === wanted) return true;
  // An emptied mask still shows its frame.
  if (wanted === '') return !/[\p{L}\p{N}]/u.test(held);
  if (!/\d/.test(wanted)) return false;

  const [is, was] = [held, wanted].map(text => amountOf(text, decimalMarkOf(language)));
  if (is && was) {
    // Zeros before three digits or more are part of a code.
    const hasLostZeros = /^0\d\d/.test(was.digits) && !is.digits.startsWith('0');
    return is.value === was.value && !hasLostZeros && (is.unit === was.unit || is.unit === '' || was.unit === '');
  }
  const [shown, meant] = [held, wanted].map(momentsOf);
  if (shown.length > 0 && meant.length > 0) {
    return meant.length === 1 ? shown.includes(meant[0]) : shown.join() === meant.join();
  }
  return isMasked(held, wanted);
}

/**
 * For prose. An editor may turn empty lines into the gaps between paragraphs.
 * @param {string} text
 */
export const paragraphsOf = text => text.split('\n').map(normalize).filter(Boolean).map(asTyped).join('\n');

/**
 * For code, in which only the spaces at the ends of lines mean nothing.
 * @param {string} text
 */
export const linesOf = text =>
  text
    .split('\n')
    .map(line => line.trimEnd())
    .join('\n')
    .trimEnd();
