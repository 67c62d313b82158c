// Splits a snapshot and OCR's text into words that can be compared.

const SHORTEST = 3;
const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const FLAGS =
  'checked|pressed|selected|expanded|collapsed|current|disabled|required|invalid|readonly|focused|draggable|multiple|multiline|scrollable';
const CONTROL = new RegExp(
  String.raw`\[el_\d+\] [\w-]+(?: ${STRING})?(?: (?:\w+=(?:${STRING}|\S+)|(?:${FLAGS})\b))*`,
  'g',
);
const STRING_WITH_KEY = new RegExp(String.raw`(?:(\w+)=)?(${STRING})`, 'g');
// These tell a model about a control, and are not drawn.
const UNDRAWN = ['hint', 'options'];

/**
 * Shorter words are mostly icons that OCR took for letters.
 * @param {string} text
 */
export function wordsOf(text) {
  const words =
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...new Set(words.filter(word => word.length >= SHORTEST))];
}

/**
 * A snapshot without its notation. `prose` leaves out the controls too, whose names are often an icon's label.
 * @param {string} snapshot
 */
export function textOf(snapshot) {
  /** @param {string} control */
  const drawn = control =>
    [...control.matchAll(STRING_WITH_KEY)]
      .filter(([, key]) => !UNDRAWN.includes(key))
      .map(([, , string]) => JSON.parse(string));
  // Pictures and gauges have a control's notation, without the id.
  const text = snapshot.replace(/\b(?:img|progressbar) (?=")/g, '[el_0] $&');
  return { all: text.replace(CONTROL, control => drawn(control).join(' ')), prose: text.replace(CONTROL, ' ') };
}

/** @param {string} word */
const withoutLookalikes = word => word.replace(/[i1]/g, 'l').replaceAll('0', 'o').replaceAll('rn', 'm');

/**
 * The words that `text` lacks. A word of letters may be part of a longer one, since OCR joins words and boxes cut them.
 * A number must be there whole.
 * @param {string[]} words
 * @param {string} text
 */
export function missingFrom(words, text) {
  const whole = new Set(wordsOf(text).map(withoutLookalikes));
  const joined = withoutLookalikes(
    text
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}\n]+/gu, ''),
  );
  return words.filter(
    word => !whole.has(withoutLookalikes(word)) && (/^\d+$/.test(word) || !joined.includes(withoutLookalikes(word))),
  );
}
