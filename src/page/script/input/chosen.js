// Which options of a scripted list are chosen, where a click on one would undo that.

import { idOf } from '../boot/ids.js';
import { containsDeep, matchesCss, selectWithin, selfAndAncestors, textContentOf } from '../dom/tree.js';
import { matchOption } from '../model/options.js';
import { drawnStateOf } from '../model/styled.js';

/** The chips that show an input's choices lie in the box that is this many levels up, itself included. */
const LEVELS_TO_CHIPS = 3;

/** @type {(option: Element) => boolean} */
const isInMultipleList = option => option.closest('[aria-multiselectable=true]') !== null;

/**
 * Some popups give `aria-selected` to the option that the keys are on. A closed widget has to show what it holds, so a lone
 * "selected" option that it does not show is no more than that.
 * @param {Element} widget
 * @param {Element[]} options
 */
function selectedAmong(widget, options) {
  const selected = options.filter(option => isInMultipleList(option) && option.ariaSelected === 'true');
  if (selected.length !== 1 || matchesCss(widget, '[role=listbox]')) return selected;
  const label = textContentOf(selected[0]).trim();
  const around =
    [...selfAndAncestors(widget).take(widget instanceof HTMLInputElement ? LEVELS_TO_CHIPS : 1)].at(-1) ?? widget;
  const shown = `${around instanceof HTMLElement ? around.innerText : ''} ${widget instanceof HTMLInputElement ? widget.value : ''}`;
  const timesShown = shown.split(label).length - 1;
  return timesShown > (containsDeep(around, selected[0]) ? 1 : 0) ? selected : [];
}

/** @type {(option: Element) => boolean} */
export const isTicked = option =>
  option.ariaChecked === 'true' ||
  selectWithin(option, 'input[type=checkbox]:checked').length > 0 ||
  drawnStateOf(option) === 'checked';

/**
 * @param {Element} widget
 * @param {Element[]} options
 */
export const chosenAmong = (widget, options) => [...selectedAmong(widget, options), ...options.filter(isTicked)];

/**
 * The options that are chosen and should not be, or the other way round.
 * @param {Element} widget
 * @param {Element[]} options
 * @param {string[]} values
 * @param {string | null} [chosenBefore] The labels that a recorded run chose.
 * @returns {{id: number, needsControl: boolean}[]} With Control, a click toggles one option of any list that says it is multiple.
 */
export function straysAmong(widget, options, values, chosenBefore) {
  const wanted = values
    .map(value => matchOption(options, value, chosenBefore))
    .map(match => 'option' in match && match.option);
  const chosen = chosenAmong(widget, options);
  // A menu's ticks are settings of their own, and not one choice.
  const isTickList = options.some(isTicked) && !options.some(option => matchesCss(option, '[role^=menuitem]'));
  /** @type {(option: Element) => boolean} */
  const isStray = option => {
    if (!isTickList && !isInMultipleList(option)) return false;
    if (!wanted.includes(option)) return chosen.includes(option);
    return !chosen.includes(option) && (isTickList || option.ariaSelected === 'false');
  };
  return options.filter(isStray).map(option => ({ id: idOf(option), needsControl: isInMultipleList(option) }));
}
