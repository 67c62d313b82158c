// Accessible names, by the steps of the accname specification as Chromium takes them.

import { isPassword } from '../boot/passwords.js';
import { cut, normalize, wordSet } from '../dom/strings.js';
import { attribute, selectWithin, tagOf, textContentOf, treeOf } from '../dom/tree.js';
import { shownRole } from './clickable.js';
import { holdsValue } from './fields.js';
import { svgTitleOf } from './graphics.js';
import { labelsOf } from './labels.js';
import { CELL_ROLES, CHECKABLE_ROLES } from './roles.js';
import { checkedOf, fieldValue, placeholderOf } from './states.js';
import { displayedValue, drawnText, plainText } from './text.js';
import { newView } from './view.js';
import { Walk, WalkBudget } from './walk.js';

/** @import { View } from './view.js' */

export const MAX_NAME_CHARS = 600;
export const MAX_CAPTION_CHARS = 150;
const MAX_CARD_NAME_CHARS = 60;
const MAX_HINT_CHARS = 40;
const NAMED_BY_CONTENT_ROLES = wordSet(
  'button checkbox clickable heading link menuitem menuitemcheckbox menuitemradio option radio row switch tab tooltip treeitem',
);
/** Their content is not part of the name of an element around them. */
const SELF_CONTAINED_ROLES = wordSet('alertdialog dialog grid iframe menu menubar navigation tablist tree treegrid');
const LABELABLE_TAGS = wordSet('button input meter output progress select textarea');
/** @type {Record<string, string|undefined>} */
const DEFAULT_BUTTON_TEXT = { submit: 'Submit', reset: 'Reset', image: 'Submit', file: 'Choose File' };

/** @param {Element} el */
export function nameOf(el) {
  const namer = new Namer();
  return namer.name(namer.viewOf(el));
}

/**
 * The text of an element, for a caller who has no model of the page at hand.
 * @param {Element} el
 */
export const textOfElement = el => plainText(new Namer().viewOf(el));

/**
 * What a field, a box to tick, a picture or an icon shows in the place of words.
 * @param {View} view
 * @param {Namer} namer
 * @returns {string | undefined} undefined for any other view, whose text speaks for it
 */
export function wordlessText(view, namer) {
  if (!view.shown) return undefined;
  if (view.note?.kind === 'icon') return ` ${view.note.text} `;
  if (view.control && holdsValue(view)) return ` ${displayedValue(view)} `;
  if (CHECKABLE_ROLES.has(view.role)) return ` ${checkedOf(view.el) === true ? '[x]' : '[ ]'} ${plainText(view)} `;
  if (view.el instanceof HTMLInputElement) return view.el.type === 'file' ? '' : ` ${buttonCaption(view.el)} `;
  const isNamed = view.textLength === 0 && view.controlCount === 0 && (view.control || isGraphic(view));
  return isNamed && namer.name(view) ? ` ${namer.name(view)} ` : undefined;
}

/** @param {View} view */
export const isGraphic = view => view.role === 'img' || view.tag === 'svg' || view.tag === 'canvas';

/**
 * The best clue in the markup to what a control without a name is for.
 * @param {View} view
 */
export function hintOf({ el, children, drawn, role, cursor }) {
  if (role === 'grip' && cursor.endsWith('-resize')) return '';
  const icon = drawn
    ? undefined
    : (children.find(child => typeof child !== 'string')?.el ?? selectWithin(el, ':scope > [aria-hidden]')[0]);
  const clues = [
    ...['href', 'name', 'data-testid', 'id'].map(name => attribute(el, name)),
    icon && (attribute(icon, 'data-testid') ?? attribute(icon, 'class')),
    attribute(el, 'class'),
  ];
  const clue = clues.find(text => text && /^(?!javascript:|data:).*[a-z]{3}/i.test(text));
  return cut(normalize(clue ?? ''), MAX_HINT_CHARS);
}

/** Names elements. It caches what it finds, so it must not outlive one reading of the page. */
export class Namer {
  constructor() {
    /** @type {Map<Element, View>} */
    this.views = new Map();
    this.budget = new WalkBudget();
    /** The name being computed uses a label in place of some drawn text. */
    this.replacedText = false;
  }

  /** @param {View} view */
  name(view) {
    view.name ??= cut(this.computeName(view), MAX_NAME_CHARS);
    return view.name;
  }

  /**
   * The name to show. A card's content is written out anyway, so its first line is enough.
   * @param {View} view
   */
  shownName(view) {
    const name = this.name(view);
    if (!isCard(view)) return name;
    const first = drawnText(view, inner => inner.control)
      .split('\n')
      .map(normalize)
      .find(Boolean);
    return cut(first ?? name, MAX_CARD_NAME_CHARS);
  }

  /** @param {View} view */
  computeName(view) {
    const { el, role } = view;
    const given = this.referencedName(view) || this.ownName(view) || this.labelText(view) || nativeName(view);
    if (given) return given;
    if (NAMED_BY_CONTENT_ROLES.has(role) || CELL_ROLES.has(role) || (view.control && !holdsValue(view))) {
      this.replacedText = false;
      const content = normalize(this.contentText(view, el, true));
      view.namedByContent = content !== '' && !this.replacedText;
      if (content) return content;
    }
    const fallback = normalize(attribute(el, 'title') ?? '') || placeholderOf(el);
    // All that it shows may be hidden from screen readers.
    return (
      fallback ||
      (view.control && !holdsValue(view) && view.controlCount === 0 && view.textLength > 0 ? plainText(view) : '')
    );
  }

  /**
   * @param {View} view
   * @returns {readonly Element[]} the targets of its `aria-labelledby`
   */
  referencedBy({ el, annotated }) {
    if (!annotated || attribute(el, 'aria-labelledby') === null) return [];
    return (
      Reflect.get(Element.prototype, 'ariaLabelledByElements', el) ??
      (attribute(el, 'aria-labelledby') ?? '').split(/\s+/).flatMap(id => treeOf(el).getElementById(id) ?? [])
    );
  }

  /** @param {View} view */
  referencedName(view) {
    if (!view.annotated) return '';
    return normalize(
      this.referencedBy(view)
        .map(target => this.partText(this.viewOf(target), view.el, false))
        .join(' '),
    );
  }

  /** @param {View} view */
  ownName({ el, annotated }) {
    return annotated ? normalize(attribute(el, 'aria-label') ?? '') : '';
  }

  /** @param {View} view */
  labelText({ el, tag }) {
    if (!LABELABLE_TAGS.has(tag) && !tag.includes('-')) return '';
    const labels = labelsOf(el).map(label => this.viewOf(label));
    return normalize(labels.map(label => this.ownName(label) || this.contentText(label, el, true)).join(' '));
  }

  /**
   * A view of any element. One that is hidden itself is read with all that is hidden in it.
   * @param {Element} el
   */
  viewOf(el) {
    let view = this.views.get(el);
    if (view) return view;
    const shown = new Walk(null, this.budget, false).run(el, null);
    view = (shown?.shown ? shown : new Walk(null, this.budget, true).run(el, null)) ?? undefined;
    if (!view) {
      view = newView(el, tagOf(el), null);
      if (view.tag === 'title' || view.tag === 'desc') view.children.push(textContentOf(el));
    }
    this.views.set(el, view);
    return view;
  }

  /**
   * @param {View} view
   * @param {Element} named the element whose name this is for
   * @param {boolean} followReferences
   * @returns {string}
   */
  contentText(view, named, followReferences) {
    let text = '';
    for (const child of view.children) {
      if (typeof child === 'string') {
        text += child;
      } else if (child.el === named || isSelfContained(child)) {
        text += ' ';
      } else if (child.ariaHidden && !view.ariaHidden) {
        if (!child.control) this.replacedText ||= child.textLength > 0;
      } else {
        const part = this.partText(child, named, followReferences);
        text += child.block || (child.boxed && part) ? ` ${part} ` : part;
      }
    }
    return text;
  }

  /**
   * What an element adds to the name of another.
   * @param {View} view
   * @param {Element} named
   * @param {boolean} followReferences
   * @returns {string}
   */
  partText(view, named, followReferences) {
    const { el } = view;
    if (!view.shown) return this.contentText(view, named, followReferences);
    const isField = view.control && holdsValue(view);
    if (isField && el !== named) return isPassword(el) ? ' ' : ` ${fieldValue(el)} `;
    const given = (followReferences && this.referencedName(view)) || this.ownName(view) || nativeName(view);
    if (given && view.textLength > 0 && !view.control) this.replacedText = true;
    if (given) return ` ${given} `;
    if (isField) return this.labelText(view);
    const content = this.contentText(view, named, followReferences);
    const mayUseTitle = view.role !== '' || view.tag === 'abbr' || view.tag === 'svg' || !followReferences;
    return content || !mayUseTitle || (view.role === 'img' && attribute(el, 'alt') === '')
      ? content
      : (attribute(el, 'title') ?? '');
  }
}

/**
 * Whether it is a clickable area with more in it than a caption. It must have been named.
 * @param {View} view
 */
export function isCard(view) {
  if (!view.namedByContent || shownRole(view) !== 'clickable') return false;
  return view.controlCount > 0 || view.textLength > MAX_CAPTION_CHARS || view.role === 'row';
}

/** @param {View} view */
export function isSelfContained({ role, tag }) {
  return role !== '' && (SELF_CONTAINED_ROLES.has(role) || (role === 'group' && tag !== 'fieldset'));
}

/**
 * The name that HTML or SVG gives an element.
 * @param {View} view
 */
function nativeName({ el, tag, children }) {
  switch (tag) {
    case 'img':
    case 'area':
      return normalize(attribute(el, 'alt') ?? '');
    case 'input':
      return el instanceof HTMLInputElement ? buttonCaption(el) : '';
    case 'fieldset': {
      const legend = children.find(child => typeof child !== 'string' && child.tag === 'legend');
      return typeof legend === 'object' ? plainText(legend) : '';
    }
    default:
      return tag !== 'span' && tag !== 'a' && el instanceof SVGElement ? svgTitleOf(el) : '';
  }
}

/**
 * @param {HTMLInputElement} input
 * @returns {string} the text on an input that is a button
 */
export function buttonCaption(input) {
  const { type } = input;
  if (type !== 'button' && !DEFAULT_BUTTON_TEXT[type]) return '';
  const own = type === 'image' ? input.alt || input.value || input.title : type === 'file' ? '' : input.value;
  return normalize(own || (DEFAULT_BUTTON_TEXT[type] ?? ''));
}
