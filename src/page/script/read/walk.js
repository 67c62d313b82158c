// The one pass over the DOM that turns it into views. Its cost is calls into the browser, so each is rationed.

import { frameIdOf, hasClickListener, noteClickListener, suspectHost } from '../dom/bridge.js';
import { noteDialog } from '../dom/modal.js';
import { CONTROL_ROLES, LANDMARK_ROLES, authoredRole, implicitRole, wordSet } from '../dom/roles.js';
import { isPassword } from '../dom/states.js';
import { tagFactsOf } from '../dom/tags.js';
import { cut } from '../dom/text.js';
import { attribute, extentOf, firstChildOf, nextSiblingOf, nodeTypeOf, shadowRootOf } from '../dom/tree.js';
import { displayOf, escapesVeil, isCollapsed, isFadedOut, isHiddenByAttribute, isPanel } from '../dom/visibility.js';
import { promoteClickable } from './clickable.js';
import { GeneratedText } from './generated.js';
import { newView, startsLine } from './view.js';

/** @typedef {import('./view.js').View} View */
/**
 * An element whose children are being walked.
 * @typedef {object} Level
 * @property {View} view
 * @property {import('../dom/tags.js').TagFacts} facts
 * @property {CSSStyleDeclaration} style
 * @property {Element|null} veil
 * @property {Node|null} next
 * @property {Node[]|null} rest the children still to come, last first, when they are not simply siblings
 * @property {string} look its classes, or else its tag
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
    this.generated = new GeneratedText();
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
      level.next = level.rest ? level.rest.pop() ?? null : nextSiblingOf(node);
      const type = nodeTypeOf(node);
      if (type === 3) {
        if (level.view.shown) this.addText(level, /** @type {Text} */ (node).data);
      } else if (type === 1) {
        const inner = this.enter(/** @type {Element} */ (node), level, level.veil);
        if (inner) levels.push(inner);
      }
    }
    return first.view;
  }

  /**
   * @param {Level} level
   * @param {string} text
   */
  addText({ view, style }, text) {
    const length = text.trim().length;
    if (length === 0 && !view.keepsLines) {
      if (text && view.children.at(-1) !== ' ') view.children.push(' ');
      return;
    }
    if (!view.keepsLines && text.includes('\n') && style.whiteSpaceCollapse !== 'collapse') view.keepsLines = view.multiline = true;
    const room = MAX_PAGE_CHARS - this.chars;
    if (length > room) this.incomplete = true;
    view.children.push(length > room ? cut(text, room) : text);
    view.textLength += length;
    view.looseLength += length;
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
    const annotated = isAnnotated(el);
    if (!annotated && facts.shape && !hasClickListener(el)) return null;
    if (annotated && !this.includeHidden && isHiddenByAttribute(el)) return null;
    const style = getComputedStyle(el);
    const display = displayOf(el, facts, style);
    if ((display === 'none' || display === '') && !this.includeHidden) return null;

    const parent = outer ? outer.view : null;
    const view = newView(el, facts.tag, parent);
    view.annotated = annotated;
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
    view.pointer = inLink || style.cursor === 'pointer';
    if (parent && view.depth > (view.role === '' ? MAX_WRAPPER_DEPTH : MAX_VIEW_DEPTH)) dissolve(view, parent);
    else parent?.children.push(view);

    /** @type {Level} */
    const level = { view, facts, style, veil, next: null, rest: null, look: attribute(el, 'class') ?? facts.tag, inLink };
    if (!facts.opaque && view.role !== 'iframe' && !(view.role === 'textbox' && isPassword(el))) openChildren(level);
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
    if (!view.shown) return;
    view.role = role;
    view.control = CONTROL_ROLES.has(role) || CONTROL_ROLES.has(implicit) ||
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
      if (view.shown && !facts.opaque) this.generated.addTo(view, level.look, outer ? outer.look : '');
      if (!view.control && !level.inLink) promoteClickable(view);
    }
    if (!parent) return;
    parent.textLength += view.textLength;
    parent.controlCount += view.controlCount + (view.control ? 1 : 0);
    if (!view.control && view.tag !== 'label') parent.looseLength += view.looseLength;
    if (view.structured || (role !== '' && (STRUCTURE_ROLES.has(role) || LANDMARK_ROLES.has(role)))) parent.structured = true;
    if (view.multiline ? !view.control : startsLine(view) && view.textLength > 0 && view.textLength < parent.textLength) {
      parent.multiline = true;
    }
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
 */
function isAnnotated(el) {
  let annotated = false;
  for (const name of attributeNamesOf.call(el)) {
    if (name === 'class' || name === 'href' || name === 'title' || name === 'id') continue;
    if (name === 'role' || name.startsWith('aria-') || name === 'tabindex' || name === 'inert') annotated = true;
    else if (name === 'contenteditable' || name === 'draggable') annotated = true;
    else if (PRESS_ATTRIBUTES.has(name)) noteClickListener(el);
  }
  return annotated;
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
    view.sideBySide = display === 'table-row' || (display.endsWith('flex') && style.flexDirection.startsWith('row'));
  }
}

/**
 * @param {Element} el
 * @param {string} overflow
 */
function hasScrollableOverflow(el, overflow) {
  if (!overflow.includes('auto') && !overflow.includes('scroll')) return false;
  return extentOf(el, 'scrollHeight') > extentOf(el, 'clientHeight') + 4 || extentOf(el, 'scrollWidth') > extentOf(el, 'clientWidth') + 4;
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
