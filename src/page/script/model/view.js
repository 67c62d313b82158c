// A view is one drawn element with its drawn content. The snapshot, reads and text search all work on views.

/** @import { DrawnDocument } from './sink.js' */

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
 * @property {number} controlCount controls under it
 * @property {number} textLength roughly, of the text under it
 * @property {number} looseLength the part of that outside controls
 * @property {string|undefined} name cached by `nameOfView`
 * @property {boolean} namedByContent its name says all of its own text
 */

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
    name: undefined,
    namedByContent: false,
  };
}

/**
 * Takes a complete view out of the model, and out of its ancestors' counts.
 * @param {View} view
 */
export function removeView(view) {
  const { parent } = view;
  const index = parent ? parent.children.indexOf(view) : -1;
  if (!parent || index < 0) return;
  view.removed = true;
  parent.children.splice(index, 1, ...(view.block ? [' '] : []));
  let loose = view.control || view.tag === 'label' ? 0 : view.looseLength;
  for (let at = /** @type {View|null} */ (parent); at; at = at.parent) {
    at.textLength -= view.textLength;
    at.controlCount -= view.controlCount + (view.control ? 1 : 0);
    at.looseLength -= loose;
    if (at.control || at.tag === 'label') loose = 0;
  }
}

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
 * The drawn text, not yet tidied, with a line break around each block.
 * @param {View} view
 * @param {(view: View) => boolean} [leaveOut]
 * @returns {string}
 */
export function drawnText(view, leaveOut) {
  let text = '';
  for (const child of view.children) {
    if (typeof child === 'string') text += child;
    else if (leaveOut?.(child)) text += ' ';
    else if (child.tag === 'br') text += '\n';
    else if (child.block) text += `${text === '' || text.endsWith('\n') ? '' : '\n'}${drawnText(child, leaveOut)}\n`;
    else text += child.boxed ? ` ${drawnText(child, leaveOut)} ` : drawnText(child, leaveOut);
  }
  return text;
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
