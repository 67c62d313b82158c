// The one pass over the DOM that turns it into views. Its cost is calls into the browser, so each is rationed.

import { frameIdOf, hasClickListener, internalAriaOf, noteClickListener, suspectHost } from '../boot/bridge.js';
import { isPassword } from '../boot/passwords.js';
import { withoutSecrets } from '../boot/secrets.js';
import { cut, wordSet } from '../dom/strings.js';
import { attribute, firstChildOf, nextSiblingOf, nodeTypeOf, selfAndAncestors, shadowRootOf } from '../dom/tree.js';
import { isWorthShowing } from './aria-hidden.js';
import { promoteClickable } from './clickable.js';
import { Findings } from './findings.js';
import { hasScrollableOverflow, setFlow } from './flow.js';
import { formulaHiddenBeside, formulaText, markPower, markStackedFraction, shiftMark } from './formulas.js';
import { addGeneratedText } from './generated.js';
import { adoptLabels, describesItself, promoteTitled, svgTitleOf } from './graphics.js';
import { readIcon, readIconCell } from './icons.js';
import { noteDialog } from './modal.js';
import { sortByPlace, sortByStyle } from './order.js';
import { Paint } from './paint.js';
import { CONTROL_ROLES, LANDMARK_ROLES, authoredRole, implicitRole } from './roles.js';
import { isAriaHidden } from './sight.js';
import { hasEditContext } from './sink.js';
import { isTableView } from './tables.js';
import { tagFactsOf } from './tags.js';
import { isCell, leftInPlaceOf, newView, startsLine } from './view.js';
import { displayOf, hiderAt, isInert, isPanel } from './visibility.js';

/** @import { TagFacts } from './tags.js' */
/** @import { View } from './view.js' */

/**
 * An element whose children are being walked.
 * @typedef {object} Level
 * @property {View} view
 * @property {TagFacts} facts
 * @property {CSSStyleDeclaration} style
 * @property {Element|null} hider
 * @property {Node|null} next
 * @property {Node[]|null} rest the children still to come, last first, when they are not simply siblings
 * @property {number} marks which kinds of attribute it has
 * @property {number} ownLength of the text directly in it
 * @property {boolean} hasBoxes false in a canvas, whose children are not laid out
 * @property {boolean} reordered a child has a CSS `order`
 * @property {boolean} inLink
 * @property {boolean} inRecord it is in a table's row or a list's item
 * @property {boolean} nearShadow the style sheets of a shadow tree can reach it
 */

export const MAX_PAGE_CHARS = 4_000_000;
/** Code over views may recurse: deeper wrappers, and then any deeper elements, give their content to their parent. */
const MAX_WRAPPER_DEPTH = 200;
export const MAX_VIEW_DEPTH = 300;
/** A page with no more nodes than this is read whole, however busy the machine is. */
const NODES_ALWAYS_READ = 50_000;
const WALK_LIMIT_MS = 2000;
/** Text this long could be an instruction. A shorter one names its link, whether it is seen or not. */
const SENTENCE_CHARS = 40;
const MAX_FRACTION_CHARS = 24;
const STRUCTURE_ROLES = wordSet('alertdialog dialog grid iframe menu table tablist tree treegrid');
const PRESS_ATTRIBUTES = wordSet('onclick ondblclick onmousedown onmouseup onpointerdown onpointerup');
const ANNOTATIONS = wordSet('contenteditable draggable inert role tabindex');
const [ANNOTATED, TITLED, CLASSED] = [1, 2, 4];
const attributeNamesOf = Element.prototype.getAttributeNames;

/** Ends the reading of a page that is too large. Several walks may share one. */
export class WalkBudget {
  nodes = 0;
  deadline = Infinity;
  isSpent = false;

  spendNode() {
    if (++this.nodes === NODES_ALWAYS_READ) this.deadline = performance.now() + WALK_LIMIT_MS;
    if (this.nodes % 512 === 0 && performance.now() > this.deadline) this.isSpent = true;
  }
}

export class Walk {
  /**
   * @param {Element|null} modal
   * @param {WalkBudget} budget
   * @param {boolean} includeHidden for labels, which name a control even when hidden
   * @param {Set<Element>} [generating] the only elements that may have generated text, if that is known
   */
  constructor(modal, budget, includeHidden, generating) {
    this.modal = modal;
    this.budget = budget;
    this.includeHidden = includeHidden;
    this.generating = generating;
    this.chars = 0;
    this.found = new Findings();
    this.paint = new Paint();
    /** @type {View | undefined} */
    this.latestHeading = undefined;
    /** @type {Text|null} the text that the next would run on from */
    this.openText = null;
    this.openData = '';
    /** @type {Map<Text, string> | undefined} what stands in for the nodes that hold a part of a secret */
    this.redactedTexts = undefined;
  }

  /**
   * @param {Element} root
   * @param {Element|null} hider
   * @returns {View|null}
   */
  run(root, hider) {
    const first = this.enter(root, null, hider);
    if (!first) return null;
    const levels = [first];
    while (levels.length > 0) {
      const level = levels[levels.length - 1];
      const node = level.next;
      if (node === null || this.budget.isSpent) {
        levels.pop();
        this.leave(level, levels[levels.length - 1]);
        continue;
      }
      this.budget.spendNode();
      level.next = level.rest ? (level.rest.pop() ?? null) : nextSiblingOf(node);
      const type = nodeTypeOf(node);
      if (type === 3) {
        if (level.view.shown) this.addText(level, /** @type {Text} */ (node));
      } else if (type === 1) {
        const inner = this.enter(/** @type {Element} */ (node), level, level.hider);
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
    let text = withoutSecrets(this.redactedTexts?.get(node) ?? node.data);
    const mayBeShifted = this.openText && startsWithNumber(text) && /[\p{L}\d)]$/u.test(this.openData.slice(-1));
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
    this.addWords(level, text, length);
  }

  /**
   * @param {Level} level
   * @param {string} text
   * @param {number} length without the spaces around it
   */
  addWords(level, text, length) {
    const { view } = level;
    const room = MAX_PAGE_CHARS - this.chars;
    if (length > room) this.budget.isSpent = true;
    view.children.push(length > room ? cut(text, room) : text);
    view.textLength += length;
    view.looseLength += length;
    level.ownLength += length;
    this.chars += length;
  }

  /**
   * @param {Element} el
   * @param {Level|null} outer
   * @param {Element|null} outerHider
   * @returns {Level|null} null when nothing of it is drawn
   */
  enter(el, outer, outerHider) {
    const facts = tagFactsOf(el);
    if (facts.undrawn) return null;
    const marks = attributeMarksOf(el);
    const annotated = (marks & ANNOTATED) !== 0 || (facts.custom && internalAriaOf(el) !== undefined);
    if (!annotated && facts.shape && !hasClickListener(el) && svgTitleOf(el) === '') return null;
    if (annotated && !this.includeHidden && isInert(el)) return null;
    const style = getComputedStyle(el);
    const display = displayOf(el, facts, style);
    const hider = this.includeHidden ? null : hiderAt(el, facts, style, display, outerHider, this.modal);
    if (hider === undefined) return null;

    const parent = outer ? outer.view : null;
    const view = newView(el, facts.tag, parent);
    view.annotated = annotated;
    if (annotated && !this.includeHidden && isAriaHidden(el)) view.ariaHidden = true;
    if (hider !== el && isPanel(facts, display) && !this.includeHidden)
      view.scrolls = hasScrollableOverflow(el, style.overflow);
    view.shown = this.includeHidden || (!hider && style.visibility === 'visible');
    setFlow(view, display, style);
    this.setRole(view);
    const inLink = view.role === 'link' || view.role === 'button' || (outer !== null && outer.inLink);
    if (!inLink) view.cursor = style.cursor;
    view.pointer = inLink || view.cursor === 'pointer';
    if (view.control || (view.block && (!parent?.arranges || view.role !== ''))) this.openText = null;
    if (parent && view.depth > (view.role === '' ? MAX_WRAPPER_DEPTH : MAX_VIEW_DEPTH)) dissolve(view, parent);
    else parent?.children.push(view);

    /** @type {Level} */
    const level = {
      view,
      facts,
      style,
      hider,
      next: null,
      rest: null,
      marks,
      inLink,
      ownLength: 0,
      reordered: false,
      hasBoxes: facts.tag !== 'canvas' && (outer === null || outer.hasBoxes),
      inRecord: view.role === 'listitem' || view.role === 'row' || (outer !== null && outer.inRecord),
      nearShadow: outer ? outer.nearShadow : selfAndAncestors(el).some(at => shadowRootOf(at) !== undefined),
    };
    const isOpaque = facts.tag === 'canvas' ? !describesItself(el) : facts.opaque;
    if (this.addFormula(level)) return level;
    if (!isOpaque && view.role !== 'iframe' && !(view.role === 'textbox' && isPassword(el))) openChildren(level);
    return level;
  }

  /**
   * @param {Level} level
   * @returns {boolean} whether it is a formula, and has got that as its text
   */
  addFormula(level) {
    const { view } = level;
    const isDrawing = view.ariaHidden && view.shown && !view.parent?.ariaHidden;
    const math = view.tag === 'math' ? view.el : isDrawing ? formulaHiddenBeside(view.el) : undefined;
    if (!math || !view.shown) return false;
    if (math === view.el) this.found.formulas.push(view);
    else this.found.drawnFormulas.add(math);
    Object.assign(view, { ariaHidden: view.parent?.ariaHidden ?? false, role: '', tag: 'math', boxed: view.block });
    const text = withoutSecrets(formulaText(math));
    // Two and a half must not read as 21 halves.
    this.addWords(level, /\d$/.test(this.openData) && /^\d/.test(text) ? ` ${text}` : text, text.length);
    this.openText = null;
    return true;
  }

  /** @param {View} view */
  setRole(view) {
    const { el, tag } = view;
    const { found } = this;
    const implicit = (tag === 'object' || tag === 'embed') && frameIdOf(el) ? 'iframe' : implicitRole(el, tag);
    const role = view.annotated || tag === 'body' ? authoredRole(el, implicit) : implicit;
    if (view.annotated && attribute(el, 'aria-disabled') === 'true') view.disabled = true;
    if (role === 'dialog' || role === 'alertdialog') {
      noteDialog(el);
      found.hasDialog = true;
    }
    if (tag === 'textarea' || (view.annotated && role === 'textbox' && tag !== 'input')) found.editors.push(view);
    else if (view.annotated && role === '' && attribute(el, 'tabindex') !== null && hasEditContext(el))
      found.editors.push(view);
    if (!view.shown) return;
    view.role = role;
    if (tag === 'table' || isTableView(view)) found.tables.set(view, this.latestHeading);
    if (tag === 'canvas') found.canvases.push(view);
    if (tag === 'label') found.labels.push(view);
    if (tag === 'rt') found.readings.push(view);
    if (role === '') return;
    if (role === 'heading') this.latestHeading = view;
    if (role === 'row') found.rows.push(view);
    if (role === 'columnheader' && view.parent) found.headerRows.add(view.parent);
    if (view.annotated && attribute(el, 'aria-setsize') !== null) found.setItems.push(view);
    view.control =
      CONTROL_ROLES.has(role) ||
      (implicit !== role && CONTROL_ROLES.has(implicit)) ||
      ((role === 'video' || role === 'audio') && attribute(el, 'controls') !== null);
    if (view.control && role !== 'link') found.fields.push(view);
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
      const mayGenerate =
        !this.generating || level.nearShadow || (this.generating.size > 0 && this.generating.has(view.el));
      if (mayGenerate && view.shown && !facts.opaque) addGeneratedText(view, this.found.counted);
      if (outer ? outer.hasBoxes : true) this.finish(level);
      if (parent && view.ariaHidden && !parent.ariaHidden) {
        view.removed = !view.note && !isWorthShowing(view, outer?.hasBoxes ?? true);
        if (view.removed) return void parent.children.splice(-1, 1, ...(isCell(view) ? leftInPlaceOf(view) : []));
        this.found.ariaHidden.push(view);
      }
    }
    if (!parent || !outer) return;
    if (view.placed) parent.holdsPlaced = true;
    if (view.holdsNote) parent.holdsNote = true;
    if (view.order !== 0) outer.reordered = true;
    if (view.block && !parent.arranges) this.openText = null;
    parent.textLength += view.textLength;
    parent.controlCount += view.controlCount + (view.control ? 1 : 0);
    if (!view.control && view.tag !== 'label') parent.looseLength += view.looseLength;
    if (view.structured || (role !== '' && isStructure(view))) parent.structured = true;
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
  finish(level) {
    const { view, facts, style, ownLength, inLink } = level;
    if (view.tag === 'g' || view.tag === 'svg') adoptLabels(view);
    if (!view.control && !inLink) promoteClickable(view);
    if (facts.shape || view.tag === 'g') promoteTitled(view);
    if (this.includeHidden) return;
    if (view.block && view.children.length === 0) this.paint.inspectCover(view, style);
    if (view.textLength === 0 && view.controlCount === 0 && !view.control) {
      if (view.shown) this.readWordless(level);
      if (view.role !== 'gridcell') return;
    }
    if (view.tag === 'sup') markPower(view);
    if (view.multiline && view.boxed && !view.block && view.textLength <= MAX_FRACTION_CHARS) markStackedFraction(view);
    if (ownLength >= (inLink && !view.ariaHidden ? SENTENCE_CHARS : 1)) this.paint.inspectText(view, style);
    this.paint.inspectBox(view, style);
    if (view.arranges && view.children.length > 1) {
      const isReversed = style.flexDirection.endsWith('reverse');
      if (level.reordered || isReversed) sortByStyle(view, isReversed);
    }
    if (view.holdsPlaced) this.found.boards.push(view);
    if ((view.holdsPlaced && sortByPlace(view)) || view.scrolls) this.found.panes.push(view);
  }

  /** @param {Level} level */
  readWordless({ view, facts, marks, inLink, inRecord }) {
    const mayBeState = inRecord && !inLink && (marks & CLASSED) !== 0;
    if (isCell(view)) readIconCell(view);
    else if (view.role === '' && !view.holdsNote && !facts.shape && (mayBeState || marks & (TITLED | ANNOTATED)))
      readIcon(view, mayBeState);
  }
}

/**
 * Whether it is a table, frame, landmark, dialog or composite widget, or a row of a scripted grid.
 * @param {View} view
 */
export const isStructure = ({ role, annotated }) =>
  STRUCTURE_ROLES.has(role) || LANDMARK_ROLES.has(role) || (role === 'row' && annotated);

/** @param {string} text */
const startsWithNumber = text => /^[-+−]?\d/.test(text);

/**
 * Also notes the listeners that are written as attributes.
 * @param {Element} el
 * @returns {number} An element is *annotated* if an attribute can affect its role, name or state.
 */
function attributeMarksOf(el) {
  let marks = 0;
  for (const name of attributeNamesOf.call(el)) {
    if (name === 'class') marks |= CLASSED;
    else if (name === 'title') marks |= TITLED;
    else if (name === 'href' || name === 'id' || name === 'style') continue;
    else if (name.startsWith('aria-') || ANNOTATIONS.has(name)) marks |= ANNOTATED;
    else if (PRESS_ATTRIBUTES.has(name)) noteClickListener(el);
  }
  return marks;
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
  if (root) level.nearShadow = true;
  level.next = firstChildOf(root ?? el);
}
