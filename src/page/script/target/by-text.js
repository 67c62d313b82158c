// The views that a text may mean: by a control's name, label or hint, by plain text, or by the text beside a field.

import { normalize } from '../dom/strings.js';
import { attribute, matchesCss } from '../dom/tree.js';
import { shownRole } from '../model/clickable.js';
import { notesIn } from '../model/control-states.js';
import { mayBeDropDown } from '../model/drop-downs.js';
import { holdsValue, segmentsOf, takesRawKeys } from '../model/fields.js';
import { buttonCaption, hintOf, isGraphic } from '../model/names.js';
import { withGroup } from '../model/options.js';
import { CHECKABLE_ROLES } from '../model/roles.js';
import { optionText, placeholderOf } from '../model/states.js';
import { displayedValue, plainText } from '../model/text.js';
import { closestView, eachView } from '../model/view.js';
import { RANK, Wanted, withoutLabelEnd } from '../model/wording.js';
import { textHoldersUnder } from './text-holders.js';

/** @import { Purpose } from '../calls.js' */
/** @import { PageModel } from '../model/page.js' */
/** @import { View } from '../model/view.js' */

/** @typedef {{el: Element, view: View, rank: number, tier: number}} Match */

/** Within a rank, the lower tier wins. A disabled match is one tier worse. */
export const TIER = { control: 0, value: 2, option: 4, text: 6, unseenName: 8 };
const JSON_STRING = /"(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"/u.source;
/** A control as the snapshot writes it: `role "name"`, and the hint of one that has no name. */
export const NOTATION = new RegExp(`^ *([a-z]+) (${JSON_STRING})(?: hint=(${JSON_STRING}))? *$`, 'u');

/**
 * @param {View} root
 * @param {PageModel} page
 * @param {string} text
 * @param {Purpose} purpose
 * @param {(view: View) => boolean} admits
 * @returns {Match[]}
 */
export function matchText(root, page, text, purpose, admits) {
  const fields = purpose === 'choice' ? matchText(root, page, text, 'field', admits) : [];
  const wanted = new Wanted(text);
  if (wanted.letters === '' || fields.length > 0) return fields;
  const admitted = (/** @type {Match[]} */ found) => found.filter(match => admits(match.view));
  /** @type {View[]} */
  const controls = [];
  /** @param {View} view */
  const isDateInParts = view => purpose === 'field' && view.role === 'group' && segmentsOf(view.el).length > 0;
  eachView(root, view => ((view.control && suits(view, purpose)) || isDateInParts(view)) && controls.push(view));

  let matches = admitted(matchNotation(text, controls, page));
  if (matches.length === 0) {
    matches = admitted(withoutSegments(controls.flatMap(view => matchControl(view, wanted, page, purpose))));
    const isSettled = matches.some(match => match.rank === RANK.exact);
    if (!isSettled && /^(click|upload|any)$/.test(purpose))
      matches = [...matches, ...admitted(matchPlainText(root, wanted, page))];
  }
  if (matches.length === 0 && takesValue(purpose)) matches = admitted(matchNearbyText(root, wanted, purpose));
  if (matches.length === 0 && purpose === 'field') matches = admitted(matchEditors(root, wanted, page));
  return matches;
}

/** @type {(purpose: Purpose) => boolean} */
export const takesValue = purpose => /^(field|choice|check)$/.test(purpose);

/**
 * @param {View} view
 * @param {Purpose} purpose
 * @returns {boolean}
 */
export function suits(view, purpose) {
  switch (purpose) {
    case 'link':
      return view.role === 'link' || matchesCss(view.el, ':any-link');
    case 'action':
      return view.role !== 'link';
    case 'field':
      return (
        holdsValue(view) ||
        attribute(view.el, 'aria-haspopup') === 'listbox' ||
        takesRawKeys(view.el) ||
        segmentsOf(view.el).length > 0
      );
    case 'choice':
      return suits(view, 'field') || (/^(clickable|button)$/.test(shownRole(view)) && mayBeDropDown(view.el));
    case 'check':
      return (
        CHECKABLE_ROLES.has(view.role) ||
        matchesCss(view.el, '[aria-checked],[aria-pressed],[type=checkbox],[type=radio]')
      );
    default:
      return true;
  }
}

/**
 * @param {string} text
 * @param {View[]} controls
 * @param {PageModel} page
 * @returns {Match[]}
 */
export function matchNotation(text, controls, { namer }) {
  const [, role, name, hint] = NOTATION.exec(text) ?? [];
  if (!role) return [];
  const wanted = new Wanted(JSON.parse(name));
  return controls
    .filter(
      view =>
        (shownRole(view) === role || (view.annotated && attribute(view.el, 'role') === role)) &&
        (!hint || hintOf(view) === JSON.parse(hint)),
    )
    .map(view => ({ el: view.el, view, rank: wanted.rank(namer.shownName(view)), tier: TIER.control }))
    .filter(match => match.rank < RANK.none);
}

/**
 * @param {View} view
 * @param {Wanted} wanted
 * @param {PageModel} page
 * @param {Purpose} purpose
 * @returns {Match[]}
 */
function matchControl(view, wanted, { namer }, purpose) {
  const { el } = view;
  const [name, isField] = [namer.name(view), holdsValue(view)];
  const texts = [name, namer.shownName(view)];
  // The items under a tree's item are not its text.
  const isBranch = (/** @type {View} */ inner) => view.role === 'treeitem' && inner.role === 'group';
  if (!isField && view.textLength > 0) texts.push(plainText(view, isBranch));
  if (view.tag !== 'a') texts.push(namer.labelText(view), placeholderOf(el));
  if (el instanceof HTMLInputElement) texts.push(buttonCaption(el));
  if (purpose === 'field') texts.push(...namer.referencedBy(view).map(label => plainText(namer.viewOf(label))));
  if (isField) texts.push(withoutLabelEnd(name));
  // The button beside a combobox shares its label.
  const tier = purpose === 'field' && !isField ? TIER.value : TIER.control;
  /** @type {Match[]} */
  const matches = [{ el, view, rank: wanted.bestRank([...new Set(texts)]), tier }];
  if (name === '') {
    // A hint counts only as a whole, and for less than a whole name.
    const rank = wanted.bestRank([hintOf(view), ...notesIn(view).map(note => note.text)]);
    if (rank < RANK.words) matches.push({ el, view, rank: RANK.loose, tier: TIER.unseenName });
  }
  if (view.role === 'combobox' && view.textLength > 0) {
    matches.push({ el, view, rank: wanted.rank(plainText(view, inner => inner.control)), tier: TIER.value });
  }
  if (view.drawn && purpose === 'any')
    matches.push({ el, view, rank: wanted.rank(normalize(view.drawn.text)), tier: TIER.text });
  if (el instanceof HTMLSelectElement && (purpose === 'click' || purpose === 'action')) {
    for (const option of el.options) {
      const labels = [optionText(option), wanted.exact.includes('>') ? withGroup(option, optionText(option)) : ''];
      if (!option.hidden) matches.push({ el: option, view, rank: wanted.bestRank(labels), tier: TIER.option });
    }
  }
  return matches.filter(match => match.rank < RANK.none);
}

/**
 * The parts of a date share its label, which means the whole date.
 * @param {Match[]} matches
 */
function withoutSegments(matches) {
  const rankOfWhole = new Map(matches.flatMap(({ el, rank }) => segmentsOf(el).map(segment => [segment, rank])));
  return matches.filter(({ el, rank }) => rank < (rankOfWhole.get(el) ?? RANK.none));
}

/**
 * Text and pictures. What is in a control, or is its label, stands for that control.
 * @param {View} root
 * @param {Wanted} wanted
 * @param {PageModel} page
 * @returns {Match[]}
 */
export function matchPlainText(root, wanted, { captions, namer }) {
  const found = textHoldersUnder(root, wanted)
    .filter(holder => !holder.spansLines || holder.rank < RANK.words)
    .map(({ view, rank, pieceRank }) => ({ view, rank: Math.min(rank, pieceRank), tier: TIER.text }));
  eachView(root, view => {
    const isNamed = view.shown && (view.note?.kind === 'icon' || view.annotated || isGraphic(view));
    const rank = isNamed ? wanted.rank(view.note?.text ?? namer.name(view)) : RANK.none;
    // A name that is not drawn counts for less than text that is.
    if (rank < RANK.none) found.push({ view, rank, tier: isGraphic(view) ? TIER.text : TIER.unseenName });
  });
  return found.map(({ view, rank, tier }) => {
    const holder = closestView(
      view,
      at => captions.has(at.el) || (at.control && shownRole(at) !== 'clickable' && at.role !== 'listbox'),
    );
    const target = holder ? (captions.get(holder.el) ?? holder) : view;
    return { el: target.el, view: target, rank, tier };
  });
}

/**
 * A classic editor is a frame, known by its title. A block of a modern one, or a grid's cell, is known by its text.
 * @param {View} root
 * @param {Wanted} wanted
 * @param {PageModel} page
 */
function matchEditors(root, wanted, { namer }) {
  /** @type {Match[]} */
  const matches = [];
  eachView(root, view => {
    const isBlock = /^(textbox|gridcell)$/.test(view.role) && view.textLength > 0;
    const texts = isBlock
      ? [normalize(displayedValue(view)), plainText(view)]
      : view.role === 'iframe'
        ? [namer.name(view)]
        : [];
    if (wanted.bestRank(texts) < (isBlock ? RANK.words : RANK.none))
      matches.push({ el: view.el, view, rank: RANK.loose, tier: TIER.text });
  });
  return matches;
}

/**
 * Matches a field by the text just before it, and a checkbox also by the text just after it.
 * @param {View} root
 * @param {Wanted} wanted
 * @param {Purpose} purpose
 */
function matchNearbyText(root, wanted, purpose) {
  /** @type {(View|string)[]} */
  const sequence = [];
  let isSameLine = false;
  /** @param {View|string} item */
  const add = item => {
    if (typeof item === 'string') {
      if (isSameLine) sequence[sequence.length - 1] += item;
      else if (item.trim()) isSameLine = sequence.push(item) > 0;
    } else if (item.control && (suits(item, purpose) || holdsValue(item))) {
      sequence.push(item);
      isSameLine = false;
    } else {
      isSameLine &&= !item.block;
      item.children.forEach(add);
      isSameLine &&= !item.block;
    }
  };
  add(root);
  /** @param {number} step */
  const matchesAt = step =>
    sequence.flatMap((view, index) => {
      const text = sequence[index + step];
      if (typeof view === 'string' || typeof text !== 'string' || !suits(view, purpose)) return [];
      const rank = wanted.bestRank([normalize(text), withoutLabelEnd(normalize(text))]);
      return rank < RANK.none ? [{ el: view.el, view, rank, tier: TIER.text }] : [];
    });
  const after = purpose === 'check' ? matchesAt(1) : [];
  return after.length > 0 ? after : matchesAt(-1);
}
