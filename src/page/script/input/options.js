// Chooses among the options of a list, by value or label.

import { runsCallbacks } from '../boot/bridge.js';
import { onWindow } from '../boot/listeners.js';
import { cut, normalize } from '../dom/strings.js';
import { activeElement, attribute, innerTextOf } from '../dom/tree.js';
import { nameOf } from '../model/names.js';
import { isDisabled } from '../model/states.js';
import { announceChange } from './field.js';

/** @typedef {{state: 'missing' | 'disabled' | 'ambiguous' | 'single', wanted: string, offered: string[]}} Refusal */

const MAX_OFFERED = 30;

/** @type {{select: HTMLSelectElement, chosen: HTMLOptionElement[]} | undefined} */
let choosing;

/** It says that an option is chosen, and is no part of what the option is called. */
const TICK_BESIDE_LABEL = /^[✓✔☑]\s*(?=\S)|(?<=\S)\s*[✓✔☑]$/gu;

/** @param {Element} option */
function labelOfOption(option) {
  if (option instanceof HTMLOptionElement) return normalize(option.label || option.value);
  return normalize(nameOf(option) || innerTextOf(option)).replace(TICK_BESIDE_LABEL, '');
}

/**
 * @template {Element} T
 * @param {T[]} options
 * @param {string} wanted A value or a label.
 * @returns {{option: T} | Refusal}
 */
export function matchOption(options, wanted) {
  const valueOf = (/** @type {T} */ option) =>
    option instanceof HTMLOptionElement
      ? option.value
      : (attribute(option, 'data-value') ?? attribute(option, 'value'));
  const loose = normalize(wanted).toLowerCase();
  /** @type {((option: T) => boolean)[]} */
  const ranks = [
    // The label comes first, because it is what the snapshot shows.
    option => labelOfOption(option) === wanted,
    option => valueOf(option) === wanted,
    option => labelOfOption(option).toLowerCase() === loose,
    option => valueOf(option)?.toLowerCase() === loose,
    option => labelOfOption(option).toLowerCase() === loose.replace(TICK_BESIDE_LABEL, ''),
    // Whole words only, so that a missing "Male" never picks "Female".
    option => loose !== '' && `${labelOfOption(option).toLowerCase()} `.startsWith(`${loose} `),
  ];
  const matches = ranks.map(rank => options.filter(rank)).find(found => found.length) ?? [];
  const enabled = matches.filter(option => !isDisabled(option));
  const offer = (/** @type {T[]} */ some) => some.slice(0, MAX_OFFERED).map(option => cut(labelOfOption(option), 60));
  if (!enabled.length) return { state: matches.length ? 'disabled' : 'missing', wanted, offered: offer(options) };
  const distinct = new Set(enabled.map(option => valueOf(option) ?? labelOfOption(option)));
  return distinct.size > 1 ? { state: 'ambiguous', wanted, offered: offer(enabled) } : { option: enabled[0] };
}

/**
 * The value that a field's list of suggestions has for a value or a label.
 * @param {HTMLInputElement} field
 * @param {{value: string}} request
 * @returns {{state: 'suggested', value: string} | Refusal}
 */
export function findSuggestion(field, { value }) {
  const match = matchOption([...(field.list?.options ?? [])], value);
  return 'option' in match ? { state: 'suggested', value: match.option.value } : match;
}

/**
 * Puts a drop-down one key press away from the choice, so that the change which the page sees is a trusted one.
 * @param {HTMLSelectElement} select
 * @param {HTMLOptionElement[]} chosen
 * @returns {{state: 'ready', key?: string}}
 */
export function beginChoice(select, chosen) {
  choosing = { select, chosen };
  // An open list would take the key for itself.
  if (activeElement() === select) select.blur();
  select.focus({ preventScroll: true });
  const reachable = [...select.options].filter(
    option => !isDisabled(option) && getComputedStyle(option).display !== 'none',
  );
  const place = reachable.indexOf(chosen[0]);
  const arrowsOpenTheList =
    navigator.userAgent.includes('Macintosh') || getComputedStyle(select).appearance === 'base-select';
  const takesKeys = activeElement() === select && !arrowsOpenTheList && runsCallbacks();
  if (select.multiple || place < 0 || chosen[0].selected || !takesKeys) {
    return { state: 'ready' };
  }
  if (place === 0) return { state: 'ready', key: 'Home' };
  reachable[place - 1].selected = true;
  return { state: 'ready', key: 'ArrowDown' };
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} values
 * @returns {ReturnType<typeof beginChoice> | Refusal}
 */
export function beginChoiceByText(select, values) {
  if (values.length !== 1 && !select.multiple) return { state: 'single', wanted: '', offered: [] };
  const offered = [...select.options].filter(option => !option.hidden);
  const chosen = [];
  for (const value of values) {
    const match = matchOption(offered, value);
    if (!('option' in match)) return match;
    chosen.push(match.option);
  }
  return beginChoice(select, chosen);
}

let sawChange = false;

export function watchChoices() {
  onWindow('input', () => (sawChange = true));
}

export function forgetChange() {
  sawChange = false;
}

/** Makes the choice by script where the key could not. Returns whether the page let it stand. */
export function finishChoice() {
  if (!choosing) return true;
  const { select, chosen } = choosing;
  const isMade = () => [...select.options].every(option => option.selected === chosen.includes(option));
  if (!sawChange && !isMade()) {
    for (const option of select.options) option.selected = chosen.includes(option);
    announceChange(select);
  }
  // A select that serves as a menu goes back to its prompt, and has still done its work.
  return !select.isConnected || isMade() || select.selectedIndex <= 0;
}
