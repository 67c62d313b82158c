// The secret values that are for this document's origin, and the fields that hold them.

/** @typedef {HTMLInputElement | HTMLTextAreaElement} PlainField */
/** @typedef {{text: string, isPlain: boolean, isStored: boolean}} KnownValue */

/** Every value is found across this character, so it can stand where one text node ends and the next begins. */
export const NODE_BREAK = '\u200b';
const SHORTEST_SPACED = 6;

/** @type {Set<Element>} */
export const secretFields = new Set();
/** @type {KnownValue[]} */
let knownSecrets = [];
/** @type {RegExp[]} */
let secretPatterns = [];

/** @param {{values: KnownValue[]}} request */
export function learnSecrets({ values }) {
  knownSecrets = values;
  secretPatterns = values.toSorted((a, b) => b.text.length - a.text.length).map(patternOf);
}

/**
 * Finds a value as a person reads it: also wrapped, set in groups or in capitals.
 * @param {KnownValue} value
 */
function patternOf({ text, isPlain }) {
  const spaces = text.length >= SHORTEST_SPACED || /\s/.test(text) ? '\\s' : '';
  const characters = Array.from(text.replace(/\s/g, ''), (character, at) => {
    // A gap never takes what may come next, or the search could backtrack without end.
    const hyphen = spaces && character !== '-' ? '-' : '';
    const gap = at > 0 ? `[${spaces}\\u00ad${NODE_BREAK}${hyphen}]*` : '';
    // As in JSON or in code.
    const escape = /["'/]/.test(character) ? '\\\\?' : '';
    return gap + escape + character.replace(/[\\^$.*+?()[\]{}|/]/, '\\$&');
  }).join('');
  if (!isPlain) return new RegExp(characters, 'giu');
  const [isAfterPoint, isBeforePoint] = [/^\d/.test(text) ? '|\\d\\.' : '', /\d$/.test(text) ? '|\\.\\d' : ''];
  return new RegExp(`(?<![\\p{Cased}\\p{N}]${isAfterPoint})${characters}(?![\\p{Cased}\\p{N}]${isBeforePoint})`, 'gu');
}

export const hasSecrets = () => knownSecrets.length > 0 || secretFields.size > 0;

/** @type {(value: string) => boolean} */
export const isSecretValue = value => knownSecrets.some(({ text, isStored }) => isStored && value === text);

/**
 * So that a target's text matches what the caller was shown, and cannot be used to try out a value letter by letter.
 * The service redacts the other spellings.
 * @param {string} text
 */
export const withoutSecrets = text => secretPatterns.reduce((rest, it) => rest.replace(it, '[redacted]'), text);

/** @type {(text: string) => RegExpExecArray[]} */
export const secretsIn = text => secretPatterns.flatMap(pattern => [...text.matchAll(pattern)]);
