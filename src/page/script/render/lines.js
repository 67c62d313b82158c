// Assembles lines from page text, which is escaped, and from notation, which is trusted.

import { collapse, quoted } from '../dom/strings.js';

/** @import { State } from '../model/control-states.js' */
/** @import { View } from '../model/view.js' */

/**
 * A control, container or picture, or states by themselves.
 * @typedef {object} Token
 * @property {number} [id]
 * @property {boolean} [isPart] Its id names a part of the page, and nothing to use.
 * @property {string} [role]
 * @property {string} [name]
 * @property {State[]} states
 */

const MAX_LINE_CHARS = 1000;
const MAX_INDENT = 12;
const MAX_GAP = 80;
/** These stand for a space and a tab that must outlast tidying. They are no characters, so no text needs them. */
const [KEPT_SPACE, KEPT_TAB] = ['\ufdd0', '\ufdd1'];
const LOOKS_LIKE_STRUCTURE = /^(?:[#|]|- |```)/;
const LOOKS_LIKE_STATE =
  /^\s*(?:(?:checked|selected|expanded|collapsed|pressed|current|disabled|required|invalid|readonly|focused|multiple|draggable|scrollable|multiline|active|highlighted|unseen|busy|painted)\b|[a-z]+=)/;
const CLINGS_TO_PREVIOUS = /^[.,;:!?)\]]/;

/**
 * Marks the runs of spaces and tabs in a text to be written as they are.
 * @param {string} text
 */
export function withGapsKept(text) {
  return text.replace(/[ \t]{2,}|\t/g, gap =>
    gap.slice(0, MAX_GAP).replaceAll(' ', KEPT_SPACE).replaceAll('\t', KEPT_TAB),
  );
}

/** @param {State} state */
export const stateNotation = ({ key, value, text }) =>
  text !== undefined ? `${key}=${quoted(text)}` : value !== undefined ? `${key}=${value}` : key;

/** @param {Token} token */
function notationOf({ id, isPart, role, name, states }) {
  let notation = id === undefined ? (role ?? '') : `[el_${id}${isPart ? '!' : ''}] ${role}`;
  if (name !== undefined) notation += ` ${quoted(name)}`;
  for (const state of states) notation += notation === '' ? stateNotation(state) : ` ${stateNotation(state)}`;
  return notation;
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
    /** A bullet or a number, written with the next content. */
    this.prefix = '';
    /** The level of the heading that the next content is; 0 for none. */
    this.heading = 0;
    /** Above zero, line breaks become spaces. */
    this.joining = 0;
    this.inRow = false;
    this.line = '';
    /** The indentation that the page itself gives the line, as to code. */
    this.lead = '';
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
   * @param {Token} token
   * @param {View} owner
   */
  token(token, owner) {
    this.addNotation(notationOf(token), token, owner);
  }

  /**
   * The mark before and after each cell of a row.
   * @param {View} row
   */
  bar(row) {
    this.addNotation('|', null, row);
  }

  /**
   * @param {string} notation
   * @param {Token | null} token
   * @param {View} owner
   */
  addNotation(notation, token, owner) {
    this.owner ??= owner;
    if (this.run !== '') this.flushRun();
    if (this.line.length + notation.length > this.width) this.wrap();
    this.add(this.line === '' || this.afterOpening ? '' : ' ', notation, token);
    this.afterOpening = false;
    this.afterElement = token !== null;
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
    const spaced = this.run === ' ' ? '' : collapse(this.run);
    this.run = '';
    let text = spaced.trim();
    let lead = '';
    if (text.includes(KEPT_SPACE) || text.includes(KEPT_TAB)) {
      const wide = text.replaceAll(KEPT_SPACE, ' ').replaceAll(KEPT_TAB, '\t');
      lead = wide.slice(0, Math.min(wide.length - wide.trimStart().length, MAX_GAP));
      text = wide.trim();
    }
    if (text === '') return;
    if (this.line === '') this.lead = lead;
    let gap =
      this.afterElement && text[0] === spaced[0] && CLINGS_TO_PREVIOUS.test(text) ? '' : ` ${this.inRow ? lead : ''}`;
    while (text !== '') {
      const end = wrapPoint(text, this.width - this.line.length, this.line === '');
      const words = text.slice(0, end);
      if (words !== '') this.add(this.line === '' ? '' : gap, this.escaped(words), words);
      text = text.slice(end).trimStart();
      if (text !== '') this.wrap();
      gap = ' ';
    }
    this.afterElement = false;
    this.afterOpening = spaced.endsWith('(') && !this.inRow;
  }

  /**
   * Page text that cannot be taken for notation where it is about to stand.
   * @param {string} words
   */
  escaped(words) {
    let text = words.includes('[el_') ? words.replaceAll('[el_', '[el\\_') : words;
    if (this.inRow) text = text.replaceAll('|', '\\|');
    const misleads =
      this.line === '' ? LOOKS_LIKE_STRUCTURE.test(text) : this.afterElement && LOOKS_LIKE_STATE.test(text);
    return misleads ? `\\${text}` : text;
  }

  /**
   * The third argument is what was written: a token, page text, or null for a bar. A search wants that too.
   * @type {(gap: string, written: string, source: Token | string | null) => void}
   */
  add(gap, written) {
    this.line += gap + written;
  }

  /** What the line begins with. */
  get mark() {
    return this.heading > 0 ? `${'#'.repeat(this.heading)} ` : this.prefix;
  }

  wrap() {
    if (this.line === '') return;
    const line = ' '.repeat(Math.min(this.indent, MAX_INDENT)) + this.mark + this.lead + this.line;
    this.lines.push(line);
    this.owners.push(/** @type {View} */ (this.owner));
    this.chars += line.length + 1;
    this.line = this.prefix = this.lead = '';
    this.heading = 0;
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
