// Chooses among the options of a native select.

import { runsCallbacks } from '../boot/bridge.js';
import { onWindow } from '../boot/listeners.js';
import { activeElement } from '../dom/tree.js';
import { matchOption } from '../model/options.js';
import { distinctTextOf, fieldValue, isDisabled, optionText } from '../model/states.js';
import { follow } from '../target/describe.js';
import { announceChange } from './field.js';
import { intend, unlessAsked } from './verdict.js';

/** @import { Judgement } from '../calls.js' */
/** @import { Refusal } from '../model/options.js' */

const PROMPT = /^(-|–|—|(choose|select|pick|go to|more|actions?)\b)|(…|\.\.\.)$/i;

/** @type {{select: HTMLSelectElement, chosen: HTMLOptionElement[]} | undefined} */
let choosing;

/**
 * The value that a field's list of suggestions has for a value or a label.
 * @param {HTMLInputElement} field
 * @param {{value: string, chosenBefore?: string | null}} request
 * @returns {{state: 'suggested', value: string} | Refusal}
 */
export function findSuggestion(field, { value, chosenBefore }) {
  const match = matchOption([...(field.list?.options ?? [])], value, chosenBefore);
  return 'option' in match ? { state: 'suggested', value: match.option.value } : match;
}

/**
 * @param {HTMLSelectElement} select
 * @param {HTMLOptionElement[]} chosen
 */
function intendOptions(select, chosen) {
  const wanted = [...select.options].filter(option => chosen.includes(option));
  const [labels, values] = [wanted.map(distinctTextOf).join(', '), wanted.map(option => option.value).join('\n')];
  const [first] = select.options;
  const isPrompt =
    select.selectedIndex === 0 && (first.value === '' || first.disabled || PROMPT.test(optionText(first)));
  /** @type {(now: Element) => Judgement} */
  const judge = now => {
    if (!(now instanceof HTMLSelectElement)) return { outcome: 'gone' };
    const value = fieldValue(now);
    if (value === labels || Array.from(now.selectedOptions, option => option.value).join('\n') === values)
      return { outcome: 'exact', value };
    // A select that serves as a menu goes back to its prompt, and may have done its work.
    return { outcome: isPrompt && now.selectedIndex === 0 ? 'unshown' : 'other', value };
  };
  intend({ control: follow(select), judge: unlessAsked(judge), isWatched: true });
}

/**
 * Puts a drop-down one key press away from the choice, so that the change which the page sees is a trusted one.
 * @param {HTMLSelectElement} select
 * @param {HTMLOptionElement[]} chosen
 * @returns {{state: 'ready', key?: string}}
 */
export function beginChoice(select, chosen) {
  choosing = { select, chosen };
  intendOptions(select, chosen);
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
 * @param {{values: string[], chosenBefore?: string | null}} request
 * @returns {ReturnType<typeof beginChoice> | Refusal}
 */
export function beginChoiceByText(select, { values, chosenBefore }) {
  if (values.length !== 1 && !select.multiple) return { state: 'single', wanted: '', offered: [] };
  const offered = [...select.options].filter(option => !option.hidden);
  const chosen = [];
  for (const value of values) {
    const match = matchOption(offered, value, chosenBefore);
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

/** Makes the choice by script where the key could not. */
export function finishChoice() {
  if (!choosing) return;
  const { select, chosen } = choosing;
  const isMade = () => [...select.options].every(option => option.selected === chosen.includes(option));
  if (!sawChange && !isMade()) {
    for (const option of select.options) option.selected = chosen.includes(option);
    announceChange(select);
  }
}
