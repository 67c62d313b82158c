// The one pass over the DOM that turns it into views. Its cost is calls into the browser, so each is rationed.

import { frameIdOf, hasClickListener, internalAriaOf, noteClickListener, suspectHost } from '../boot/bridge.js';
import { isPassword } from '../boot/passwords.js';
import { withoutSecrets } from '../boot/secrets.js';
import { extentOf } from '../dom/geometry.js';
import { cut, wordSet } from '../dom/strings.js';
import { attribute, firstChildOf, nextSiblingOf, nodeTypeOf, shadowRootOf } from '../dom/tree.js';
import { isWorthShowing } from './aria-hidden.js';
import { promoteClickable } from './clickable.js';
import { GeneratedText } from './generated.js';
import { adoptLabels, describesItself, promoteTitled, svgTitleOf } from './graphics.js';
import { noteDialog } from './modal.js';
import { sortByPlace, sortByStyle } from './order.js';
import { Look, Paint, SENTENCE_CHARS, shiftMark } from './paint.js';
import { CONTROL_ROLES, LANDMARK_ROLES, authoredRole, implicitRole } from './roles.js';
import { isAriaHidden } from './sight.js';
import { hasEditContext } from './sink.js';
import { tagFactsOf } from './tags.js';
import { newView, startsLine } from './view.js';
import { displayOf, escapesVeil, isCollapsed, isFadedOut, isInert, isPanel } from './visibility.js';

/** @import { TagFacts } from './tags.js' */
/** @import { View } from './view.js' */

/**
 * An element whose children are being walked.
 * @typedef {object} Level
 * @property {View} view
 * @property {TagFacts} facts
 * @property {CSSStyleDeclaration} style
 * @property {Element|null} veil
 * @property {Node|null} next
 * @property {Node[]|null} rest the children still to come, last first, when they are not simply siblings
 * @property {string} classes its classes, or else its tag
 * @property {Look} look
 * @property {number} ownLength of the text directly in it
 * @property {boolean} hasBoxes false in a canvas, whose children are not laid out
 * @property {boolean} reordered a child has a CSS `order`
 * @property {boolean} inLink
 */

export const MAX_PAGE_CHARS = 4_000_000;
/** Code over views may recurse: deeper wrappers, and then any deeper elements, give their content to their parent. */
const MAX_WRAPPER_DEPTH = 200;
const MAX_VIEW_DEPTH = 300;
const STRUCTURE_ROLES = wordSet('alertdialog dialog grid iframe menu table tablist tree treegrid');
const PRESS_ATTRIBUTES = wordSet('onclick ondblclick onmousedown onmouseup onpointerdown onpointerup');
const attributeNamesOf = Element.prototype.getAttributeNames;

export class Walk {
  /**
   * @param {Element|null} modal
   * @param {number} deadline on the clock of `performance.now`
   * @param {boolean} includeHidden for labels, which name a control even when hidden
   */
  constructor(modal, deadline, includeHidden) {
    this.modal = modal;
    this.deadline = deadline;
    this.includeHidden = includeHidden;
    this.incomplete = false;
    this.metDialog = false;
    this.chars = 0;
    /** @type {View[]} */
    this.labels = [];
    /** @type {View[]} controls that a label can name */
    this.fields = [];
    /** What needs another look once the whole page is known. */
    this.found = {
      /** @type {View[]} the outermost under `aria-hidden` */
      ariaHidden: [],
      /** @type {View[]} */
      editors: [],
      /** @type {View[]} */
      canvases: [],
      /** @type {View[]} */
      grids: [],
      /** @type {View[]} */
      tables: [],
      /** @type {Set<View>} */
      headerRows: new Set(),
      /** @type {View[]} those with `aria-setsize` */
      setItems: [],
      /** @type {View[]} those that scroll, or place their rows by coordinates */
      panes: [],
      /** @type {View[]} those with a child that is placed by coordinates */
      boards: [],
    };
    this.generated = new GeneratedText();
    this.paint = new Paint();
    /** @type {Text|null} the text that the next would run on from */
    this.openText = null;
    this.openData = '';
  }

  /**
   * @param {Element} root
   * @param {Element|null} veil
   * @returns {View|null}
   */
  run(root, veil) {
    const first = this.enter(root, null, veil);
    if (!first) return null;
    const levels = [first];
    for (let steps = 1; levels.length > 0; steps++) {
      const level = levels[levels.length - 1];
      if (steps % 512 === 0 && performance.now() > this.deadline) this.incomplete = true;
      const node = level.next;
      if (node === null || this.incomplete) {
        levels.pop();
        this.leave(level, levels[levels.length - 1]);
        continue;
      }
      level.next = level.rest ? (level.rest.pop() ?? null) : nextSiblingOf(node);
      const type = nodeTypeOf(node);
      if (type === 3) {
        if (level.view.shown) this.addText(level, /** @type {Text} */ (node));
      } else if (type === 1) {
        const inner = this.enter(/** @type {Element} */ (node), level, level.veil);
        if (inner) levels.push(inner);
      }
    }
    return first.view;
  }

  /**
   * @param {Level} level
   * @param {Text} node
   */
  addText(level, node) {
    const { view, style } = level;
    let text = withoutSecrets(node.data);
    const mayBeShifted =
      this.openText &&
      text.charCodeAt(0) > 32 &&
      /^[-+−]?\d/.test(text) &&
      /[\p{L}\d)]$/u.test(this.openData.slice(-1));
    if (mayBeShifted && this.openText && level.hasBoxes) text = shiftMark(this.openText, node) + text;
    this.openText = node;
    this.openData = text;
    const length = text.trim().length;
    // Most blank text is the indentation of the HTML, which is not worth a look at the style.
    const hasWideGap =
      (length > 0 || view.keepsLines || !text.includes('\n')) && (text.includes('  ') || text.includes('\t'));
    if (hasWideGap && /^(preserve|break-spaces)$/.test(style.whiteSpaceCollapse)) view.keepsSpaces = true;
    if (length === 0 && !view.keepsLines && !(hasWideGap && view.keepsSpaces)) {
      if (text && view.children.at(-1) !== ' ') view.children.push(' ');
      return;
    }
    if (!view.keepsLines && text.includes('\n') && style.whiteSpaceCollapse !== 'collapse')
      view.keepsLines = view.multiline = true;
    const room = MAX_PAGE_CHARS - this.chars;
    if (length > room) this.incomplete = true;
    view.children.push(length > room ? cut(text, room) : text);
    view.textLength += length;
    view.looseLength += length;
    level.ownLength += length;
    this.chars += length;
  }

  /**
   * @param {Element} el
   * @param {Level|null} outer
   * @param {Element|null} veil
   * @returns {Level|null} null when nothing of it is drawn
   */
  enter(el, outer, veil) {
    const facts = tagFactsOf(el);
    if (facts.undrawn) return null;
    const marks = attributeMarksOf(el);
    const annotated = marks === null || (facts.custom && internalAriaOf(el) !== undefined);
    if (!annotated && facts.shape && !hasClickListener(el) && svgTitleOf(el) === '') return null;
    if (annotated && !this.includeHidden && isInert(el)) return null;
    const style = getComputedStyle(el);
    const display = displayOf(el, facts, style);
    if ((display === 'none' || display === '') && !this.includeHidden) return null;

    const parent = outer ? outer.view : null;
    const view = newView(el, facts.tag, parent);
    view.annotated = annotated;
    if (annotated && !this.includeHidden && isAriaHidden(el)) view.ariaHidden = true;
    if (veil && escapesVeil(el, style, veil, this.modal)) veil = null;
    if (isPanel(facts, display) && !this.includeHidden) {
      if (isFadedOut(style)) return null;
      const { overflow } = style;
      if (!veil && isCollapsed(el, overflow)) veil = el;
      else view.scrolls = hasScrollableOverflow(el, overflow);
    }
    view.shown = this.includeHidden || (!veil && style.visibility === 'visible');
    setFlow(view, display, style);
    this.setRole(view);
    const inLink = view.role === 'link' || view.role === 'button' || (outer !== null && outer.inLink);
    if (!inLink) view.cursor = style.cursor;
    view.pointer = inLink || view.cursor === 'pointer';
    if (view.control || (view.block && (!parent?.arranges || view.role !== ''))) this.openText = null;
    if (parent && view.depth > (view.role === '' ? MAX_WRAPPER_DEPTH : MAX_VIEW_DEPTH)) dissolve(view, parent);
    else parent?.children.push(view);

    const classes = attribute(el, 'class') ?? facts.tag;
    const look = outer && marks !== null ? outer.look.under(classes + marks) : new Look();
    const hasBoxes = facts.tag !== 'canvas' && (outer === null || outer.hasBoxes);
    /** @type {Level} */
    const level = {
      view,
      facts,
      style,
      veil,
      next: null,
      rest: null,
      classes,
      look,
      inLink,
      ownLength: 0,
      hasBoxes,
      reordered: false,
    };
    const isOpaque = facts.tag === 'canvas' ? !describesItself(el) : facts.opaque;
    if (!isOpaque && view.role !== 'iframe' && !(view.role === 'textbox' && isPassword(el))) openChildren(level);
    return level;
  }

  /** @param {View} view */
  setRole(view) {
    const { el, tag } = view;
    const implicit = (tag === 'object' || tag === 'embed') && frameIdOf(el) ? 'iframe' : implicitRole(el, tag);
    const role = view.annotated || tag === 'body' ? authoredRole(el, implicit) : implicit;
    if (view.annotated && attribute(el, 'aria-disabled') === 'true') view.disabled = true;
    if (role === 'dialog' || role === 'alertdialog') {
      noteDialog(el);
      this.metDialog = true;
    }
    if (tag === 'textarea' || (view.annotated && role === 'textbox' && tag !== 'input')) this.found.editors.push(view);
    else if (view.annotated && role === '' && attribute(el, 'tabindex') !== null && hasEditContext(el))
      this.found.editors.push(view);
    if (!view.shown) return;
    view.role = role;
    if (tag === 'table') this.found.tables.push(view);
    if (tag === 'canvas') this.found.canvases.push(view);
    if (role === 'columnheader' && view.parent) this.found.headerRows.add(view.parent);
    if (view.annotated && (role === 'grid' || role === 'treegrid' || role === 'table')) this.found.grids.push(view);
    if (view.annotated && role !== '' && attribute(el, 'aria-setsize') !== null) this.found.setItems.push(view);
    view.control =
      CONTROL_ROLES.has(role) ||
      CONTROL_ROLES.has(implicit) ||
      ((role === 'video' || role === 'audio') && attribute(el, 'controls') !== null);
    if (tag === 'label') this.labels.push(view);
    if (view.control && role !== 'link') this.fields.push(view);
  }

  /**
   * @param {Level} level
   * @param {Level|undefined} outer
   */
  leave(level, outer) {
    const { view, facts } = level;
    const { parent, role } = view;
    if (facts.host && view.textLength === 0 && view.children.every(child => child === ' ') && !shadowRootOf(view.el)) {
      suspectHost(view.el);
    }
    if (view.children === parent?.children) {
      if (view.block) view.children.push(' ');
    } else {
      if (view.shown && !facts.opaque) this.generated.addTo(view, level.classes, outer ? outer.classes : '');
      if (outer ? outer.hasBoxes : true) this.finish(level);
      if (parent && view.ariaHidden && !parent.ariaHidden) {
        view.removed = !isWorthShowing(view, outer?.hasBoxes ?? true);
        if (view.removed) return void parent.children.pop();
        this.found.ariaHidden.push(view);
      }
    }
    if (!parent || !outer) return;
    if (view.placed) parent.holdsPlaced = true;
    if (view.order !== 0) outer.reordered = true;
    if (view.block && !parent.arranges) this.openText = null;
    parent.textLength += view.textLength;
    parent.controlCount += view.controlCount + (view.control ? 1 : 0);
    if (!view.control && view.tag !== 'label') parent.looseLength += view.looseLength;
    if (view.structured || (role !== '' && (STRUCTURE_ROLES.has(role) || LANDMARK_ROLES.has(role))))
      parent.structured = true;
    else if (role === 'row' && view.annotated) parent.structured = true;
    if (
      view.multiline ? !view.control : startsLine(view) && view.textLength > 0 && view.textLength < parent.textLength
    ) {
      parent.multiline = true;
    }
  }

  /**
   * Takes the evidence that needs an element's box, and its content complete.
   * @param {Level} level
   */
  finish({ view, facts, style, look, ownLength, inLink, reordered }) {
    if (view.tag === 'g' || view.tag === 'svg') adoptLabels(view);
    if (!view.control && !inLink) promoteClickable(view);
    if (facts.shape || view.tag === 'g') promoteTitled(view);
    if (view.block && view.children.length === 0 && !this.includeHidden) this.paint.inspectCover(view, style);
    if (
      this.includeHidden ||
      !(view.textLength > 0 || view.control || view.controlCount > 0 || view.role === 'gridcell')
    )
      return;
    // A few words in a link name it whether they are seen or not.
    this.paint.inspect(view, style, look, inLink && !view.ariaHidden && ownLength < SENTENCE_CHARS ? 0 : ownLength);
    if (view.arranges && view.children.length > 1) {
      const isReversed = style.flexDirection.endsWith('reverse');
      if (reordered || isReversed) sortByStyle(view, isReversed);
    }
    if (view.holdsPlaced) this.found.boards.push(view);
    if ((view.holdsPlaced && sortByPlace(view)) || view.scrolls) this.found.panes.push(view);
  }
}

/**
 * @param {View} view
 * @param {View} parent
 */
function dissolve(view, parent) {
  view.children = parent.children;
  view.depth = parent.depth;
  if (view.block) view.children.push(' ');
}

/**
 * Also notes the listeners that are written as attributes.
 * @param {Element} el
 * @returns {string|null} what besides its classes may set its style apart; null when it is annotated
 */
function attributeMarksOf(el) {
  let marks = '';
  let annotated = false;
  for (const name of attributeNamesOf.call(el)) {
    if (name === 'class' || name === 'href' || name === 'title') continue;
    // An id with a number in it is one of a series.
    if (name === 'id') marks += /\d/.test(attribute(el, name) ?? '') ? '#' : `#${attribute(el, name)}`;
    else if (name === 'style') marks += attribute(el, name);
    else if (name.startsWith('data-')) marks += name;
    else if (name === 'role' || name.startsWith('aria-') || name === 'tabindex' || name === 'inert') annotated = true;
    else if (name === 'contenteditable' || name === 'draggable') annotated = true;
    else if (PRESS_ATTRIBUTES.has(name)) noteClickListener(el);
  }
  return annotated ? null : marks;
}

/**
 * @param {View} view
 * @param {string} display
 * @param {CSSStyleDeclaration} style
 */
function setFlow(view, display, style) {
  const { parent, tag } = view;
  view.keepsLines = tag === 'pre' || (parent !== null && parent.keepsLines);
  if (display === 'inline') {
    if (tag === 'br') view.block = view.multiline = true;
    view.boxed = tag === 'text' || tag === 'svg' || tag === 'img';
  } else if (display === 'contents') {
    view.sideBySide = parent !== null && parent.sideBySide;
  } else if (!display.includes('math') && display !== 'ruby') {
    view.boxed = true;
    view.block = !display.startsWith('inline');
    view.arranges = display.endsWith('flex') || display.endsWith('grid');
    view.sideBySide = display === 'table-row' || (display.endsWith('flex') && style.flexDirection.startsWith('row'));
  }
}

/**
 * @param {Element} el
 * @param {string} overflow
 */
function hasScrollableOverflow(el, overflow) {
  if (!overflow.includes('auto') && !overflow.includes('scroll')) return false;
  return (
    extentOf(el, 'scrollHeight') > extentOf(el, 'clientHeight') + 4 ||
    extentOf(el, 'scrollWidth') > extentOf(el, 'clientWidth') + 4
  );
}

/**
 * Points the level at its first child in the flat tree.
 * @param {Level} level
 */
function openChildren(level) {
  const { el, tag } = level.view;
  if (tag === 'slot' && el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length > 0) level.rest = assigned.reverse();
  } else if (tag === 'details' && attribute(el, 'open') === null) {
    const summary = el.querySelector(':scope > summary');
    level.rest = summary ? [summary] : [];
  }
  if (level.rest) {
    level.next = level.rest.pop() ?? null;
    return;
  }
  const root = level.facts.host ? shadowRootOf(el) : undefined;
  if (level.facts.custom && !root) suspectHost(el);
  level.next = firstChildOf(root ?? el);
}
