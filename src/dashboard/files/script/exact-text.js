// Shows a page's text so that what is read is what is there: nothing is invisible, and nothing changes places.

import { element } from './dom.js';

const UNSEEN = String.raw`(?:(?![ \t])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])+`;
const RIGHT_TO_LEFT = String.raw`(?:(?![\p{C}\p{N}])[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff\u{10800}-\u{10fff}\u{1e800}-\u{1efff}])+`;
const SPECIAL = new RegExp(`(${UNSEEN})|(${RIGHT_TO_LEFT}(?: ${RIGHT_TO_LEFT})*)`, 'gu');

/** @param {string} character */
const codeOf = character => `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;

/**
 * A character that draws nothing is named by its code. Right-to-left words are isolated, or they would turn the numbers
 * and signs beside them round.
 * @param {string} line
 */
export function exactLine(line) {
  const made = element('span', { dir: 'ltr' });
  let from = 0;
  for (const { 0: found, 1: unseen, index } of line.matchAll(SPECIAL)) {
    const codes = unseen && element('mark', { title: 'Invisible characters' }, [...unseen].map(codeOf).join(' '));
    made.append(line.slice(from, index), codes || element('bdi', {}, found));
    from = index + found.length;
  }
  made.append(line.slice(from));
  return made;
}

/**
 * A block for each line, so that the rest of a wrapped one can be indented and cannot pass for a field.
 * @param {string} text
 */
export function exactLines(text) {
  const lines = document.createDocumentFragment();
  for (const line of text.split(/\r?\n/)) lines.append(element('div', {}, exactLine(line)));
  return lines;
}
