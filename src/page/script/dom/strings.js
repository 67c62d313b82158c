// Page text made safe and short.

const INVISIBLE_CHARACTERS = /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;
const SPACING = /[\s\p{Cc}]+/gu;
const UNTIDY = /[^ -~\u00a1-\u00ac\u00ae-\u167f\u2010-\u2027]| {2}/;
const NEEDS_ESCAPE = /["\\[\p{Cc}\u2028\u2029]/u;

/**
 * Single spaces, no control characters and no broken surrogates. The ends are not trimmed.
 * @param {string} text
 */
export function collapse(text) {
  if (!UNTIDY.test(text)) return text;
  return text.replace(INVISIBLE_CHARACTERS, '').replace(SPACING, ' ').toWellFormed();
}

/** @param {string} text */
export function normalize(text) {
  return collapse(text).trim();
}

/**
 * Like `collapse`, but for text whose lines and spacing mean something.
 * @param {string} text
 */
export function keepLayout(text) {
  return text
    .replace(INVISIBLE_CHARACTERS, '')
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, ' ')
    .toWellFormed();
}

/**
 * At most `max` characters. A cut always ends in `…`: redaction looks there for half a secret.
 * @param {string} text
 * @param {number} max
 */
export function cut(text, max) {
  if (text.length <= max) return text;
  return text.slice(0, Math.max(0, max - 1)).replace(/[\ud800-\udbff]$/, '') + '…';
}

/**
 * Tidied text as a JSON string in which nothing looks like an id.
 * @param {string} text
 */
export function quoted(text) {
  if (!NEEDS_ESCAPE.test(text)) return `"${text}"`;
  return JSON.stringify(text).replaceAll('[el_', '[el\\u005f');
}

/** @param {string} words */
export function wordSet(words) {
  return new Set(words.split(' '));
}
