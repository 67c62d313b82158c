// Judges a choice in a scripted combobox or listbox.

import { idOf } from '../boot/ids.js';
import { onWindow } from '../boot/listeners.js';
import { nextFrame } from '../boot/settle.js';
import { isInDocument, matchesCss } from '../dom/tree.js';
import { controlOf, takesText } from '../model/fields.js';
import { labelOfOption } from '../model/options.js';
import { RANK, Wanted } from '../model/wording.js';
import { follow } from '../target/describe.js';
import { isTicked } from './chosen.js';
import { heldText } from './field.js';
import { chipsOf, textsInFrame } from './frame.js';
import { beforeOpening } from './popup.js';
import { noteOwnTexts } from './typed.js';
import { intend, unlessAsked } from './verdict.js';

/** @import { Judgement } from '../calls.js' */

/**
 * @typedef {object} Choosing
 * @property {() => Element | undefined} widget
 * @property {Map<string, Element>} chosen the options that were picked, by their labels
 * @property {Map<string, Element>} offered
 * @property {string[]} shownBefore
 * @property {string[]} chipsBefore
 * @property {string[]} kept the values that were chips already
 * @property {boolean} wasShown the widget has shown the choice for a moment at least
 */

const MAX_OFFERED = 1000;

/** @type {Choosing | undefined} */
let choosing;

/** @type {(one: string, other: string) => boolean} */
const isSame = (one, other) => new Wanted(one).rank(other) <= RANK.loose;
/** @type {(one: string, other: string) => boolean} A widget may show a part of a label, or add to it. */
const isAlike = (one, other) => new Wanted(one).rank(other) <= RANK.words || new Wanted(other).rank(one) <= RANK.words;
/** @type {(option: Element) => boolean} */
const isMarked = option => isInDocument(option) && (option.ariaSelected === 'true' || isTicked(option));

/**
 * What a widget shows as its value.
 * @param {Element} widget
 */
function shownIn(widget) {
  const control = controlOf(widget);
  const texts = matchesCss(widget, '[role=listbox]') ? [] : textsInFrame(widget).map(({ text }) => text);
  return [takesText(control) ? heldText(control) : '', ...texts].filter(Boolean);
}

/** @type {(shown: string[], label: string) => boolean} */
const shows = (shown, label) =>
  [shown.join(' '), ...shown, ...shown.flatMap(text => text.split(/[,;]/))].some(text => isSame(label, text.trim()));

/**
 * @param {Choosing} choice
 * @param {Element} widget
 * @returns {Judgement}
 */
function judgeChoice({ chosen, offered, shownBefore, chipsBefore, kept, wasShown }, widget) {
  const [shown, labels] = [shownIn(widget), [...kept, ...chosen.keys()]];
  const others = [...offered].filter(([label]) => !labels.includes(label));
  const met = { outcome: /** @type {const} */ ('exact'), value: labels.join(', ') };
  if (strayChips(widget, chipsBefore, labels).length > 0) return { outcome: 'stayed', value: shown.join(', ') };
  if (labels.every(label => shows(shown, label))) return met;
  if (wasShown || others.some(([label]) => shows(shown, label))) return { outcome: 'other', value: shown.join(', ') };
  if (chosen.size > 0 && chosen.values().every(isMarked)) return met;
  const marked = matchesCss(widget, '[role=listbox]') ? others.filter(([, option]) => isMarked(option)) : [];
  if (marked.length > 0 && chosen.values().every(isInDocument))
    return { outcome: 'other', value: marked.map(([label]) => label).join(', ') };
  const fresh = shown.filter(text => !shownBefore.includes(text));
  return labels.every(label => fresh.some(text => isAlike(label, text)))
    ? met
    : { outcome: 'unshown', value: shown.join(', ') };
}

/**
 * @param {Element} widget
 * @param {string[]} before
 * @param {string[]} labels
 */
const strayChips = (widget, before, labels) =>
  chipsOf(widget).filter(({ text }) => before.includes(text) && !labels.some(label => isSame(label, text)));

/**
 * @param {Element} widget
 * @param {{values: string[]}} request
 * @returns {string[]} The values that are still to be chosen.
 */
export function intendChoice(widget, { values }) {
  const chipsBefore = chipsOf(widget).map(({ text }) => text);
  const kept = values.filter(value => chipsBefore.some(chip => isSame(value, chip)));
  const options = { chosen: new Map(), offered: new Map() };
  const choice = {
    widget: follow(widget),
    ...options,
    shownBefore: shownIn(widget),
    chipsBefore,
    kept,
    wasShown: false,
  };
  choosing = choice;
  beforeOpening(widget);
  intend({ control: choice.widget, judge: unlessAsked(now => judgeChoice(choice, now)), isWatched: true });
  return values.filter(value => !kept.includes(value));
}

/**
 * @param {Element[]} options
 * @param {Element | undefined} picked
 */
export function noteOffered(options, picked) {
  for (const option of options)
    if (choosing && choosing.offered.size < MAX_OFFERED) choosing.offered.set(labelOfOption(option), option);
  if (!picked) return;
  choosing?.chosen.set(labelOfOption(picked), picked);
  noteOwnTexts([labelOfOption(picked)]);
}

/** The control that removes a chip which is no part of the choice. */
export function strayChip() {
  const widget = choosing?.widget();
  if (!choosing || !widget) return undefined;
  const [chip] = strayChips(widget, choosing.chipsBefore, [...choosing.kept, ...choosing.chosen.keys()]);
  return chip && idOf(chip.remover);
}

/** A choice that shows and then goes was taken back. */
async function lookAfterClick() {
  const choice = choosing;
  if (!choice || choice.chosen.size === 0) return;
  await nextFrame();
  const widget = choice.widget();
  // A search box holds the label before any choice.
  const shown = widget ? textsInFrame(widget).map(({ text }) => text) : [];
  choice.wasShown ||= choice.chosen.keys().every(label => shows(shown, label));
}

export function endChoice() {
  choosing = undefined;
}

export function watchWidgetChoices() {
  onWindow('pointerup', lookAfterClick);
}
