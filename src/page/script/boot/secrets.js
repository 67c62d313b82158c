// The secret values that are for this document's origin, and the fields that hold them.

/** @typedef {HTMLInputElement | HTMLTextAreaElement} PlainField */

/** @type {Set<Element>} */
export const secretFields = new Set();
/** @type {{text: string, isPlain: boolean}[]} */
let knownSecrets = [];
/** @type {RegExp | undefined} */
let secretPattern;

/** @param {{values: typeof knownSecrets}} request */
export function learnSecrets({ values }) {
  knownSecrets = values;
  const patterns = values
    .toSorted((a, b) => b.text.length - a.text.length)
    .map(({ text, isPlain }) => {
      const literal = text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
      return isPlain ? `(?<![\\p{Cased}\\p{N}])${literal}(?![\\p{Cased}\\p{N}])` : literal;
    });
  secretPattern = values.length > 0 ? new RegExp(patterns.join('|'), 'gu') : undefined;
}

export const hasSecrets = () => knownSecrets.length > 0 || secretFields.size > 0;

/** @type {(value: string) => boolean} */
export const isSecretValue = value => knownSecrets.some(({ text }) => value === text);

/**
 * So that a target's text matches what the caller was shown, and cannot be used to try out a value letter by letter.
 * The service redacts the other spellings.
 * @param {string} text
 */
export const withoutSecrets = text => (secretPattern ? text.replace(secretPattern, '[redacted]') : text);

/** @type {(text: string) => RegExpExecArray[]} */
export const secretsIn = text => (secretPattern ? [...text.matchAll(secretPattern)] : []);
