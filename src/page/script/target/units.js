// The rows, cards, sections and dialogs of a page, whether its markup says so or only its build.

import { rectOf } from '../dom/geometry.js';
import { wordSet } from '../dom/strings.js';
import { attribute } from '../dom/tree.js';
import { outermost } from '../model/grids.js';
import { headingMark } from '../render/structure.js';

/** @import { View } from '../model/view.js' */

/**
 * @typedef {object} Unit
 * @property {View} root For a run of siblings, a view that stands in for their parent and holds only them.
 * @property {View} start the view that it is known by
 * @property {string} kind its role, or `card`, `line` or `section`
 * @property {View[]} peers the others of its kind beside it
 */

export const RECORD_KINDS = wordSet('article card line listitem option row treeitem');
const SECTION_ROLES = wordSet(
  'alertdialog complementary dialog form grid group menu navigation radiogroup region search table tablist tabpanel',
);
const SECTION_TAGS = wordSet('details fieldset figure section');
/** A term of a description list heads what follows it, below any heading. */
const TERM_LEVEL = 7;

/** @type {(view: View) => View[]} */
export const childViewsOf = view => view.children.filter(child => typeof child !== 'string');

/** @type {(view: View) => View[]} */
const siblingsOf = view =>
  view.parent ? childViewsOf(view.parent).filter(other => other !== view && other.textLength > 0) : [];

/** @type {(view: View) => string[]} */
const kindClassesOf = view =>
  (attribute(view.el, 'class') ?? '').split(/\s+/).filter(name => name !== '' && !/^(odd|even)$/.test(name));

/** @type {(a: View, b: View) => boolean} */
function areLevel(a, b) {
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
export const hasLikeSibling = view => siblingsOf(view).some(other => areAlike(view, other));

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
 * @param {View} parent
 * @param {(View|string)[]} children
 * @returns {View}
 */
const runOf = (parent, children) => ({ ...parent, role: '', control: false, annotated: false, children });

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

/** @type {(view: View) => boolean} */
const isHead = view => view.role === 'heading' || view.tag === 'dt';

/** @type {(view: View) => View[]} */
export const headsIn = view => (isHead(view) ? [view] : outermost(view, isHead));

/** @type {(view: View) => number} */
const headLevelOf = view =>
  Math.min(...headsIn(view).map(head => (head.tag === 'dt' ? TERM_LEVEL : headingMark(head).length - 1)));

/**
 * From a heading to the next that is no lower, where nothing else parts them.
 * @param {View} view
 * @returns {Unit|undefined}
 */
function sectionAround(view) {
  const { parent } = view;
  if (!parent) return undefined;
  const parts = childViewsOf(parent);
  const isOnlyHead = (/** @type {View} */ part) =>
    headsIn(part).length === 1 && part.looseLength <= headsIn(part)[0].looseLength;
  const start = headsIn(view).length > 0 ? view : parts.slice(0, parts.indexOf(view)).findLast(isOnlyHead);
  if (!start) return undefined;
  const level = headLevelOf(start);
  const rivals = new Set(parts.filter(part => part !== start && headLevelOf(part) <= level));
  if (rivals.size === 0) return undefined;
  if (!isOnlyHead(start)) return { root: view, start, kind: 'section', peers: [...rivals] };
  const following = parent.children.slice(parent.children.indexOf(start));
  const end = following.findIndex(child => typeof child !== 'string' && rivals.has(child));
  const run = new Set(end < 0 ? following : following.slice(0, end));
  // Two headings with nothing between them are one title.
  if (!run.has(view) || (start.controlCount === 0 && [...run].every(child => child === start || child === ' ')))
    return undefined;
  return {
    root: runOf(parent, end < 0 ? following : following.slice(0, end)),
    start,
    kind: 'section',
    peers: parts.filter(part => !run.has(part)),
  };
}
