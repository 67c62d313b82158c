// Writes the model as Markdown.

import { frameIdOf } from '../boot/bridge.js';
import { collapse, keepLayout, normalize } from '../dom/strings.js';
import { attribute, baseUrlOf } from '../dom/tree.js';
import { displayedValue } from '../model/control-states.js';
import { buttonCaption, holdsValue } from '../model/names.js';
import { drawnText, startsLine } from '../model/view.js';
import { TableGrid, bulletOf, headingMark } from './structure.js';

/** @import { View } from '../model/view.js' */

/** @type {Map<string, string>} */
const EMPHASIS_BY_TAG = new Map([
  ['b', '**'],
  ['strong', '**'],
  ['i', '*'],
  ['em', '*'],
]);
const MAX_MARKDOWN_NESTING = 12;
/** The service puts a frame's own Markdown in place of its id between two of these. */
const FRAME_MARK = '\x01';

/**
 * The absolute URL in an attribute; '' when there is none.
 * @param {Element} el
 * @param {string} name
 */
export function urlIn(el, name) {
  if (name === 'href' && el instanceof HTMLAnchorElement) return el.href.toWellFormed();
  const url = attribute(el, name) ?? attribute(el, `xlink:${name}`);
  const base = baseUrlOf(el);
  return url !== null && URL.canParse(url, base) ? new URL(url, base).href : '';
}

/** @param {View} root */
export function markdownOf(root) {
  const blocks = new MarkdownBlocks(new TableGrid(), new Map(), 0);
  blocks.add(root);
  return blocks.finish();
}

class MarkdownBlocks {
  /**
   * @param {TableGrid} grid
   * @param {Map<View, number>} counters
   * @param {number} nesting
   */
  constructor(grid, counters, nesting) {
    this.grid = grid;
    this.counters = counters;
    this.nesting = nesting;
    /** @type {string[]} */
    this.parts = [];
    this.paragraph = '';
    this.lastKind = '';
    /** @type {string[][]} */
    this.rows = [];
  }

  finish() {
    this.flush();
    return this.parts.join('');
  }

  /** @param {View} view */
  add(view) {
    const { role, tag } = view;
    const cells = role === 'row' ? this.grid.cellsOf(view) : null;
    const canNest = this.nesting < MAX_MARKDOWN_NESTING;
    if (view.unseen && !view.control) {
      this.addUnseen(view);
    } else if (cells) {
      this.flushParagraph();
      this.rows.push(cells.map(cell => (cell ? oneLine(inlineMarkdown(cell)).replaceAll('|', '\\|') : '')));
    } else if (role === 'heading') {
      const text = oneLine(inlineChildren(view));
      this.push(text && headingMark(view) + text, 'heading');
    } else if (view.drawn?.text && view.children.length === 0) {
      this.push(fenced(view), 'code');
    } else if (tag === 'pre') {
      this.push(fenced(view), 'code');
    } else if (role === 'iframe') {
      this.push(FRAME_MARK + (frameIdOf(view.el) ?? '') + FRAME_MARK, 'frame');
    } else if (tag === 'hr') {
      this.push('---', 'rule');
    } else if (role === 'listitem' && view.block && canNest) {
      const bullet = bulletOf(view, this.counters);
      const text = this.nested(view).replace(/\n\n(?=- |\d+\. )/g, '\n');
      this.push(text && bullet + text.replace(/\n(?=.)/g, `\n${' '.repeat(bullet.length)}`), 'item');
    } else if (role === 'blockquote' && canNest) {
      const text = this.nested(view);
      this.push(text && text.replace(/^/gm, '> '), 'quote');
    } else if (tag === 'br') {
      this.paragraph += '\n';
    } else {
      this.addFlow(view);
    }
  }

  /** @param {View} view */
  addUnseen(view) {
    if (startsLine(view)) this.flushParagraph();
    this.paragraph += inlineMarkdown(view);
    if (startsLine(view)) this.flushParagraph();
  }

  /** @param {View} view */
  addFlow(view) {
    const ownLine = startsLine(view);
    const isLeaf =
      view.role === 'link' ||
      view.children.length === 0 ||
      (!view.block && !view.multiline && !view.structured && isInlineMarkup(view));
    if (ownLine) this.flushParagraph();
    if (isLeaf) this.paragraph += afterText(this.paragraph, inlineMarkdown(view));
    else this.addChildren(view);
    if (ownLine) this.flushParagraph();
    if (view.role === 'table' || view.role === 'grid') this.flush();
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
    const inner = new MarkdownBlocks(this.grid, this.counters, this.nesting + 1);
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
function isInlineMarkup({ tag }) {
  return tag === 'code' || tag === 'sup' || EMPHASIS_BY_TAG.has(tag);
}

/** @param {string} text */
function oneLine(text) {
  return text.replace(/\s+/g, ' ').trim();
}

/**
 * Underscores stay as they are: escaping them would hide a secret from redaction, and break identifiers.
 * @param {string} text
 * @param {View} [holder]
 */
function escapedText(text, holder) {
  return (holder?.keepsLines ? keepLayout(text) : collapse(text)).replace(/[[\]*`]|<(?=[a-z/])/gi, '\\$&');
}

/**
 * @param {View} view
 * @returns {string}
 */
function inlineChildren(view) {
  return view.children
    .map(child => (typeof child === 'string' ? escapedText(child, view) : inlineMarkdown(child)))
    .join('');
}

/**
 * @param {View} view
 * @returns {string}
 */
function inlineMarkdown(view) {
  const text = inlineContent(view);
  // Page text has its brackets escaped, so it cannot end the mark.
  if (view.unseen && text.trim()) return ` [unseen: ${oneLine(text)}] `;
  return view.block || view.boxed ? ` ${text} ` : text;
}

/** @param {View} view */
function inlineContent(view) {
  const { el, tag } = view;
  if (!view.shown) return inlineChildren(view);
  if (tag === 'img') {
    const alt = escapedText(normalize(attribute(el, 'alt') ?? ''));
    const source = linkTarget(urlIn(el, 'src'));
    return alt && source ? `![${alt}](${source})` : alt;
  }
  if (el instanceof HTMLInputElement && /^(checkbox|radio)$/.test(el.type)) return el.checked ? '[x]' : '[ ]';
  if (view.children.length === 0 && holdsValue(view)) return escapedText(displayedValue(view));
  if (el instanceof HTMLInputElement) return el.type === 'file' ? '' : escapedText(buttonCaption(el));
  if (tag === 'code' && view.controlCount === 0) {
    return wrapped(collapse(drawnText(view)), code => (code.includes('`') ? `\`\` ${code} \`\`` : `\`${code}\``));
  }
  const text = inlineChildren(view);
  const target = view.role === 'link' ? linkTarget(urlIn(el, 'href')) : '';
  if (target) {
    const label = text.trim()
      ? text
      : escapedText(normalize(attribute(el, 'aria-label') ?? attribute(el, 'title') ?? ''));
    return wrapped(label, inner => `[${oneLine(inner)}](${target})`);
  }
  // Without a mark, a million would read as 106.
  if (tag === 'sup' && /^[-+−]?\d+$/.test(text)) return `^${text}`;
  const mark = EMPHASIS_BY_TAG.get(tag);
  return mark ? wrapped(text, inner => mark + inner + mark) : text;
}

/**
 * Marks up the text but not the spaces around it, which Markdown does not allow.
 * @param {string} text
 * @param {(inner: string) => string} markUp
 */
function wrapped(text, markUp) {
  const inner = text.trim();
  return inner ? `${text[0] === ' ' ? ' ' : ''}${markUp(inner)}${text.endsWith(' ') ? ' ' : ''}` : text;
}

/** @param {string} url */
function linkTarget(url) {
  if (/^(javascript|data):/.test(url)) return '';
  return url.replace(/[\s()]/g, character => ({ '(': '%28', ')': '%29' })[character] ?? encodeURIComponent(character));
}

/** @param {View} view */
function fenced(view) {
  const code = keepLayout(view.drawn?.text ?? drawnText(view, inner => inner.unseen !== '')).trimEnd();
  if (!code) return '';
  const longest = (code.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  const classes = `${attribute(view.el, 'class')} ${view.el.querySelector('code')?.className}`;
  return `${fence}${/\blang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1] ?? ''}\n${code}\n${fence}`;
}
