// Scripted comboboxes and listboxes.

import { idOf } from '../boot/ids.js';
import { elementAt, extentOf, rectOf } from '../dom/geometry.js';
import { normalize } from '../dom/strings.js';
import {
  activeElement,
  attribute,
  containsDeep,
  matchesCss,
  selectWithin,
  selfAndAncestors,
  textContentOf,
  treeOf,
} from '../dom/tree.js';
import { mayBeDropDown } from '../model/drop-downs.js';
import { takesText } from '../model/fields.js';
import { labelOfOption, matchOption } from '../model/options.js';
import { findPoint } from '../model/reach.js';
import { roleOf } from '../model/roles.js';
import { isDisabled } from '../model/states.js';
import { findBySelector } from '../model/visibility.js';
import { asTyped } from '../model/wording.js';
import { noteOffered } from './choice.js';
import { chosenAmong, straysAmong } from './chosen.js';
import { rowsBeside } from './popup.js';
import { movePane, paneAround } from './scroll.js';

/** @import { Suggestions } from '../calls.js' */
/** @import { Refusal } from '../model/options.js' */

/** Narrower than this, a combobox's input is only the caret of the box drawn around it. */
const CARET_WIDTH_PX = 12;
const LISTS = '[role=listbox],[role=menu]';

/**
 * Older comboboxes put the role and its states on a box around the input.
 * @param {Element} element
 */
const comboboxAround = element =>
  (element instanceof HTMLInputElement && element.closest('[role=combobox]')) || element;

/** @param {Element} element */
export function offersOptions(element) {
  if (comboboxAround(element) !== element) return true;
  const popup = attribute(element, 'aria-haspopup') ?? attribute(element, 'aria-autocomplete') ?? 'false';
  const inside = selectWithin(element, '[role=combobox],[role=listbox]');
  return /^(combobox|listbox)$/.test(roleOf(element)) || !/^(false|none)$/.test(popup) || inside.length > 0;
}

/** @type {(element: Element) => boolean} Whether it may be a select that says nothing of that. */
export const mayHideOptions = element => takesText(element) || mayBeDropDown(element);

/**
 * What to click to open a widget.
 * @param {Element} widget
 */
export function openerOf(widget) {
  const found = findPoint(widget);
  const cover = 'cover' in found ? found.cover : null;
  const near = selfAndAncestors(widget).take(3);
  return near.find(at => rectOf(at).width >= CARET_WIDTH_PX && (!cover || containsDeep(at, cover))) ?? widget;
}

/**
 * The widget, and the lists that it names as its own.
 * @param {Element} field
 */
function ownListsOf(field) {
  const widget = comboboxAround(field);
  const listIds = [widget, field].flatMap(at =>
    `${attribute(at, 'aria-controls') ?? ''} ${attribute(at, 'aria-owns') ?? ''}`.split(' '),
  );
  return [widget, ...listIds.flatMap(id => treeOf(widget).getElementById(id) ?? [])];
}

/**
 * The items of a list that gives them no role, such as links.
 * @param {Element[]} lists
 */
function plainItemsIn([widget, ...named]) {
  const lists = [...named, ...selectWithin(widget, LISTS), ...(matchesCss(widget, LISTS) ? [widget] : [])];
  for (const items of ['a[href],[data-value]', 'li,label,button']) {
    const found = findBySelector(items).filter(
      item => textContentOf(item).trim() !== '' && lists.some(list => list !== item && containsDeep(list, item)),
    );
    if (found.length > 0)
      return found.filter(item => !found.some(outer => outer !== item && containsDeep(outer, item)));
  }
  return [];
}

/**
 * The options that a combobox or listbox shows now. They often live elsewhere in the document.
 * @param {Element} field
 */
export function shownOptions(field) {
  const marked = markedOptions(field);
  return marked.length > 0 ? marked : rowsBeside(field);
}

/** @param {Element} field */
function markedOptions(field) {
  const lists = ownListsOf(field);
  const [widget] = lists;
  const all = findBySelector(
    '[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]',
  );
  const marked = all.filter(option => lists.some(list => containsDeep(list, option)));
  const own = marked.length > 0 ? marked : plainItemsIn(lists);
  const expanded = attribute(widget, 'aria-expanded');
  if (own.length || lists.length > 1 || expanded === 'false') return own;
  // Nothing says which list is the widget's, and the page may show others.
  const options = all.filter(option => attribute(option, 'role') === 'option');
  const isPopup = (/** @type {Element} */ at) =>
    at === widget.nextElementSibling ||
    (/fixed|absolute/.test(getComputedStyle(at).position) && !containsDeep(at, widget));
  const poppedUp = options.filter(option => selfAndAncestors(option).drop(1).some(isPopup));
  return poppedUp.length || expanded !== 'true' ? poppedUp : options;
}

/**
 * Pages through a list that draws only the options that it is scrolled to.
 * @param {Element} widget
 * @param {() => boolean} isFound
 * @param {number} limitMs
 */
async function scanList(widget, isFound, limitMs) {
  const deadline = performance.now() + limitMs;
  const options = shownOptions(widget);
  const pane = options.length > 0 && paneAround(options[0], { x: 0, y: 1 });
  if (!pane || pane === document.scrollingElement) return;
  const drawn = rectOf(options[options.length - 1]).bottom - rectOf(options[0]).top;
  if (drawn > extentOf(pane, 'scrollHeight') * 0.8) return;
  const y = Math.max(extentOf(pane, 'clientHeight'), drawn / 2) * 0.9;
  await movePane(pane, { x: 0, y: -extentOf(pane, 'scrollTop') });
  for (let moved = true; moved && !isFound() && performance.now() < deadline;)
    moved = await movePane(pane, { x: 0, y });
}

/**
 * @param {Element} widget
 * @param {{value: string, chosenBefore?: string | null, scanMs: number}} request
 * @returns {Promise<{state: 'found', id: number, keep: boolean, label: string} | Refusal>}
 */
export async function findOption(widget, { value, chosenBefore, scanMs }) {
  const look = () => matchOption(shownOptions(widget), value, chosenBefore);
  if (scanMs > 0 && !('option' in look())) await scanList(widget, () => 'option' in look(), scanMs);
  const match = look();
  noteOffered(shownOptions(widget), 'option' in match ? match.option : undefined);
  if (!('option' in match)) return match;
  return {
    state: 'found',
    id: idOf(match.option),
    label: labelOfOption(match.option),
    keep: chosenAmong(widget, shownOptions(widget)).includes(match.option),
  };
}

/**
 * @param {Element} widget
 * @param {{values: string[], chosenBefore?: string | null}} request
 */
export const strayOptions = (widget, { values, chosenBefore }) =>
  straysAmong(widget, shownOptions(widget), values, chosenBefore);

/**
 * The options that typing has brought up.
 * @param {Element} field
 * @param {{text: string}} request
 * @returns {Suggestions}
 */
export function suggestionsOf(field, { text }) {
  const options = shownOptions(field);
  const same = options.filter(
    option => asTyped(labelOfOption(option)) === asTyped(normalize(text)) && !isDisabled(option),
  );
  return { count: options.length, same: same.length === 1 ? idOf(same[0]) : null };
}

/**
 * The search box that a widget focuses in the list that it opens.
 * @param {Element} widget
 */
export function searchBoxOf(widget) {
  const focus = activeElement();
  const isOwn = focus && takesText(focus) && ownListsOf(widget).some(list => containsDeep(list, focus));
  return isOwn && attribute(focus, 'readonly') === null ? idOf(focus) : undefined;
}

/**
 * Whether a widget's popup is drawn. Its `aria-expanded` is often wrong.
 * @param {Element} widget
 * @returns {'closed' | 'over' | 'apart'}
 */
export function popupOf(widget) {
  const options = matchesCss(widget, '[role=listbox]') ? [] : shownOptions(widget);
  if (options.length === 0) return 'closed';
  const found = findPoint(widget);
  const pressed = 'point' in found ? elementAt(found.point) : null;
  return pressed && options.some(option => containsDeep(option, pressed)) ? 'over' : 'apart';
}
