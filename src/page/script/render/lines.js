// Assembles lines from page text, which is escaped, and from notation, which is trusted.

import { collapse } from '../dom/strings.js';

/** @import { View } from '../model/view.js' */

const MAX_LINE_CHARS = 1000;
const MAX_INDENT = 12;
const MAX_GAP = 80;
/** Stands for a space that must outlast tidying. It is no character, so no text needs it. */
const KEPT_SPACE = '\ufdd0';
const LOOKS_LIKE_STRUCTURE = /^(?:[#|]|- |```)/;
const LOOKS_LIKE_STATE =
  /^\s*(?:(?:checked|selected|expanded|collapsed|pressed|current|disabled|required|invalid|readonly|focused|multiple|draggable|scrollable|multiline|active|highlighted|unseen|busy|painted)\b|[a-z]+=)/;
const CLINGS_TO_PREVIOUS = /^[.,;:!?)\]]/;

/**
 * Marks the runs of spaces in a text to be written as they are.
 * @param {string} text
 */
export function withGapsKept(text) {
  return text.replace(/[ \t]{2,}|\t/g, gap => KEPT_SPACE.repeat(Math.min(gap.replaceAll('\t', '  ').length, MAX_GAP)));
}

export class Lines {
  /** @param {number} width where lines are wrapped */
  constructor(width = MAX_LINE_CHARS) {
    this.width = width;
    /** @type {string[]} */
    this.lines = [];
    /** @type {View[]} for each line, the view that tells where it is on screen */
    this.owners = [];
    this.chars = 0;
    this.indent = 0;
    /** A bullet or heading mark, written with the next content. */
    this.prefix = '';
    /** Above zero, line breaks become spaces. */
    this.joining = 0;
    this.inRow = false;
    this.line = '';
    /** Page text not yet escaped. It is escaped as a whole, since an id could be spelt over several nodes. */
    this.run = '';
    this.afterElement = false;
    this.afterOpening = false;
    /** @type {View|null} */
    this.owner = null;
  }

  /**
   * @param {string} text
   * @param {View} owner
   */
  text(text, owner) {
    if (this.owner === null) {
      if (text === ' ') return;
      this.owner = owner;
    }
    this.run += text;
  }

  space() {
    if (this.run !== '') this.run += ' ';
  }

  /**
   * @param {string} notation
   * @param {View} owner
   */
  token(notation, owner) {
    this.owner ??= owner;
    if (this.run !== '') this.flushRun();
    if (this.line.length + notation.length > this.width) this.wrap();
    const { line } = this;
    this.line = line === '' || this.afterOpening ? line + notation : `${line} ${notation}`;
    this.afterOpening = false;
    this.afterElement = notation !== '|';
  }

  /**
   * A whole line of text whose spaces matter.
   * @param {string} text
   * @param {View} owner
   */
  verbatim(text, owner) {
    this.text(withGapsKept(text).replace(/^ /, KEPT_SPACE), owner);
    this.end();
  }

  /** Ends the line, unless lines are being joined. */
  break() {
    if (this.joining > 0) this.space();
    else this.end();
  }

  end() {
    if (this.owner === null) return;
    if (this.run !== '') this.flushRun();
    this.wrap();
    this.owner = null;
  }

  flushRun() {
    const spaced = collapse(this.run);
    this.run = '';
    let text = spaced.trim();
    let lead = '';
    if (text.includes(KEPT_SPACE)) {
      const wide = text.replaceAll(KEPT_SPACE, ' ');
      lead = wide.slice(0, Math.min(wide.length - wide.trimStart().length, MAX_GAP));
      text = wide.trim();
    }
    if (text === '') return;
    if (this.line === '') this.prefix += lead;
    if (text.includes('[el_')) text = text.replaceAll('[el_', '[el\\_');
    if (this.inRow) text = text.replaceAll('|', '\\|');
    if (this.afterElement && LOOKS_LIKE_STATE.test(text)) text = `\\${text}`;
    let gap =
      this.afterElement && text[0] === spaced[0] && CLINGS_TO_PREVIOUS.test(text) ? '' : ` ${this.inRow ? lead : ''}`;
    while (text !== '') {
      const end = wrapPoint(text, this.width - this.line.length, this.line === '');
      const piece = text.slice(0, end);
      if (this.line === '') this.line = LOOKS_LIKE_STRUCTURE.test(piece) ? `\\${piece}` : piece;
      else if (piece !== '') this.line += gap + piece;
      text = text.slice(end).trimStart();
      if (text !== '') this.wrap();
      gap = ' ';
    }
    this.afterElement = false;
    this.afterOpening = spaced.endsWith('(') && !this.inRow;
  }

  wrap() {
    if (this.line === '') return;
    const line = ' '.repeat(Math.min(this.indent, MAX_INDENT)) + this.prefix + this.line;
    this.lines.push(line);
    this.owners.push(/** @type {View} */ (this.owner));
    this.chars += line.length + 1;
    this.line = this.prefix = '';
    this.afterElement = this.afterOpening = false;
  }
}

/**
 * How much of the text goes on this line.
 * @param {string} text
 * @param {number} room
 * @param {boolean} mustTakeSome
 */
function wrapPoint(text, room, mustTakeSome) {
  if (text.length <= room) return text.length;
  const space = room > 0 ? text.lastIndexOf(' ', room) : -1;
  if (space > 0 || !mustTakeSome) return Math.max(space, 0);
  // A run of ASCII is never split, because a secret in it must reach redaction whole.
  const pause = text.slice(room).search(/[ \u0e00-\ud7ff\udc00-\uffff]/);
  return pause < 0 ? text.length : room + pause + 1;
}
