// Writes the model as Markdown.

import { keepLayout } from '../dom/strings.js';
import { isFolded } from '../model/control-states.js';
import { headingLevelOf, markerOf } from '../model/lists.js';
import { frameOfView, isCode, languageOf } from '../model/lookups.js';
import { lineOfRow } from '../model/tables.js';
import { drawnText } from '../model/text.js';
import { closestView, startsLine } from '../model/view.js';
import { escapedText, inlineChildren, inlineMarkdown, isInlineMarkup, oneLine } from './markdown-inline.js';

/** @import { Namer } from '../model/names.js' */
/** @import { Table } from '../model/tables.js' */
/** @import { View } from '../model/view.js' */

const MAX_MARKDOWN_NESTING = 12;
/** The service puts a frame's own Markdown in place of its id between two of these. */
const FRAME_MARK = '\x01';

/**
 * @param {View} root
 * @param {Namer} namer
 */
export function markdownOf(root, namer) {
  const blocks = new MarkdownBlocks(namer, 0);
  blocks.add(root);
  return blocks.finish();
}

class MarkdownBlocks {
  /**
   * @param {Namer} namer
   * @param {number} nesting
   */
  constructor(namer, nesting) {
    this.namer = namer;
    this.nesting = nesting;
    /** @type {string[]} */
    this.parts = [];
    this.paragraph = '';
    this.lastKind = '';
    /** @type {string[][]} */
    this.rows = [];
    /** @type {Table | undefined} the one that those rows are of */
    this.table = undefined;
    this.hasOnlyHeads = false;
  }

  finish() {
    this.flush();
    return this.parts.join('');
  }

  /** @param {View} view */
  add(view) {
    const { role, tag } = view;
    const line = role === 'row' ? lineOfRow(view) : undefined;
    const canNest = this.nesting < MAX_MARKDOWN_NESTING;
    if (view.unseen && !view.control) {
      this.addUnseen(view);
    } else if (
      line &&
      (!line.isOneCell || (view.table === this.table && this.rows.length > 0 && !view.multiline && view.textLength > 0))
    ) {
      this.addRow(view, line.cells, line.others);
    } else if (role === 'heading') {
      const text = oneLine(inlineChildren(view, this.namer));
      this.push(text && `${'#'.repeat(headingLevelOf(view))} ${text}`, 'heading');
    } else if ((view.drawn?.text && view.children.length === 0) || isCode(view)) {
      this.push(fenced(view), 'code');
    } else if (role === 'iframe') {
      this.push(FRAME_MARK + (frameOfView(view)?.frameId ?? '') + FRAME_MARK, 'frame');
    } else if (tag === 'hr') {
      this.push('---', 'rule');
    } else if (role === 'listitem' && view.block && canNest) {
      // Markdown has no lettered lists, so such a marker is text after a bullet.
      const marker = markerOf(view);
      const bullet = /^\d+\.$/.test(marker) ? `${marker} ` : '- ';
      const letter = marker && bullet === '- ' ? `${escapedText(marker)} ` : '';
      const text = this.nested(view).replace(/\n\n(?=- |\d+\. )/g, '\n');
      this.push(text && bullet + letter + text.replace(/\n(?=.)/g, `\n${' '.repeat(bullet.length)}`), 'item');
    } else if (role === 'treeitem' && canNest) {
      const text = this.nested(view).replace(/\n\n(?= *- )/g, '\n') + (isFolded(view) ? ' [collapsed]' : '');
      // A flat tree says its depth, where a nested one is indented by the item around it.
      const isNested = view.parent && closestView(view.parent, at => at.role === 'treeitem');
      const indent = isNested ? '' : '  '.repeat(Math.min(Math.max((view.level || 1) - 1, 0), MAX_MARKDOWN_NESTING));
      this.push(text && `${indent}- ${text.replace(/\n(?=.)/g, `\n${indent}  `)}`, 'item');
    } else if (role === 'blockquote' && canNest) {
      const text = this.nested(view);
      this.push(text && text.replace(/^/gm, '> '), 'quote');
    } else if (tag === 'br') {
      this.paragraph += '\n';
    } else {
      this.addFlow(view);
    }
  }

  /**
   * @param {View} row
   * @param {(View|null)[]} cells
   * @param {(View|string)[]} others What is outside its cells follows the last.
   */
  addRow(row, cells, others) {
    this.flushParagraph();
    const isHead = cells.some(cell => cell?.role === 'columnheader');
    // Calendars and grids that scroll under their heads keep those in a table of their own.
    const isUnderHeads = this.hasOnlyHeads && !isHead && this.rows.at(-1)?.length === cells.length;
    if (row.table !== this.table && !isUnderHeads) this.flushTable();
    this.hasOnlyHeads = isHead && (this.hasOnlyHeads || this.rows.length === 0);
    this.table = row.table;
    const texts = cells.map(cell => (cell ? inlineMarkdown(cell, this.namer) : ''));
    texts[texts.length - 1] += ` ${inlineChildren({ ...row, children: others }, this.namer)}`;
    this.rows.push(texts.map(text => oneLine(text).replaceAll('|', '\\|')));
  }

  /** @param {View} view */
  addUnseen(view) {
    if (startsLine(view)) this.flushParagraph();
    this.paragraph += inlineMarkdown(view, this.namer);
    if (startsLine(view)) this.flushParagraph();
  }

  /** @param {View} view */
  addFlow(view) {
    const ownLine = startsLine(view);
    const isLeaf =
      view.role === 'link' ||
      view.children.length === 0 ||
      view.note !== undefined ||
      (!view.block && !view.multiline && !view.structured && isInlineMarkup(view));
    if (ownLine) this.flushParagraph();
    if (isLeaf) this.paragraph += afterText(this.paragraph, inlineMarkdown(view, this.namer));
    else this.addChildren(view);
    if (isFolded(view)) this.paragraph += ' [collapsed]';
    if (ownLine) this.flushParagraph();

    if (view.rows) this.push(`\\[rows ${view.rows} are drawn\\]`, 'paragraph');
    if (view.role === 'list') this.lastKind = '';
  }

  /** @param {View} view */
  addChildren(view) {
    const gap = view.boxed ? ' ' : '';
    this.paragraph += gap;
    for (const child of view.children) {
      if (typeof child === 'string') this.paragraph += escapedText(child, view);
      else this.add(child);
    }
    this.paragraph += gap;
  }

  /** @param {View} view */
  nested(view) {
    const inner = new MarkdownBlocks(this.namer, this.nesting + 1);
    inner.addChildren(view);
    return inner.finish();
  }

  /**
   * @param {string} text
   * @param {string} kind
   */
  push(text, kind) {
    this.flush();
    this.append(text, kind);
  }

  /**
   * @param {string} text
   * @param {string} kind
   */
  append(text, kind) {
    if (text === '') return;
    if (this.parts.length > 0) this.parts.push(kind === 'item' && this.lastKind === 'item' ? '\n' : '\n\n');
    this.parts.push(text);
    this.lastKind = kind;
  }

  flush() {
    this.flushParagraph();
    this.flushTable();
  }

  flushParagraph() {
    const lines = this.paragraph.split('\n').map(oneLine).filter(Boolean);
    this.paragraph = '';
    if (lines.length === 0) return;
    this.flushTable();
    this.append(lines.map(line => line.replace(/^(?=[#>|]|[-+] |---|~~~)/, '\\')).join('\n'), 'paragraph');
  }

  flushTable() {
    const { rows } = this;
    if (rows.length === 0) return;
    this.rows = [];
    const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
    const header = Array.from({ length: width }, (_, column) => rows[0][column] ?? '');
    const table = [header, header.map(() => '---'), ...rows.slice(1)];
    this.append(table.map(row => `| ${row.join(' | ')} |`).join('\n'), 'table');
  }
}

/**
 * Keeps a link from becoming an image after an exclamation mark.
 * @param {string} before
 * @param {string} markdown
 */
function afterText(before, markdown) {
  return markdown.startsWith('[') && before.endsWith('!') ? ` ${markdown}` : markdown;
}

/** @param {View} view */
function fenced(view) {
  const code = keepLayout(view.drawn?.text ?? drawnText(view, inner => inner.unseen !== '')).trimEnd();
  if (!code) return '';
  const longest = (code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${languageOf(view)}\n${code}\n${fence}`;
}
