// The record, section or dialog that a text of the page picks. That text is its *anchor*.

import { rectOf } from '../dom/geometry.js';
import { wordSet } from '../dom/strings.js';
import { RECORD_KINDS, areAlike, areLevel, kindClassesOf, siblingsOf } from './records.js';
import { runOf, sectionAround } from './sections.js';
import { childViewsOf } from './view.js';

/** @import { View } from './view.js' */

/**
 * @typedef {object} Unit
 * @property {View} root For a run of siblings, a view that stands in for their parent and holds only them.
 * @property {View} start the view that it is known by
 * @property {string} kind its role, or `card`, `line` or `section`
 * @property {View[]} peers the others of its kind beside it
 */

const SECTION_ROLES = wordSet(
  'alertdialog complementary dialog form grid group menu navigation radiogroup region search table tablist tabpanel',
);
const SECTION_TAGS = wordSet('details fieldset figure section');

/**
 * The unit that a view is, or else that it is part of among its siblings.
 * @param {View[]} path from that view down to the anchor
 * @param {(view: View) => boolean} holdsTarget
 * @returns {Unit|undefined}
 */
export function unitAt(path, holdsTarget) {
  const [view] = path;
  const kind =
    RECORD_KINDS.has(view.role) || SECTION_ROLES.has(view.role)
      ? view.role
      : SECTION_TAGS.has(view.tag)
        ? 'section'
        : '';
  if (kind) {
    const peers =
      kind === 'row' ? [] : siblingsOf(view).filter(other => other.tag === view.tag && other.role === view.role);
    const isCell = kind === 'listitem' && isOnlyAnchor(path) && peers.length > 0 && areLevel(view, peers[0]);
    if (!isCell) return { root: view, start: view, kind, peers };
  }
  const section = sectionAround(view);
  if (section?.start === view && !holdsTarget(view)) return section;
  return cardAt(path, holdsTarget) ?? lineAround(view) ?? section;
}

/** @param {View[]} path */
function isOnlyAnchor(path) {
  const [view, anchor] = [path[0], path[path.length - 1]];
  return view.textLength <= anchor.textLength && view.controlCount <= path.slice(1).filter(at => at.control).length;
}

/**
 * Whether `other` says something in the place where the first of `path` has the anchor.
 * @param {View} other
 * @param {View[]} path
 * @returns {boolean}
 */
function hasCounterpart(other, path) {
  const [view, ...deeper] = path;
  if (other.tag !== view.tag) return false;
  if (deeper.length > 0) return childViewsOf(other).some(child => hasCounterpart(child, deeper));
  return view.control || view.textLength === 0 || view.looseLength === 0 || other.looseLength > 0;
}

/**
 * A box is a card when those beside it are built as it is, and say their own thing where it has the anchor.
 * @param {View[]} path
 * @param {(view: View) => boolean} holdsTarget
 * @returns {Unit|undefined}
 */
function cardAt(path, holdsTarget) {
  const [view] = path;
  const isBare = isOnlyAnchor(path);
  if (!view.parent || /^(cell|gridcell|rowheader|columnheader|heading)$/.test(view.role) || (isBare && !view.boxed))
    return undefined;
  const alike = siblingsOf(view).filter(other => areAlike(view, other));
  const peers = alike.filter(other => hasCounterpart(other, path));
  if (peers.length === 0) return undefined;
  // The cells of one row are alike too, but each is built for its own column.
  if (
    areLevel(view, peers[0]) &&
    (isBare || peers.length < alike.length || (!view.multiline && view.controlCount === 0))
  )
    return undefined;
  const card = { root: view, start: view, kind: 'card', peers };
  if (!isBare) return card;
  const holders = peers.filter(holdsTarget).length;
  if (kindClassesOf(view).length > 0) return holders > 0 || peers.length > 1 ? card : undefined;
  const { parent } = view;
  const isLineOfCard = holders === 1 && siblingsOf(parent).some(other => areAlike(parent, other) && holdsTarget(other));
  return holders > 0 && !isLineOfCard ? card : undefined;
}

/**
 * The rows of a CSS grid need have no element of their own.
 * @param {View} view
 * @returns {Unit|undefined}
 */
function lineAround(view) {
  const { parent } = view;
  if (!parent?.arranges || parent.sideBySide || view.multiline) return undefined;
  const cells = childViewsOf(parent);
  const line = cells.filter(cell => areLevel(cell, view));
  const { left } = rectOf(view.el);
  const isInColumn = (/** @type {View} */ cell) =>
    !line.includes(cell) && cell.tag === view.tag && Math.abs(rectOf(cell.el).left - left) < 1;
  if (line.length < 2 || !cells.some(isInColumn)) return undefined;
  const peers = cells.filter(
    cell => !line.includes(cell) && Math.abs(rectOf(cell.el).left - rectOf(line[0].el).left) >= 1,
  );
  return { root: runOf(parent, line), start: line[0], kind: 'line', peers };
}
