// The options of a select or a scripted list: what each is called, and which one a caller means.

import { cut, normalize } from '../dom/strings.js';
import { attribute, textContentOf } from '../dom/tree.js';
import { nameOf, textOfElement } from './names.js';
import { groupedLabel, isDisabled, optionGroupOf, optionText } from './states.js';
import { RANK, Wanted, lowest } from './wording.js';

/** @typedef {{state: 'missing' | 'disabled' | 'ambiguous' | 'single', wanted: string, offered: string[]}} Refusal */

const MAX_OFFERED = 30;
/** It says that an option is chosen, and is no part of what the option is called. */
const TICK_BESIDE_LABEL = /^[✓✔☑]\s*(?=\S)|(?<=\S)\s*[✓✔☑]$/gu;

/** @param {Element} option */
export function labelOfOption(option) {
  if (option instanceof HTMLOptionElement) return optionText(option) || normalize(option.value);
  return (nameOf(option) || textOfElement(option)).replace(TICK_BESIDE_LABEL, '');
}

/**
 * The heading of the group that an option is in; '' for none.
 * @param {Element} option
 */
function groupOfOption(option) {
  if (option instanceof HTMLOptionElement) return optionGroupOf(option);
  const group = option.closest(':is([role=listbox],[role=menu]) [role=group]');
  return group ? nameOf(group) : '';
}

/** @type {(option: Element, label: string) => string} */
export const withGroup = (option, label) => groupedLabel(groupOfOption(option), label);

/**
 * The options' labels. One that several share gets its group before it.
 * @param {Element[]} options
 */
export function distinctLabelsOf(options) {
  const labels = options.map(labelOfOption);
  const sharers = Map.groupBy(labels, label => label);
  return labels.map((label, at) => (sharers.get(label)?.length === 1 ? label : withGroup(options[at], label)));
}

/** @param {Element} option */
const statedValueOf = option => attribute(option, 'data-value') ?? attribute(option, 'value');

/**
 * @template {Element} T
 * @param {T[]} options
 * @param {string} text A value or a label, which may have its group before it.
 * @param {string | null} [chosenBefore] The labels that a recorded run chose. A part of a label then counts only for those.
 * @returns {{option: T} | Refusal}
 */
export function matchOption(options, text, chosenBefore) {
  const wanted = new Wanted(text.replace(TICK_BESIDE_LABEL, ''));
  const scored = options.map(option => {
    const [label, value] = [
      labelOfOption(option),
      option instanceof HTMLOptionElement ? option.value : statedValueOf(option),
    ];
    const byLabel = Math.min(
      wanted.rank(label),
      // Its name may begin with that of an icon.
      !(option instanceof HTMLOptionElement) && wanted.rank(normalize(textContentOf(option))) < RANK.words
        ? RANK.loose
        : RANK.none,
      text.includes('>') ? wanted.rank(withGroup(option, label)) : RANK.none,
    );
    const byValue =
      value === text ? RANK.exact : value?.toLowerCase() === text.trim().toLowerCase() ? RANK.folded : RANK.none;
    // A part of a label counts only at its start, so that a missing "York" never picks "New York".
    const isOther =
      typeof chosenBefore === 'string' &&
      // A field holds the value of its suggestion, and not the label.
      !(value === chosenBefore && option.closest('datalist')) &&
      ![label, withGroup(option, label)].some(own => `, ${chosenBefore}, `.includes(`, ${own}, `));
    const isTooLittle = byLabel === RANK.words && (isOther || !wanted.begins(label));
    // The label comes first, because it is what the snapshot shows.
    return { option, score: Math.min(isTooLittle ? RANK.none : byLabel, isOther ? RANK.none : byValue + 0.5) };
  });
  const matches = lowest(
    scored.filter(({ score }) => score < RANK.none),
    ({ score }) => score,
  ).map(({ option }) => option);
  const enabled = matches.filter(option => !isDisabled(option));
  const offer = (/** @type {T[]} */ some) => distinctLabelsOf(some.slice(0, MAX_OFFERED)).map(label => cut(label, 60));
  if (!enabled.length) return { state: matches.length ? 'disabled' : 'missing', wanted: text, offered: offer(options) };
  // A list may repeat its common choices at the top, with the same value.
  const choices = new Set(enabled.map(option => statedValueOf(option) ?? withGroup(option, labelOfOption(option))));
  return choices.size > 1 ? { state: 'ambiguous', wanted: text, offered: offer(enabled) } : { option: enabled[0] };
}
