// Writes the model in the snapshot's notation.

import { cut, keepLayout, wordSet } from '../dom/strings.js';
import { errorShownFor } from '../model/apparent.js';
import { foldedLinksIn } from '../model/aria-hidden.js';
import { shownRole } from '../model/clickable.js';
import {
  MAX_INLINE_VALUE_CHARS,
  flagged,
  gaugeStates,
  isBusyView,
  partStates,
  placeStates,
  statesOf,
} from '../model/control-states.js';
import { holdsValue } from '../model/fields.js';
import { headingLevelOf, markerOf } from '../model/lists.js';
import { addressOfView, frameOfView, idOfView, isCaption, isFocused } from '../model/lookups.js';
import { MAX_CAPTION_CHARS, MAX_NAME_CHARS, hintOf, isCard, isSelfContained } from '../model/names.js';
import { CHECKABLE_ROLES, LANDMARK_ROLES } from '../model/roles.js';
import { lineOfRow } from '../model/tables.js';
import { displayedValue, drawnText, plainText } from '../model/text.js';
import { closestView, startsLine } from '../model/view.js';
import { MAX_PAGE_CHARS } from '../model/walk.js';
import { withGapsKept } from './lines.js';

/** @import { Boxes } from '../model/boxes.js' */
/** @import { State } from '../model/control-states.js' */
/** @import { PageModel } from '../model/page.js' */
/** @import { View } from '../model/view.js' */
/** @import { Lines } from './lines.js' */

const MAX_REPEATED_HINTS = 5;
const MAX_PREVIEW_CHARS = 30;
const CONTAINER_ROLES = wordSet('alert alertdialog dialog log menu menubar tablist tabpanel tree');
const CONTAINER_ROLES_IF_NAMED = wordSet('form grid group radiogroup region toolbar');

export class SnapshotWriter {
  /**
   * @param {PageModel} page
   * @param {Lines} out
   * @param {{interactiveOnly: boolean, foldsLinks: boolean, boxes?: Boxes}} options
   */
  constructor(page, out, { interactiveOnly, foldsLinks, boxes }) {
    this.page = page;
    this.namer = page.namer;
    this.out = out;
    this.boxes = boxes;
    this.foldsLinks = foldsLinks;
    this.interactiveOnly = interactiveOnly;
    /** Text is left out: it was not asked for, or a name has already said it. */
    this.quiet = interactiveOnly;
    /** @type {{line: number, frameId: string, inViewport: boolean}[]} */
    this.frames = [];
    /** @type {[number, number][]} the id and address number of each link that has left its first address */
    this.movedLinks = [];
    this.elementCount = 0;
    /** The latest hint, and how many controls in a row have had it. */
    this.hints = { text: '', count: 0, next: 0 };
  }

  /** @param {View} view */
  write(view) {
    const { out, quiet, page } = this;
    if (out.chars > MAX_PAGE_CHARS) return;
    if (quiet && isSelfContained(view)) this.quiet = this.interactiveOnly;
    else if (isCaption(view, page)) this.quiet = true;
    const ownLine = startsLine(view) && !(view.role === 'listitem' && isMenuItem(view));
    const spaced = view.block || (view.boxed && view.textLength > 1);
    if (ownLine) out.break();
    else if (spaced) out.space();
    const folded = view.ariaHidden && this.foldsLinks && page.root ? foldedLinksIn(view, page.root) : 0;
    if (folded > 0)
      this.writePart(view, 'folded', cut(plainText(view), MAX_PREVIEW_CHARS), [{ key: 'links', value: folded }]);
    else if (!view.control && this.boxes?.shapes.has(view)) this.writeShape(view, this.boxes);
    else if (view.unseen && !view.control) this.writeUnseen(view, ownLine);
    else if (view.role === '' && !view.scrolls && !view.annotated && !view.rows) this.writeChildren(view);
    else this.writeByRole(view, ownLine);
    if (view.note && !view.control && !this.quiet)
      out.token({ role: view.note.kind, name: view.note.text, states: [] }, view);
    if (view.column && !view.control && !this.quiet) this.writeStates([{ key: 'column', text: view.column }], view);
    if (ownLine) out.break();
    else if (spaced) out.space();
    this.quiet = quiet;
  }

  /**
   * Something with an id that is no control.
   * @param {View} view
   * @param {string} role
   * @param {string | undefined} name
   * @param {State[]} states
   */
  writePart(view, role, name, states = []) {
    this.out.token(
      { id: idOfView(view), isPart: true, role, name, states: [...states, ...(this.boxes?.statesOf(view) ?? [])] },
      view,
    );
  }

  /**
   * @param {View} view
   * @param {Boxes} boxes
   */
  writeShape(view, boxes) {
    const name = this.namer.name(view) || cut(plainText(view), MAX_NAME_CHARS);
    this.writePart(view, boxes.shapes.get(view)?.kind ?? '', name);
    if (boxes.holders.has(view)) this.writeQuietly(view);
  }

  /**
   * A calendar's day is no control, but things are dropped on it.
   * @param {View} view
   */
  writePlacedCell(view) {
    const name = this.namer.name(view);
    this.writePart(view, 'gridcell', view.namedByContent ? '' : name);
    this.writeChildren(view);
  }

  /**
   * @param {View} view
   * @param {boolean} ownLine
   */
  writeUnseen(view, ownLine) {
    const { out } = this;
    if (view.controlCount === 0 && !view.structured && (view.textLength < MAX_NAME_CHARS || out.joining > 0)) {
      if (!this.quiet) out.token({ role: 'unseen', name: cut(plainText(view), MAX_NAME_CHARS), states: [] }, view);
    } else if (!this.quiet || view.controlCount > 0) {
      out.break();
      out.token({ role: 'unseen:', states: [] }, view);
      this.writeIndented(() => this.writeByRole(view, ownLine));
    }
  }

  /**
   * @param {View} view
   * @param {boolean} ownLine
   */
  writeByRole(view, ownLine) {
    const { role } = view;
    const marked = !this.quiet && this.out.joining === 0;
    if (role === 'link') this.writeControl(view);
    else if (role === 'iframe') this.writeFrame(view);
    else if (role === 'canvas') this.writeCanvas(view);
    else if (role === 'heading' && marked) this.writeHeading(view);
    else if (role === 'listitem' && marked && ownLine) this.writeItem(view);
    else if (role === 'row' && marked) this.writeRow(view);
    else if (view.control) this.writeControl(view);
    else if (this.isContainer(view)) this.writeContainer(view);
    else if (role === 'img' || role === 'progressbar' || role === 'meter') this.writeGraphic(view);
    else if (role === 'list') this.writeList(view);
    else if (role === 'gridcell' && this.boxes) this.writePlacedCell(view);
    else this.writeChildren(view);
  }

  /** @param {View} view */
  writeContent(view) {
    if (view.control) this.writeControl(view);
    else this.writeChildren(view);
  }

  /** @param {View} view */
  writeChildren(view) {
    if (view.tag === 'pre' && view.controlCount === 0 && !view.structured)
      return this.writeVerbatim(
        drawnText(view, inner => inner.unseen !== ''),
        view,
      );
    if (view.tag === 'svg' || (view.tag === 'canvas' && view.role !== 'canvas')) this.writeGraphicName(view, 'img');
    for (const child of view.children) {
      if (typeof child !== 'string') this.write(child);
      else if (!this.quiet) this.writeText(view.keepsSpaces ? withGapsKept(child) : child, view);
    }
  }

  /**
   * @param {string} text
   * @param {View} view
   */
  writeText(text, view) {
    if (!view.keepsLines) return this.out.text(text, view);
    text.split('\n').forEach((line, index) => {
      if (index > 0) this.out.break();
      this.out.text(line, view);
    });
  }

  /**
   * @param {string} text
   * @param {View} view
   */
  writeVerbatim(text, view) {
    if (this.quiet) return;
    if (this.out.joining > 0) return this.out.text(text, view);
    this.out.end();
    for (const line of keepLayout(text).split('\n')) this.out.verbatim(line, view);
  }

  /** @param {View} view */
  writeHeading(view) {
    const { out } = this;
    out.end();
    out.prefix = '';
    out.heading = headingLevelOf(view);
    out.joining++;
    this.writeContent(view);
    out.joining--;
    out.end();
    out.heading = 0;
  }

  /** @param {View} view */
  writeList(view) {
    const nested = view.block && closestView(view, at => at.role === 'listitem') ? 1 : 0;
    this.out.indent += nested;
    this.writeChildren(view);
    if (view.block) this.out.break();
    this.out.indent -= nested;
  }

  /** @param {View} view */
  writeItem(view) {
    this.out.prefix = `${markerOf(view) || '-'} `;
    this.writeContent(view);
    this.out.end();
    this.out.prefix = '';
  }

  /** @param {View} row */
  writeRow(row) {
    const { out } = this;
    const line = row.textLength > 0 || row.controlCount > 0 || row.holdsNote ? lineOfRow(row) : undefined;
    if (!line || line.isOneCell) return this.writeContent(row);
    out.end();
    out.joining++;
    out.inRow = true;
    out.bar(row);
    for (const cell of line.cells) {
      if (cell) {
        this.write(cell);
        this.writeStates(partStates(cell), row);
      }
      out.bar(row);
    }
    for (const other of line.others) {
      if (typeof other === 'string') out.text(other, row);
      else this.write(other);
    }
    if (row.control) this.writeElement(row, this.namer.shownName(row));
    else this.writeStates(partStates(row), row);
    out.end();
    out.inRow = false;
    out.joining--;
  }

  /** @type {(states: State[], owner: View) => void} */
  writeStates(states, owner) {
    if (states.length > 0) this.out.token({ states }, owner);
  }

  /** @param {View} view */
  isContainer(view) {
    const { role } = view;
    if (view.scrolls || view.rows || (isBusyView(view) && role !== 'progressbar')) return true;
    if (view.textLength === 0 && view.controlCount === 0 && !view.structured) return false;
    // A fieldset's legend is written as text, which says all that its name would.
    if (CONTAINER_ROLES_IF_NAMED.has(role))
      return view.annotated && this.out.joining === 0 && this.namer.name(view) !== '';
    return LANDMARK_ROLES.has(role) || CONTAINER_ROLES.has(role);
  }

  /** @param {View} view */
  writeContainer(view) {
    const { out } = this;
    out.break();
    this.writePart(view, view.role || 'pane', this.namer.name(view) || undefined, [
      ...flagged({ scrollable: view.scrolls }),
      ...placeStates(view),
    ]);
    // What went wrong matters also to a caller who asked only for controls.
    if (view.role === 'alert' && this.interactiveOnly && view.textLength <= MAX_NAME_CHARS) this.quiet = false;
    this.writeIndented(() => this.writeChildren(view));
  }

  /** @param {View} view */
  writeCanvas(view) {
    const name = view.annotated ? this.namer.referencedName(view) || this.namer.ownName(view) : '';
    const isDescribed = view.textLength > 0 || view.controlCount > 0;
    const states = flagged({ painted: !isDescribed });
    if (view.control) this.writeElement(view, name, name ? states : [...hinted(hintOf(view)), ...states]);
    else this.writePart(view, 'canvas', name || undefined, states);
    if (isDescribed) this.writeIndented(() => this.writeChildren(view));
  }

  /** @param {() => void} writeInner */
  writeIndented(writeInner) {
    this.out.break();
    this.out.indent++;
    writeInner();
    this.out.break();
    this.out.indent--;
  }

  /** @param {View} view */
  writeFrame(view) {
    const { out } = this;
    const frame = frameOfView(view);
    if (!frame) return;
    out.end();
    out.prefix = '';
    out.heading = 0;
    this.writePart(view, 'iframe', this.namer.name(view));
    out.end();
    const { frameId, inViewport } = frame;
    if (frameId !== undefined) this.frames.push({ line: out.lines.length - 1, frameId, inViewport });
  }

  /** @param {View} view */
  writeGraphic(view) {
    if (view.tag !== 'svg' && view.tag !== 'canvas') this.writeGraphicName(view, view.role);
    this.writeChildren(view);
  }

  /**
   * @param {View} view
   * @param {string} role
   */
  writeGraphicName(view, role) {
    if (this.quiet || !view.shown || view.control || view.note) return;
    const name = this.namer.name(view);
    if (name || role !== 'img') this.out.token({ role, name, states: role === 'img' ? [] : gaugeStates(view) }, view);
  }

  /** @param {View} view */
  writeControl(view) {
    const name = this.namer.name(view);
    const hasParts = view.controlCount > 0 || view.structured || this.boxes?.holders.has(view) === true;
    if (holdsValue(view)) return this.writeField(view, name, hasParts);
    if (view.namedByContent) {
      const shown = this.namer.shownName(view);
      const hasMore = isCard(view)
        ? plainText(view, inner => inner.control) !== shown
        : name.length >= MAX_NAME_CHARS - 1;
      this.writeElement(view, shown);
      if (hasMore) this.writeIndented(() => this.writeChildren(view));
      else if (hasParts || view.textLength > name.length) this.writeQuietly(view);
      return;
    }
    const caption = view.textLength > 0 ? plainText(view) : '';
    const isSaid = name.toLowerCase().includes(caption.toLowerCase());
    const isLong = !isSaid && (hasParts || caption.length > MAX_CAPTION_CHARS);
    if (!name && !caption) this.writeElement(view, name, this.freshHint(view));
    else this.writeElement(view, name, isSaid || isLong ? [] : [{ key: 'text', text: caption }]);
    if (isLong) this.writeIndented(() => this.writeChildren(view));
    else if (hasParts) this.writeQuietly(view);
  }

  /**
   * The hundreds of squares of a heat map need not each repeat their class.
   * @param {View} view
   */
  freshHint(view) {
    const [text, last] = [hintOf(view), this.hints];
    const count = text === last.text && this.elementCount === last.next ? last.count + 1 : 1;
    this.hints = { text, count, next: this.elementCount + 1 };
    return hinted(count > MAX_REPEATED_HINTS ? '' : text);
  }

  /**
   * @param {View} view
   * @param {string} name
   * @param {boolean} hasParts
   */
  writeField(view, name, hasParts) {
    this.writeElement(view, name, hinted(name ? '' : hintOf(view)));
    if (view.role === 'listbox' || view.role === 'slider') {
      if (view.children.length > 0) this.writeIndented(() => this.writeChildren(view));
      return;
    }
    const value = displayedValue(view);
    if (value.length > MAX_INLINE_VALUE_CHARS) this.writeIndented(() => this.writeVerbatim(value, view));
    if (hasParts) this.writeQuietly(view);
  }

  /**
   * Writes only the controls inside a view.
   * @param {View} view
   */
  writeQuietly(view) {
    const { quiet } = this;
    this.quiet = true;
    if (view.controlCount > 0 && view.multiline) this.writeIndented(() => this.writeChildren(view));
    else this.writeChildren(view);
    this.quiet = quiet;
  }

  /**
   * @param {View} view
   * @param {string} name
   * @param {State[]} [first]
   */
  writeElement(view, name, first) {
    const [id, address] = [idOfView(view), addressOfView(view, this.page)];
    if (address > 0) this.movedLinks.push([id, address]);
    const states = first ? [...first, ...statesOf(view, name)] : statesOf(view, name);
    if (isFocused(view, this.page)) states.push({ key: 'focused' });
    if (this.interactiveOnly && (holdsValue(view) || CHECKABLE_ROLES.has(view.role))) {
      const error = errorShownFor(
        view,
        this.namer,
        states.some(({ key }) => key === 'invalid'),
      );
      if (error && !name.includes(error)) states.push({ key: 'error', text: error });
    }
    if (this.boxes) states.push(...this.boxes.statesOf(view));
    this.out.token({ id, role: shownRole(view), name, states }, view);
    this.elementCount++;
  }
}

/**
 * @param {View} item
 */
function holdsOneLink(item) {
  return (
    item.controlCount === 1 &&
    item.looseLength === 0 &&
    !item.multiline &&
    !item.control &&
    item.textLength < 60 &&
    item.children.every(
      child => typeof child === 'string' || child.role === 'link' || (child.controlCount === 0 && !child.control),
    )
  );
}

/** @type {(text: string) => State[]} */
const hinted = text => (text ? [{ key: 'hint', text }] : []);

/**
 * Such items share a line, unless the page letters them: its text may refer to them by that letter.
 * @param {View} item
 */
const isMenuItem = item => holdsOneLink(item) && !(item.parent?.tag === 'ol' && /^\D/.test(markerOf(item)));
