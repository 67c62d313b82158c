// The states that follow a control's name in the snapshot.

import { isPassword } from '../boot/passwords.js';
import { cut, keepLayout, normalize, quoted } from '../dom/strings.js';
import { attribute, matchesCss, selectWithin } from '../dom/tree.js';
import { apparentStateOf } from './apparent.js';
import { hasDragCursor } from './clickable.js';
import { buttonCaption, holdsValue } from './names.js';
import { CHECKABLE_ROLES } from './roles.js';
import { checkedOf, fieldValue, isRequired, optionText, placeholderOf } from './states.js';
import { drawnText } from './view.js';

/** @import { View } from './view.js' */

export const MAX_INLINE_VALUE_CHARS = 500;
const MAX_OPTIONS_CHARS = 600;

/**
 * What a field holds, tidied; '' for a password.
 * @param {View} view
 */
export function displayedValue(view) {
  const { el, tag, role } = view;
  if (isPassword(el)) return '';
  if (view.drawn) return keepLayout(view.drawn.text);
  if (tag === 'input' || tag === 'textarea' || tag === 'select' || role === 'textbox' || role === 'searchbox') {
    return keepLayout(fieldValue(el));
  }
  const stated = attribute(el, 'aria-valuetext') ?? attribute(el, 'aria-valuenow');
  if (stated !== null || role === 'slider') return normalize(stated ?? '');
  if (role !== 'listbox') return normalize(drawnText(view, inner => inner.control));
  return '';
}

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
  return clue ? ` hint=${quoted(cut(normalize(clue), 40))}` : '';
}

/**
 * @param {View} view
 * @param {string} name
 * @returns {string} each state with a space before it
 */
export function statesOf(view, name) {
  const { el, tag } = view;
  let states = '';
  if (tag !== 'a' || view.annotated) {
    if (holdsValue(view)) states += valueStates(view, name);
    else if (el instanceof HTMLInputElement) states += inputButtonStates(el, name);
    if (view.annotated || CHECKABLE_ROLES.has(view.role)) {
      const checked = checkedOf(el);
      if (checked) states += checked === true ? ' checked' : ' checked=mixed';
    }
    if (view.annotated) states += ariaStates(el);
    if (tag === 'summary' && attribute(el, 'aria-expanded') === null) {
      states += matchesCss(el, '[open] > *') ? ' expanded' : ' collapsed';
    }
    if (tag !== 'button') states += constraintStates(view);
  }
  const apparent = holdsValue(view) || CHECKABLE_ROLES.has(view.role) ? '' : apparentStateOf(view);
  if (apparent && apparent !== 'disabled') states += ` ${apparent}`;
  if (view.role === 'grip' && view.cursor.endsWith('-resize'))
    states += ` resize=${view.cursor.replace('-resize', '')}`;
  else if (view.role !== 'grip' && !states.includes(' draggable') && hasDragCursor(view)) states += ' draggable';
  if (view.disabled || apparent === 'disabled' || (tag !== 'a' && matchesCss(el, ':disabled'))) states += ' disabled';
  return states + placeStates(view) + (view.unseen ? ' unseen' : '');
}

/**
 * The states that controls share with containers.
 * @param {View} view
 */
export function placeStates(view) {
  const { rows, column } = view;
  return `${rows && ` rows=${rows}`}${column && ` column=${quoted(column)}`}${isBusyView(view) ? ' busy' : ''}`;
}

/** @param {View} view */
export function isBusyView({ el, annotated, shown }) {
  return annotated && shown && attribute(el, 'aria-busy') === 'true';
}

/**
 * Whether Enter breaks the line in it.
 * @param {View} view
 */
function isMultiline({ el, tag, role, block }) {
  if (tag === 'textarea') return role === 'textbox';
  if (tag === 'input' || role !== 'textbox') return false;
  const stated = attribute(el, 'aria-multiline');
  return stated === null ? block && el instanceof HTMLElement && el.isContentEditable : stated === 'true';
}

/**
 * A suggestion's value is what has to be typed, and its label is what tells it from the others.
 * @param {HTMLOptionElement} option
 */
function suggestionText(option) {
  const [value, label] = [normalize(option.value), optionText(option)];
  return label && label !== value ? `${value} (${label})` : value;
}

/**
 * @param {View} view
 * @param {string} name
 */
function valueStates(view, name) {
  const { el } = view;
  if (isPassword(el)) return fieldValue(el) ? ' value=hidden' : ' type=password';
  const value = displayedValue(view);
  let states = value ? ` value=${quoted(value.length > MAX_INLINE_VALUE_CHARS ? cut(value, 60) : value)}` : '';
  if (el instanceof HTMLSelectElement)
    return `${states} options=${optionsOf(el, optionText)}${el.multiple ? ' multiple' : ''}`;
  if (el instanceof HTMLInputElement && el.list?.options.length)
    states += ` options=${optionsOf(el.list, suggestionText)}`;
  if (isMultiline(view)) states += ' multiline';
  if (view.drawn?.painted) states += ' painted';
  if (el instanceof HTMLInputElement && /^(date|time|month|week|color)/.test(el.type)) states += ` type=${el.type}`;
  if (view.role === 'slider') {
    for (const bound of ['min', 'max']) {
      const limit = parseFloat(attribute(el, bound) ?? attribute(el, `aria-value${bound}`) ?? '');
      if (Number.isFinite(limit)) states += ` ${bound}=${limit}`;
    }
  }
  const placeholder = value ? '' : placeholderOf(el);
  return placeholder && placeholder !== name ? `${states} placeholder=${quoted(cut(placeholder, 200))}` : states;
}

/**
 * @param {HTMLSelectElement|HTMLDataListElement} list
 * @param {(option: HTMLOptionElement) => string} textOfOption
 */
function optionsOf({ options }, textOfOption) {
  const labels = [];
  let index = 0;
  for (let chars = 0; index < options.length && chars < MAX_OPTIONS_CHARS; index++) {
    if (options[index].hidden) continue;
    const label = cut(textOfOption(options[index]), 120).replaceAll('|', '\\|');
    labels.push(label);
    chars += label.length + 1;
  }
  if (index < options.length) labels.push(`… ${options.length - index} more`);
  return quoted(labels.join('|'));
}

/**
 * @param {HTMLInputElement} input
 * @param {string} name
 */
function inputButtonStates(input, name) {
  if (input.type === 'file') {
    const files = cut(normalize(fieldValue(input)), MAX_INLINE_VALUE_CHARS);
    return `${files && ` value=${quoted(files)}`} type=file${input.multiple ? ' multiple' : ''}`;
  }
  const caption = input.type === 'image' ? '' : buttonCaption(input);
  return name.includes(caption) ? '' : ` text=${quoted(cut(caption, 200))}`;
}

/** @param {Element} el */
function ariaStates(el) {
  let states = '';
  if (attribute(el, 'aria-selected') === 'true') states += ' selected';
  const expanded = attribute(el, 'aria-expanded');
  if (expanded === 'true' || expanded === 'false') states += expanded === 'true' ? ' expanded' : ' collapsed';
  const pressed = attribute(el, 'aria-pressed');
  if (pressed === 'true' || pressed === 'mixed') states += pressed === 'true' ? ' pressed' : ' pressed=mixed';
  if ((attribute(el, 'aria-current') || 'false') !== 'false') states += ' current';
  const sort = attribute(el, 'aria-sort');
  if (sort === 'ascending' || sort === 'descending') states += ` sort=${sort}`;
  return attribute(el, 'draggable') === 'true' ? `${states} draggable` : states;
}

/** @param {View} view */
function constraintStates({ el, annotated, tag }) {
  const isNative = tag === 'input' || tag === 'textarea' || tag === 'select';
  if (!annotated && !isNative) return '';
  let states = isRequired(el) ? ' required' : '';
  if ((attribute(el, 'aria-invalid') || 'false') !== 'false' || (isNative && isInvalid(el))) states += ' invalid';
  const readonly = (isNative && attribute(el, 'readonly') !== null) || attribute(el, 'aria-readonly') === 'true';
  return readonly ? `${states} readonly` : states;
}

/**
 * An untouched empty field is not wrong yet.
 * @param {Element} el
 */
function isInvalid(el) {
  const { validity } = /** @type {HTMLInputElement} */ (el);
  return matchesCss(el, ':invalid') && (!validity.valueMissing || matchesCss(el, ':user-invalid'));
}
