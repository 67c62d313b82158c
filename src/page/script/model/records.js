// A *record* is one thing among others like it: a table's row, a list's item, or a card. Markup may say that a box is
// one, or only the boxes beside it, which are built as it is. `within`, exact targets and recorded steps all ask here.

import { rectOf } from '../dom/geometry.js';
import { normalize, wordSet } from '../dom/strings.js';
import { attribute } from '../dom/tree.js';
import { holdsValue } from './fields.js';
import { headsIn } from './sections.js';
import { displayedValue, drawnText } from './text.js';
import { childViewsOf } from './view.js';
import { withoutLabelEnd } from './wording.js';

/** @import { Namer } from './names.js' */
/** @import { View } from './view.js' */

export const RECORD_KINDS = wordSet('article card line listitem option row treeitem');
/** A box that holds more is a part of the page, and not one thing on it. */
export const MAX_RECORD_CHARS = 3000;
const MAX_RECORD_CONTROLS = 300;
const MAX_LONE_CARD_CHARS = 300;
/** So many boxes on each side are enough to tell whether a box has peers. */
export const NEAR_SIBLINGS = 30;
/** A longer text counts by its start. */
const MAX_PIECE_CHARS = 80;
const COMMAND_ROLES = /^(button|checkbox|radio|switch|menuitem|tab)$/;

/** @type {WeakMap<View, {views: View[], places: Map<View, number>}>} */
const families = new WeakMap();

/**
 * A view's child views, and where each is among them. Kept, so that a pass over a list's records stays linear.
 * @param {View} parent
 */
export function familyOf(parent) {
  let family = families.get(parent);
  if (!family) {
    const views = childViewsOf(parent);
    families.set(parent, (family = { views, places: new Map(views.map((view, place) => [view, place])) }));
  }
  return family;
}

/**
 * The boxes beside a view that say something.
 * @param {View} view
 * @param {number} reach how many to look at on each side
 */
export function siblingsOf(view, reach = Infinity) {
  if (!view.parent) return [];
  const { views, places } = familyOf(view.parent);
  const place = places.get(view) ?? 0;
  return views
    .slice(Math.max(0, place - reach), place + reach + 1)
    .filter(other => other !== view && other.textLength > 0);
}

/** @type {(view: View) => string[]} */
export const kindClassesOf = view =>
  (attribute(view.el, 'class') ?? '').split(/\s+/).filter(name => name !== '' && !/^(odd|even)$/.test(name));

/** @type {(a: View, b: View) => boolean} */
export function areLevel(a, b) {
  const [first, second] = [rectOf(a.el), rectOf(b.el)];
  return (
    Math.min(first.bottom, second.bottom) - Math.max(first.top, second.top) > Math.min(first.height, second.height) / 2
  );
}

/** @type {(a: View, b: View) => boolean} */
export function areAlike(a, b) {
  if (a.tag !== b.tag || a.role !== b.role) return false;
  const [own, others] = [kindClassesOf(a), kindClassesOf(b)];
  if (own.length > 0 && others.length > 0) return own.some(name => others.includes(name));
  // One of them may have a class for its state.
  return (
    own.length === others.length || (childViewsOf(a).length > 1 && childViewsOf(a)[0].tag === childViewsOf(b)[0]?.tag)
  );
}

/** @type {(view: View) => boolean} */
export const hasLikeSibling = view => siblingsOf(view, NEAR_SIBLINGS).some(other => areAlike(view, other));

/**
 * @param {View} box
 * @param {View} other
 */
function isPeer(box, other) {
  if (other.tag !== box.tag || other.role !== box.role) return false;
  if (RECORD_KINDS.has(box.role)) return true;
  const [parts, others] = [familyOf(box).views, familyOf(other).views];
  const isBuiltAlike =
    Math.abs(others.length - parts.length) <= 1 && (others[0]?.tag === parts[0]?.tag || parts.length === 1);
  return box.block && isBuiltAlike && areAlike(box, other);
}

/**
 * The records beside this one: the boxes that are built as it is.
 * @param {View} box
 */
export const peersOf = box => siblingsOf(box).filter(other => isPeer(box, other));

/**
 * The texts that a record would have if it were only numbered by its place. A header may or may not be counted.
 * @param {View} box
 */
export function placeNumbersOf(box) {
  const placeOf = (/** @type {View} */ view) => (view.parent && familyOf(view.parent).places.get(view)) ?? 0;
  const index = peersOf(box).filter(peer => placeOf(peer) < placeOf(box)).length;
  return [index, index + 1].flatMap(place => [`${place}`, `${place}.`, `${place})`]);
}

/** @param {View} box */
export const hasPeers = box => siblingsOf(box, NEAR_SIBLINGS).some(other => isPeer(box, other));

/** @param {View} box */
export const isRecordSized = box => box.textLength <= MAX_RECORD_CHARS && box.controlCount <= MAX_RECORD_CONTROLS;

/**
 * The boxes around a view that could be one thing, the nearest first.
 * @param {View} view
 */
export function* smallBoxesAround(view) {
  for (let at = view.parent; at?.parent && isRecordSized(at); at = at.parent) yield at;
}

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
export function separateTexts(view, target) {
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
export const fieldsIn = view =>
  childViewsOf(view).reduce((count, child) => count + (holdsValue(child) ? 1 : fieldsIn(child)), 0);

/**
 * The texts of a box that tell a target in it from its twins.
 * @param {View} box
 * @param {View} target
 * @param {Namer} namer
 */
export function piecesOf(box, target, namer) {
  // A field's own label says nothing more about it.
  const label =
    holdsValue(target) || COMMAND_ROLES.test(target.role) ? withoutLabelEnd(asPiece(namer.shownName(target))) : '';
  const texts = separateTexts(box, target).filter(text => withoutLabelEnd(text) !== label);
  return texts.length > 0 || !RECORD_KINDS.has(box.role) ? texts : heldIn(box, target, namer);
}

/** @type {WeakMap<View, {box: View, pieces: string[]} | undefined>} */
const recordsByTarget = new WeakMap();

/**
 * The nearest record that says something. A replay must find the same one, even if the target has no twin.
 * @param {View} target
 * @param {Namer} namer
 */
export function recordAround(target, namer) {
  if (!recordsByTarget.has(target)) recordsByTarget.set(target, findRecord(target, namer));
  return recordsByTarget.get(target);
}

/**
 * @param {View} target
 * @param {Namer} namer
 */
function findRecord(target, namer) {
  /** An item that holds only the target is a menu's, unless a row is around it. */
  let isInMenu = RECORD_KINDS.has(target.role);
  for (const box of smallBoxesAround(target)) {
    const isMarked = RECORD_KINDS.has(box.role);
    if (!isMarked && (isInMenu || !isBuiltAsRecord(box, target))) continue;
    if (isInMenu && box.role === 'listitem' && box.controlCount > 1 && box.looseLength === 0) continue;
    const pieces = piecesOf(box, target, namer);
    if (pieces.length > 0) return { box, pieces };
    isInMenu ||= isMarked;
  }
  return undefined;
}

/**
 * @param {View} box
 * @param {View} target
 */
function isBuiltAsRecord(box, target) {
  const parts = familyOf(box).views;
  if (box.looseLength === 0 && !parts.some(child => child.role === 'link' && child !== target)) return false;
  // The only row or card of a list has none beside it to go by.
  const [first] = parts;
  const isCard = () =>
    box.textLength <= MAX_LONE_CARD_CHARS &&
    first !== undefined &&
    (first.role === 'link' || headsIn(first).length === 1) &&
    fieldsIn(box) < 2;
  return (box.block && target.control && box.looseLength > 0 && (!box.multiline || isCard())) || hasPeers(box);
}
