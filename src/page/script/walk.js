// The one pass over the DOM that turns it into views. Its cost is calls into the browser, so each is rationed.

import { frameIdOf, hasClickListener, suspectHost } from './bridge.js';
import { promoteClickable } from './clickable.js';
import { attribute, extentOf, firstChildOf, nextSiblingOf, nodeTypeOf, shadowRootOf, tagOf } from './dom.js';
import { generatedText } from './generated.js';
import { noteDialog } from './modal.js';
import { CONTROL_ROLES, LANDMARK_ROLES, authoredRole, implicitRole, wordSet } from './roles.js';
import { isPassword } from './states.js';
import { cut } from './text.js';
import { newView, startsLine } from './view.js';
import { OPAQUE_TAGS, UNDRAWN_TAGS, escapesVeil, isCollapsed, isFadedOut, isHiddenByAttribute, isPanel } from './visibility.js';

/** @typedef {import('./view.js').View} View */
/**
 * An element whose children are being walked.
 * @typedef {object} Level
 * @property {View} view
 * @property {CSSStyleDeclaration} style
 * @property {Element|null} veil
 * @property {Node|null} next
 * @property {Node[]|null} rest the children still to come, last first, when they are not simply siblings
 * @property {string} look its tag and classes
 * @property {boolean} inLink
 */

export const MAX_PAGE_CHARS = 4_000_000;
/** Code over views may recurse: deeper wrappers, and then any deeper elements, give their content to their parent. */
const MAX_WRAPPER_DEPTH = 200;
const MAX_VIEW_DEPTH = 300;
const SHADOW_HOST_TAGS = wordSet('article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span');
const SHAPE_TAGS = wordSet('circle ellipse line path polygon polyline rect use');
const STRUCTURE_ROLES = wordSet('alertdialog dialog grid iframe menu table tablist tree treegrid');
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
    /** @type {Map<string, Set<string>>} by the parent's look, the looks found to have no generated text */
    this.plainLooks = new Map();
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
    const tag = tagOf(el);
    if (UNDRAWN_TAGS.has(tag)) return null;
    const annotated = isAnnotated(el);
    if (!annotated && SHAPE_TAGS.has(tag) && !hasClickListener(el)) return null;
    if (annotated && !this.includeHidden && isHiddenByAttribute(el)) return null;
    const style = getComputedStyle(el);
    const { display } = style;
    if ((display === 'none' || display === '') && !this.includeHidden) return null;

    const parent = outer ? outer.view : null;
    const view = newView(el, tag, parent);
    view.annotated = annotated;
    if (veil && escapesVeil(el, style, veil, this.modal)) veil = null;
    if (isPanel(tag, display) && !this.includeHidden) {
      if (isFadedOut(style)) return null;
      const { overflow } = style;
      if (!veil && isCollapsed(el, overflow)) veil = el;
      else view.scrolls = canScroll(el, overflow);
    }
    view.shown = this.includeHidden || (!veil && style.visibility === 'visible');
    setFlow(view, display, style);
    this.setRole(view);
    const inLink = view.role === 'link' || view.role === 'button' || (outer !== null && outer.inLink);
    view.pointer = inLink || style.cursor === 'pointer';
    if (parent && view.depth > (view.role === '' ? MAX_WRAPPER_DEPTH : MAX_VIEW_DEPTH)) dissolve(view, parent);
    else parent?.children.push(view);

    /** @type {Level} */
    const level = { view, style, veil, next: null, rest: null, look: attribute(el, 'class') ?? tag, inLink };
    if (!OPAQUE_TAGS.has(tag) && view.role !== 'iframe' && !(view.role === 'textbox' && isPassword(el))) openChildren(level);
    return level;
  }

  /** @param {View} view */
  setRole(view) {
    const { el, tag } = view;
    const implicit = tag === 'object' && frameIdOf(el) ? 'iframe' : implicitRole(el, tag);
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
    const { view } = level;
    const { parent, role } = view;
    if (view.children.length === 0 && SHADOW_HOST_TAGS.has(view.tag) && !shadowRootOf(view.el)) suspectHost(view.el);
    if (view.children === parent?.children) {
      if (view.block) view.children.push(' ');
    } else {
      if (view.shown && !OPAQUE_TAGS.has(view.tag)) this.addGenerated(level, outer ? outer.look : '');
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

  /**
   * Asking for a pseudo-element's style is slow, so one element answers for those that look like it.
   * @param {Level} level
   * @param {string} outerLook
   */
  addGenerated({ view, look }, outerLook) {
    let plain = this.plainLooks.get(outerLook);
    if (!plain) this.plainLooks.set(outerLook, (plain = new Set()));
    const needsName = view.control && view.textLength === 0;
    if (plain.has(look) && !needsName) return;
    const before = generatedText(view.el, '::before');
    const after = generatedText(view.el, '::after');
    if (!before && !after) plain.add(look);
    if (before) view.children.unshift(before);
    if (after) view.children.push(after);
    view.textLength += before.length + after.length;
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

/** @param {Element} el */
function isAnnotated(el) {
  for (const name of attributeNamesOf.call(el)) {
    if (name === 'class' || name === 'href' || name === 'title' || name === 'id') continue;
    if (name === 'role' || name.startsWith('aria-') || name === 'tabindex' || name === 'inert') return true;
    if (name === 'contenteditable' || name === 'draggable') return true;
  }
  return false;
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
function canScroll(el, overflow) {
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
  const isCustom = tag.includes('-');
  const root = isCustom || SHADOW_HOST_TAGS.has(tag) ? shadowRootOf(el) : undefined;
  if (isCustom && !root) suspectHost(el);
  level.next = firstChildOf(root ?? el);
}
