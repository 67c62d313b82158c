// A view is one drawn element with its drawn content. The model of a page is a tree of them.

import { attribute } from '../dom/tree.js';
import { CELL_ROLES } from './roles.js';

/** @import { DrawnDocument } from './sink.js' */
/** @import { Table } from './tables.js' */

/**
 * @typedef {object} View
 * @property {Element} el
 * @property {string} tag
 * @property {string} role '' for none
 * @property {View|null} parent
 * @property {(View|string)[]} children
 * @property {number} depth
 * @property {boolean} shown false when it is only here for shown descendants
 * @property {boolean} annotated it has attributes that can affect its role, name or state
 * @property {boolean} control
 * @property {boolean} disabled by `aria-disabled` on it or above it
 * @property {boolean} block it starts a line
 * @property {boolean} boxed it is set apart from the text beside it
 * @property {boolean} sideBySide its block children sit in a row
 * @property {boolean} multiline
 * @property {boolean} keepsLines line breaks in its text are drawn
 * @property {boolean} keepsSpaces so are runs of spaces
 * @property {boolean} scrolls
 * @property {boolean} pointer it has the pointer cursor
 * @property {boolean} structured it holds a table, frame, landmark, dialog or composite widget
 * @property {boolean} ariaHidden it is under `aria-hidden`
 * @property {''|'faint'|'away'|'inkless'|'masked'} unseen it is transparent, off the page or clipped, has letters of
 *   no size or colour, or is masked: by the colour behind it, a cover, or the edge of its box
 * @property {boolean} removed
 * @property {boolean} struck
 * @property {boolean} placed coordinates or a transform say where it is
 * @property {boolean} holdsPlaced
 * @property {boolean} arranges it is a flex or grid box
 * @property {number} order as in CSS
 * @property {string} cursor '' inside a link or button
 * @property {string} rows which of its rows are drawn; '' for all
 * @property {string} column the header above it, when only its place says which that is
 * @property {DrawnDocument|undefined} drawn an editor's text
 * @property {Note|undefined} note what it says without words of the page's own
 * @property {boolean} holdsNote it or something under it has one
 * @property {Table|undefined} table for a row
 * @property {number} level its depth in a tree, from 1; 0 outside one
 * @property {''|'expanded'|'collapsed'} openness of a tree's item that only shows it
 * @property {string|undefined} backdrop the colour behind its text, once that is known; '' if it is no one colour
 * @property {number} controlCount controls under it
 * @property {number} textLength roughly, of the text under it
 * @property {number} looseLength the part of that outside controls
 * @property {string|undefined} name cached by the `Namer`
 * @property {boolean} namedByContent its name says all of its own text
 */

/** @typedef {{kind: 'icon' | 'reading', text: string}} Note What an icon means, or how the words before it are read. */

/**
 * @param {Element} el
 * @param {string} tag
 * @param {View|null} parent
 * @returns {View}
 */
export function newView(el, tag, parent) {
  return {
    el,
    tag,
    role: '',
    parent,
    children: [],
    depth: parent ? parent.depth + 1 : 0,
    shown: true,
    annotated: false,
    control: false,
    disabled: parent !== null && parent.disabled,
    block: false,
    boxed: false,
    sideBySide: false,
    multiline: false,
    keepsLines: false,
    keepsSpaces: false,
    scrolls: false,
    pointer: false,
    structured: false,
    controlCount: 0,
    textLength: 0,
    looseLength: 0,
    ariaHidden: parent !== null && parent.ariaHidden,
    unseen: '',
    removed: false,
    struck: false,
    placed: false,
    holdsPlaced: false,
    arranges: false,
    order: 0,
    cursor: '',
    rows: '',
    column: '',
    drawn: undefined,
    note: undefined,
    holdsNote: false,
    table: undefined,
    level: 0,
    openness: '',
    backdrop: undefined,
    name: undefined,
    namedByContent: false,
  };
}

/**
 * Adds a complete view's counts to those of all that is around it.
 * @param {View} view
 * @param {1 | -1} sign
 */
export function addToCounts(view, sign) {
  let loose = view.control || view.tag === 'label' ? 0 : view.looseLength;
  for (let at = view.parent; at; at = at.parent) {
    at.textLength += sign * view.textLength;
    at.controlCount += sign * (view.controlCount + (view.control ? 1 : 0));
    at.looseLength += sign * loose;
    if (at.control || at.tag === 'label') loose = 0;
  }
}

/**
 * Takes a complete view out of the model.
 * @param {View} view
 */
export function removeView(view) {
  const { parent } = view;
  const index = parent ? parent.children.indexOf(view) : -1;
  if (!parent || index < 0) return;
  view.removed = true;
  parent.children.splice(index, 1, ...leftInPlaceOf(view));
  addToCounts(view, -1);
}

/**
 * A cell that goes leaves an empty one, so that the others keep their columns.
 * @param {View} view
 * @returns {(View|string)[]}
 */
export function leftInPlaceOf(view) {
  if (!isCell(view)) return view.block ? [' '] : [];
  return [Object.assign(newView(view.el, view.tag, view.parent), { role: view.role, block: true, boxed: true })];
}

/** @param {View} view */
export const isCell = view => view.tag === 'td' || view.tag === 'th' || CELL_ROLES.has(view.role);

/** @type {(view: View) => View[]} */
export const childViewsOf = view => view.children.filter(child => typeof child !== 'string');

/** @type {(outer: View, inner: View) => boolean} */
export const holdsView = (outer, inner) => closestView(inner, at => at === outer) !== null;

/** @param {View} view */
export function isInModel(view) {
  return closestView(view, at => at.removed) === null;
}

/**
 * Whether the view goes on lines of its own, rather than beside its neighbours.
 * @param {View} view
 */
export function startsLine(view) {
  return view.block && (view.multiline || !view.parent?.sideBySide);
}

/**
 * Visits a view and all under it in reading order.
 * @param {View} view
 * @param {(view: View) => void} visit
 */
export function eachView(view, visit) {
  visit(view);
  for (const child of view.children) if (typeof child !== 'string') eachView(child, visit);
}

/**
 * @param {View} view
 * @param {(view: View) => boolean} test
 * @returns {View|null} the view or its nearest ancestor that passes
 */
export function closestView(view, test) {
  let at = /** @type {View|null} */ (view);
  while (at && !test(at)) at = at.parent;
  return at;
}

/**
 * @param {View} holder
 * @param {(view: View) => boolean} test
 * @param {View[]} found
 * @returns {View[]} the outermost views under it that pass
 */
export function outermost(holder, test, found = []) {
  for (const child of holder.children) {
    if (typeof child === 'string') continue;
    if (test(child)) found.push(child);
    else outermost(child, test, found);
  }
  return found;
}
/**
 * @param {View} view
 * @returns {View[]} its children that say or do something
 */
export function partsOf(view) {
  return /** @type {View[]} */ (
    view.children.filter(
      child => typeof child !== 'string' && (child.textLength > 0 || child.control || child.controlCount > 0),
    )
  );
}

/** @type {(view: View, name: string) => number} an ARIA attribute's; NaN when it has none */
export const statedNumber = (view, name) => (view.annotated ? parseInt(attribute(view.el, name) ?? '', 10) : NaN);
