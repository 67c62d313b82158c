// A document's snapshot as lines to search: a whole paragraph in each, in pieces that say what they are, and with the
// column heads over each row.

import { cut, wordSet } from '../dom/strings.js';
import { closestView } from '../model/view.js';
import { MAX_PAGE_CHARS } from '../model/walk.js';
import { Lines, stateNotation } from './lines.js';
import { SnapshotWriter } from './writer.js';

/** @import { Piece, SearchLine } from '../calls.js' */
/** @import { PageModel } from '../model/page.js' */
/** @import { Token } from './lines.js' */

const MAX_SEARCHED_HEAD_CHARS = 60;
/** The service needs many times a line's size to search it. */
const MAX_SEARCHED_LINE_CHARS = 100_000;
/** The states whose texts a person sees. */
const SEEN_STATES = wordSet('icon options placeholder reading text value');

class SearchLines extends Lines {
  /** @type {SearchLine[]} */
  structured = [];
  /** @type {Piece[]} */
  pieces = [];

  /** @type {Lines['add']} */
  add(gap, written, source) {
    super.add(gap, written, source);
    if (typeof source === 'string') {
      this.pieces.push(written === source ? { text: gap + source } : { escaped: [gap + written, gap + source] });
    } else {
      if (gap) this.pieces.push({ mark: gap });
      this.pieces.push(source ? tokenPiece(source) : 'bar');
    }
  }

  wrap() {
    if (this.line !== '') {
      const { indent, heading, mark, pieces } = this;
      // An item's number is one of its words.
      if (mark) pieces.unshift(heading > 0 || mark === '- ' ? { mark } : { text: mark });
      this.structured.push({ indent, heading, heads: null, pieces });
      this.pieces = [];
    }
    super.wrap();
  }
}

/**
 * @param {Token} token
 * @returns {Piece}
 */
function tokenPiece({ id, role = '', name, states }) {
  /** @type {Piece[]} */
  const pieces = name === undefined ? [] : [{ mark: ' ' }, { quoted: name }];
  for (const [index, state] of states.entries()) {
    const gap = role || index > 0 ? ' ' : '';
    if (state.text !== undefined && SEEN_STATES.has(state.key))
      pieces.push({ mark: `${gap}${state.key}=` }, { quoted: state.text });
    else
      pieces.push(state.key === 'rows' ? { count: gap + stateNotation(state) } : { mark: gap + stateNotation(state) });
  }
  return { token: { id: id ?? null, role, pieces } };
}

/** @param {PageModel} page */
export function searchLines(page) {
  const out = new SearchLines(MAX_SEARCHED_LINE_CHARS);
  const writer = new SnapshotWriter(page, out, { interactiveOnly: false, foldsLinks: false });
  if (page.root) writer.write(page.root);
  out.end();

  const tables = page.tables.filter(table => table.head.length > 0);
  const heads = tables.map(table => {
    const { names } = table.namedColumns(page.namer);
    return table.order.map(column => cut(names.get(column) ?? '', MAX_SEARCHED_HEAD_CHARS));
  });
  const headsOfRow = new Map(tables.flatMap((table, index) => [...table.body, ...table.foot].map(row => [row, index])));
  for (const [at, owner] of tables.length > 0 ? out.owners.entries() : []) {
    const row = closestView(owner, view => headsOfRow.has(view));
    out.structured[at].heads = (row && headsOfRow.get(row)) ?? null;
  }
  const lines = {
    lines: out.structured,
    heads,
    frames: writer.frames.map(frame => frame.frameId),
    slots: writer.frames,
    movedLinks: writer.movedLinks,
    hasUndrawnRows: out.owners.some(owner => owner.rows !== ''),
    incomplete: page.incomplete || out.chars > MAX_PAGE_CHARS,
  };
  return { lines, owners: out.owners };
}
