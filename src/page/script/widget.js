// Scripted comboboxes and listboxes.
import { attribute, containsDeep, shadowRootOf } from './dom.js';
import { findBySelector } from './find.js';
import { boxOf, findPoint, selfAndAncestors } from './point.js';
import { roleOf } from './roles.js';

/** Narrower than this, a combobox's input is only the caret of the box drawn around it. */
const CARET_WIDTH_PX = 12;

/** @param {Element} element */
export function offersOptions(element) {
  const popup = attribute(element, 'aria-haspopup') ?? attribute(element, 'aria-autocomplete') ?? 'false';
  const inside = (shadowRootOf(element) ?? element).querySelector('[role=combobox],[role=listbox]');
  return /^(combobox|listbox)$/.test(roleOf(element)) || !/^(false|none)$/.test(popup) || inside !== null;
}

/**
 * What to click to open a widget.
 * @param {Element} widget
 */
export function openerOf(widget) {
  const found = findPoint(widget);
  const cover = 'cover' in found ? found.cover : null;
  const near = selfAndAncestors(widget).take(3);
  return near.find(at => boxOf(at).width >= CARET_WIDTH_PX && (!cover || containsDeep(at, cover))) ?? widget;
}

/**
 * The options that a combobox or listbox shows now. They often live elsewhere in the document.
 * @param {Element} widget
 */
export function shownOptions(widget) {
  const all = findBySelector('[role=option],[role=menuitem],[role=menuitemradio],[role=treeitem]');
  const listIds = `${attribute(widget, 'aria-controls') ?? ''} ${attribute(widget, 'aria-owns') ?? ''}`.split(' ');
  const root = /** @type {Document | ShadowRoot} */ (widget.getRootNode());
  const lists = [widget, ...listIds.flatMap(id => root.getElementById(id) ?? [])];
  const own = all.filter(option => lists.some(list => containsDeep(list, option)));
  const isOpen = attribute(widget, 'aria-expanded') !== 'false';
  return own.length || lists.length > 1 || !isOpen ? own : all.filter(option => attribute(option, 'role') === 'option');
}
