// What there is to say of a control beside its name.

import { isPassword } from '../boot/passwords.js';
import { cut, normalize } from '../dom/strings.js';
import { attribute, matchesCss } from '../dom/tree.js';
import { apparentStateOf } from './apparent.js';
import { hasDragCursor } from './clickable.js';
import { holdsValue } from './fields.js';
import { buttonCaption, isCard } from './names.js';
import { CHECKABLE_ROLES } from './roles.js';
import { checkedOf, fieldValue, isRequired, optionGroupOf, optionText, placeholderOf } from './states.js';
import { displayedValue, plainText } from './text.js';
import { childViewsOf, statedNumber } from './view.js';

/** @import { Note, View } from './view.js' */

/**
 * A flag, unless it has a `value`, which is a word or a number of ours, or a `text`, which is the page's.
 * @typedef {{key: string, value?: string | number, text?: string}} State
 */

export const MAX_INLINE_VALUE_CHARS = 500;
const MAX_OPTIONS_CHARS = 600;

/**
 * @param {View} view
 * @param {string} name
 * @returns {State[]}
 */
export function statesOf(view, name) {
  const { el, tag } = view;
  /** @type {State[]} */
  const states = [];
  if (tag !== 'a' || view.annotated) {
    if (holdsValue(view)) states.push(...valueStates(view, name));
    else if (el instanceof HTMLInputElement) states.push(...inputButtonStates(el, name));
    const checked = (view.annotated || CHECKABLE_ROLES.has(view.role)) && checkedOf(el);
    if (checked) states.push({ key: 'checked', value: checked === true ? undefined : checked });
    if (view.annotated) states.push(...ariaStates(el));
    const openness = tag === 'summary' ? (isClosedSummary(view) ? 'collapsed' : 'expanded') : view.openness;
    if (openness && attribute(el, 'aria-expanded') === null) states.push({ key: openness });
    if (tag !== 'button') states.push(...constraintStates(view));
  }
  if (view.level > 1) states.push({ key: 'level', value: view.level });
  if (view.holdsNote && !isCard(view))
    states.push(
      ...notesIn(view)
        .filter(note => !name.includes(note.text))
        .map(({ kind, text }) => ({ key: kind, text })),
    );
  const apparent = holdsValue(view) || CHECKABLE_ROLES.has(view.role) ? '' : apparentStateOf(view);
  if (apparent && apparent !== 'disabled') states.push({ key: apparent });
  if (view.role === 'grip') {
    if (view.cursor.endsWith('-resize')) states.push({ key: 'resize', value: view.cursor.replace('-resize', '') });
  } else if (hasDragCursor(view) && !states.some(({ key }) => key === 'draggable')) {
    states.push({ key: 'draggable' });
  }
  if (apparent === 'disabled' || isDisabledView(view)) states.push({ key: 'disabled' });
  if (view.rows || view.column || view.annotated) states.push(...placeStates(view));
  if (view.unseen) states.push({ key: 'unseen' });
  return states;
}

/** @param {View} view */
export const isDisabledView = view => view.disabled || (view.tag !== 'a' && matchesCss(view.el, ':disabled'));

/** @param {View} view */
const isClosedSummary = view => view.tag === 'summary' && matchesCss(view.el, 'details:not([open]) > *');

/**
 * Whether it has content that is folded away.
 * @param {View} view
 */
export const isFolded = view =>
  isClosedSummary(view) ||
  (view.role === 'treeitem' && (view.openness === 'collapsed' || attribute(view.el, 'aria-expanded') === 'false'));

/**
 * The notes in a view, but not those of the controls in it.
 * @param {View} view
 * @returns {Note[]}
 */
export function notesIn(view) {
  if (view.note) return [view.note];
  return view.holdsNote ? childViewsOf(view).flatMap(child => (child.control ? [] : notesIn(child))) : [];
}

/** @type {(flags: Record<string, boolean>) => State[]} */
export const flagged = flags =>
  Object.keys(flags)
    .filter(key => flags[key])
    .map(key => ({ key }));

/**
 * The states that controls share with containers.
 * @param {View} view
 * @returns {State[]}
 */
export function placeStates(view) {
  const { rows, column } = view;
  return [
    ...(rows ? [{ key: 'rows', value: rows }] : []),
    ...(column ? [{ key: 'column', text: column }] : []),
    ...flagged({ busy: isBusyView(view) }),
  ];
}

/**
 * What a row or a header that is no control says of itself: its place in a tree, or how its column is sorted.
 * @param {View} view
 * @returns {State[]}
 */
export function partStates(view) {
  if (!view.annotated || view.control) return [];
  if (view.role !== 'row')
    return attribute(view.el, 'aria-sort') ? ariaStates(view.el).filter(({ key }) => key === 'sort') : [];
  const [level, states] = [
    statedNumber(view, 'aria-level'),
    ariaStates(view.el).filter(({ key }) => /^(expanded|collapsed)$/.test(key)),
  ];
  return level > 1 ? [...states, { key: 'level', value: level }] : states;
}

/**
 * @param {View} view a progress bar or a meter
 * @returns {State[]}
 */
export function gaugeStates({ el, tag }) {
  const text =
    tag === 'progress' || tag === 'meter' || attribute(el, 'aria-valuenow') ? cut(normalize(fieldValue(el)), 80) : '';
  return text ? [{ key: 'value', text }] : [];
}

/**
 * @param {View} view
 * @param {string} name
 * @returns {State[]}
 */
function valueStates(view, name) {
  const { el } = view;
  if (isPassword(el)) return [fieldValue(el) ? { key: 'value', value: 'hidden' } : { key: 'type', value: 'password' }];
  const value = displayedValue(view);
  /** @type {State[]} */
  const states = value ? [{ key: 'value', text: value.length > MAX_INLINE_VALUE_CHARS ? cut(value, 60) : value }] : [];
  if (el instanceof HTMLSelectElement)
    return [...states, optionsOf(el, optionText), ...flagged({ multiple: el.multiple })];
  if (el instanceof HTMLInputElement && el.list?.options.length) states.push(optionsOf(el.list, suggestionText));
  states.push(...flagged({ multiline: isMultiline(view), painted: view.drawn?.painted ?? false }));
  if (el instanceof HTMLInputElement && /^(date|time|month|week|color)/.test(el.type))
    states.push({ key: 'type', value: el.type });
  for (const key of view.role === 'slider' ? ['min', 'max'] : []) {
    const limit = parseFloat(attribute(el, key) ?? attribute(el, `aria-value${key}`) ?? '');
    if (Number.isFinite(limit)) states.push({ key, value: limit });
  }
  // An editor draws its prompt itself.
  const placeholder = value ? '' : placeholderOf(el) || (view.role === 'textbox' ? plainText(view) : '');
  return placeholder && placeholder !== name
    ? [...states, { key: 'placeholder', text: cut(placeholder, 200) }]
    : states;
}

/**
 * Such as `None|Maine [Portland|Augusta]|Oregon [Portland]`, for options in groups.
 * @param {HTMLSelectElement|HTMLDataListElement} list
 * @param {(option: HTMLOptionElement) => string} textOfOption
 * @returns {State}
 */
function optionsOf({ options }, textOfOption) {
  /** @param {string} text */
  const listed = text => cut(text, 120).replaceAll('|', '\\|');
  /** @type {{group: string, labels: string[]}[]} */
  const runs = [];
  let index = 0;
  for (let chars = 0; index < options.length && chars < MAX_OPTIONS_CHARS; index++) {
    if (options[index].hidden) continue;
    const [group, label] = [listed(optionGroupOf(options[index])), listed(textOfOption(options[index]))];
    if (runs.at(-1)?.group !== group) {
      runs.push({ group, labels: [] });
      chars += group.length;
    }
    runs[runs.length - 1].labels.push(label);
    chars += label.length + 1;
  }
  const parts = runs.map(({ group, labels }) => (group ? `${group} [${labels.join('|')}]` : labels.join('|')));
  if (index < options.length) parts.push(`… ${options.length - index} more`);
  return { key: 'options', text: parts.join('|') };
}

/**
 * @param {HTMLInputElement} input
 * @param {string} name
 * @returns {State[]}
 */
function inputButtonStates(input, name) {
  if (input.type === 'file') {
    const files = cut(normalize(fieldValue(input)), MAX_INLINE_VALUE_CHARS);
    return [
      ...(files ? [{ key: 'value', text: files }] : []),
      { key: 'type', value: 'file' },
      ...flagged({ multiple: input.multiple }),
    ];
  }
  const caption = input.type === 'image' ? '' : buttonCaption(input);
  return name.includes(caption) ? [] : [{ key: 'text', text: cut(caption, 200) }];
}

/** @param {Element} el */
function ariaStates(el) {
  const [expanded, pressed, sort] = ['aria-expanded', 'aria-pressed', 'aria-sort'].map(name => attribute(el, name));
  /** @type {State[]} */
  const states = [];
  if (attribute(el, 'aria-selected') === 'true') states.push({ key: 'selected' });
  if (expanded === 'true' || expanded === 'false') states.push({ key: expanded === 'true' ? 'expanded' : 'collapsed' });
  if (pressed === 'true' || pressed === 'mixed')
    states.push({ key: 'pressed', value: pressed === 'true' ? undefined : pressed });
  if ((attribute(el, 'aria-current') || 'false') !== 'false') states.push({ key: 'current' });
  if (sort === 'ascending' || sort === 'descending') states.push({ key: 'sort', value: sort });
  if (attribute(el, 'draggable') === 'true') states.push({ key: 'draggable' });
  return states;
}

/** @param {View} view */
function constraintStates({ el, annotated, tag }) {
  const isNative = tag === 'input' || tag === 'textarea' || tag === 'select';
  if (!annotated && !isNative) return [];
  return flagged({
    required: isRequired(el),
    invalid: (attribute(el, 'aria-invalid') || 'false') !== 'false' || (isNative && isInvalid(el)),
    readonly: (isNative && attribute(el, 'readonly') !== null) || attribute(el, 'aria-readonly') === 'true',
  });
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
 * An untouched empty field is not wrong yet.
 * @param {Element} el
 */
function isInvalid(el) {
  const { validity } = /** @type {HTMLInputElement} */ (el);
  return matchesCss(el, ':invalid') && (!validity.valueMissing || matchesCss(el, ':user-invalid'));
}
