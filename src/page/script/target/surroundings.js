// What stands around an element and tells it from its twins: the texts of its row or card, and the headings over that.

import { normalize } from '../dom/strings.js';
import { displayedValue } from '../model/control-states.js';
import { holdsValue } from '../model/names.js';
import { drawnText } from '../model/view.js';
import { RECORD_KINDS, areAlike, childViewsOf, headsIn } from './units.js';

/** @import { Namer } from '../model/names.js' */
/** @import { View } from '../model/view.js' */

/** A longer text counts by its start. */
const MAX_PIECE_CHARS = 80;
/** A box that says more is a part of the page, and not one thing on it. */
const MAX_RECORD_CHARS = 3000;
const MAX_LONE_CARD_CHARS = 300;
const COMMAND_ROLES = /^(button|checkbox|radio|switch|menuitem|tab)$/;

/**
 * Spaces around | and > are kept for the notation of `within`.
 * @param {string} text
 */
export const asPiece = text =>
  normalize(text)
    .replace(/ ?([|>]) ?/g, '$1')
    .slice(0, MAX_PIECE_CHARS)
    .trim()
    .toWellFormed();

/**
 * The separate texts in a view, such as a row's cells, without the target's own and without what buttons and fields say.
 * @param {View} view
 * @param {View | undefined} target
 * @returns {string[]}
 */
function separateTexts(view, target) {
  const texts = [''];
  for (const child of view.children) {
    if (typeof child === 'string') texts[texts.length - 1] += child;
    else if (
      child === target ||
      (child.control && (COMMAND_ROLES.test(child.role) || (holdsValue(child) && !child.role.endsWith('cell'))))
    )
      texts.push('');
    else if (child.block || child.boxed || child.control || child.controlCount > 0 || child.tag === 'br')
      texts.push(...separateTexts(child, target), '');
    else texts[texts.length - 1] += drawnText(child);
  }
  return texts.map(asPiece).filter(text => /[\p{L}\p{N}]/u.test(text));
}

/**
 * @param {View} view
 * @param {View | undefined} target
 * @param {Namer} namer
 * @returns {string[]} For a row that has only fields and pictures, what those hold.
 */
function heldIn(view, target, namer) {
  return childViewsOf(view).flatMap(child => {
    if (child === target) return [];
    const held =
      child.role === 'img' ? namer.name(child) : child.role === 'textbox' ? displayedValue(child) : undefined;
    return held === undefined ? heldIn(child, target, namer) : asPiece(held) || [];
  });
}

/** @type {(view: View) => number} A box with several is a form. */
const fieldsIn = view =>
  childViewsOf(view).reduce((count, child) => count + (holdsValue(child) ? 1 : fieldsIn(child)), 0);

export class Surroundings {
  /**
   * @param {View} target
   * @param {Namer} namer
   */
  constructor(target, namer) {
    this.target = target;
    this.namer = namer;
    // A field's own label says nothing more about it.
    this.label =
      holdsValue(target) || COMMAND_ROLES.test(target.role)
        ? asPiece(namer.shownName(target)).replace(/[ :*]+$/, '')
        : '';
  }

  /** @param {View} view */
  piecesOf(view) {
    const texts = separateTexts(view, this.target).filter(text => text.replace(/[ :*]+$/, '') !== this.label);
    return texts.length > 0 || !RECORD_KINDS.has(view.role) ? texts : heldIn(view, this.target, this.namer);
  }

  /** The boxes around the target that could be one thing, the nearest first. */
  *boxes() {
    for (let at = this.target.parent; at?.parent && at.textLength <= MAX_RECORD_CHARS; at = at.parent) yield at;
  }

  /** The nearest row or card that says something. A replay must find the same one, even if the target has no twin. */
  record() {
    /** An item that holds only the target is a menu's, unless a row is around it. */
    let isInMenu = RECORD_KINDS.has(this.target.role);
    for (const box of this.boxes()) {
      const isMarked = RECORD_KINDS.has(box.role);
      if (!isMarked && (isInMenu || !this.isBuiltAsRecord(box))) continue;
      if (isInMenu && box.role === 'listitem' && box.controlCount > 1 && box.looseLength === 0) continue;
      if (this.piecesOf(box).length > 0) return box;
      isInMenu ||= isMarked;
    }
    return undefined;
  }

  /** @param {View} box */
  isBuiltAsRecord(box) {
    if (box.looseLength === 0 && !childViewsOf(box).some(child => child.role === 'link' && child !== this.target))
      return false;
    // The only row or card of a list has none beside it to go by.
    const [first] = childViewsOf(box);
    const isCard =
      box.textLength <= MAX_LONE_CARD_CHARS &&
      first !== undefined &&
      (first.role === 'link' || headsIn(first).length === 1) &&
      fieldsIn(box) < 2;
    return (
      (box.block && this.target.control && box.looseLength > 0 && (!box.multiline || isCard)) || peersOf(box).length > 0
    );
  }

  /**
   * Names and headings of all that is around a box, and the first texts of the rows around it. The nearest first.
   * @param {View} box
   * @returns {string[]}
   */
  captionsOver(box) {
    const captions = [];
    for (let inner = box, at = box.parent; at; inner = at, at = at.parent) {
      const parts = childViewsOf(at);
      const head = parts
        .slice(0, parts.indexOf(inner))
        .findLast(part => headsIn(part).length === 1 && !areAlike(part, inner));
      const first =
        at.textLength <= MAX_RECORD_CHARS && (RECORD_KINDS.has(at.role) || peersOf(at).length > 0)
          ? separateTexts(at, inner)[0]
          : '';
      captions.push(
        head ? drawnText(headsIn(head)[0]) : '',
        at.annotated || at.tag === 'fieldset' || at.tag === 'table' ? this.namer.name(at) : '',
        first ?? '',
      );
    }
    return [...new Set(captions.map(asPiece).filter(Boolean))];
  }
}

/**
 * The boxes beside this one that are built as it is.
 * @param {View} box
 */
export function peersOf(box) {
  const parts = childViewsOf(box);
  /** @param {View} other */
  const isPeer = other => {
    if (other === box || other.textLength === 0 || other.tag !== box.tag || other.role !== box.role) return false;
    if (RECORD_KINDS.has(box.role)) return true;
    const others = childViewsOf(other);
    return (
      Math.abs(others.length - parts.length) <= 1 &&
      (others[0]?.tag === parts[0]?.tag || parts.length === 1) &&
      areAlike(box, other)
    );
  };
  return box.parent && (box.block || RECORD_KINDS.has(box.role)) ? childViewsOf(box.parent).filter(isPeer) : [];
}
