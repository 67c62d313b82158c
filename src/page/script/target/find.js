// Finds elements by their text or by a selector.

import { normalize } from '../dom/strings.js';
import { attribute, matchesCss, selectAll, shadowRootOf } from '../dom/tree.js';
import { shownRole } from '../model/clickable.js';
import { segmentsOf, takesRawKeys } from '../model/fields.js';
import { topModal } from '../model/modal.js';
import { buttonCaption, holdsValue } from '../model/names.js';
import { modelOf } from '../model/page.js';
import { isOutOfReach } from '../model/reach.js';
import { CHECKABLE_ROLES } from '../model/roles.js';
import { isDisabled, optionText, placeholderOf } from '../model/states.js';
import { closestView, drawnText, eachView } from '../model/view.js';
import { isShownUnder } from '../model/visibility.js';

/** @import { PageModel } from '../model/page.js' */
/** @import { View } from '../model/view.js' */

/** @typedef {'click'|'link'|'action'|'field'|'check'|'any'} Purpose */
/** @typedef {{el: Element, view: View, rank: number, tier: number}} Match */

export const NO_MATCH = 3;
const MAX_TWINS = 200;
/** Within a rank, the lower tier wins. A disabled match is one tier worse. */
export const TIER = { control: 0, value: 2, option: 4, text: 6 };

/**
 * @param {string} text
 * @param {Purpose} purpose
 */
export function findByText(text, purpose) {
  const page = modelOf();
  return bestMatches(page.root ? matchesUnder(page.root, page, text, purpose, () => true) : []);
}

/**
 * @param {View} root
 * @param {PageModel} page
 * @param {string} text
 * @param {Purpose} purpose
 * @param {(view: View) => boolean} admits
 * @returns {Match[]}
 */
export function matchesUnder(root, page, text, purpose, admits) {
  const wanted = new Wanted(text);
  if (wanted.squeezed === '') return [];
  const admitted = (/** @type {Match[]} */ found) => found.filter(match => admits(match.view));
  /** @type {View[]} */
  const controls = [];
  eachView(
    root,
    view =>
      (view.control || (purpose === 'field' && segmentsOf(view.el).length > 0)) &&
      suits(view, purpose) &&
      controls.push(view),
  );

  let matches = admitted(matchNotation(text, controls, page));
  if (matches.length === 0) {
    matches = admitted(withoutSegments(controls.flatMap(view => matchControl(view, wanted, page, purpose))));
    const isSettled = matches.some(match => match.rank === 0);
    if (!isSettled && (purpose === 'click' || purpose === 'any')) matchPlainText(root, wanted, page, matches);
    matches = admitted(matches);
  }
  if (matches.length === 0 && (purpose === 'field' || purpose === 'check'))
    matches = admitted(matchNearbyText(root, wanted, purpose));
  if (matches.length === 0 && purpose === 'field') matches = admitted(matchFrameTitle(root, wanted, page));
  return matches;
}

/**
 * The equally best. Rank 0 is exact, 1 ignores case and spacing, 2 is part of the text.
 * @param {Match[]} matches
 * @returns {{rank: 0|1|2, control: boolean, elements: Element[]}|undefined}
 */
export function bestMatches(matches) {
  if (matches.length === 0) return undefined;
  const ranked = lowest(matches, match => match.rank);
  const equals = lowest(ranked, match => match.tier + (isDisabled(match.el) ? 1 : 0));
  const best =
    equals.length > 1 && equals.length <= MAX_TWINS ? lowest(equals, match => +isOutOfReach(match.el)) : equals;
  return {
    rank: /** @type {0|1|2} */ (best[0].rank),
    control: best[0].tier < TIER.text,
    elements: distinctEffects(best),
  };
}

/**
 * @param {string} css
 * @param {boolean} [includeHidden]
 * @returns {Element[]}
 */
export function findBySelector(css, includeHidden = false) {
  const found = [];
  /** @type {(Document|ShadowRoot)[]} */
  const trees = [document];
  for (const tree of trees) {
    for (const el of selectAll(tree, css)) found.push(el);
    for (const el of selectAll(tree, '*')) {
      const root = shadowRootOf(el);
      if (root) trees.push(root);
    }
  }
  if (includeHidden || found.length === 0) return found;
  const modal = topModal();
  return found.filter(el => isShownUnder(el, modal));
}

/**
 * Without the differences that a keyboard does not make: case, curly quotes, how accents are composed, and the marks of
 * struck and raised text.
 * @param {string} text
 */
export function fold(text) {
  const lower = text.toLowerCase().replace(/~~|(?<=.)\^(?=[-+−]?\d)/g, '');
  return /[^ -~]/.test(lower) ? lower.normalize().replace(/[‘’]/g, "'").replace(/[“”]/g, '"') : lower;
}

export class Wanted {
  /** @param {string} text */
  constructor(text) {
    this.exact = normalize(text);
    // A name that the snapshot cut still finds its element.
    this.folded = fold(this.exact).replace(/(?<=.)…$/, '');
    this.squeezed = this.folded.replaceAll(' ', '');
  }

  /** @param {string} text tidied */
  rank(text) {
    if (text === this.exact) return 0;
    const folded = fold(text);
    if (folded.replaceAll(' ', '').replace(/(?<=.)…$/, '') === this.squeezed) return 1;
    return folded.includes(this.folded) ? 2 : NO_MATCH;
  }
}

/**
 * @param {View} view
 * @param {Purpose} purpose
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
 * Matches text of the form `role "name"`.
 * @param {string} text
 * @param {View[]} controls
 * @param {PageModel} page
 * @returns {Match[]}
 */
export function matchNotation(text, controls, { namer }) {
  const [, role, name] = /^\s*([a-z]+) ("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*")\s*$/u.exec(text) ?? [];
  if (!role) return [];
  const wanted = new Wanted(JSON.parse(name));
  return controls
    .filter(view => shownRole(view) === role)
    .map(view => ({ el: view.el, view, rank: wanted.rank(namer.shownName(view)), tier: TIER.control }))
    .filter(match => match.rank < (wanted.exact ? NO_MATCH : 1));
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
  const isField = holdsValue(view);
  const texts = [namer.name(view), namer.shownName(view)];
  if (!isField && view.textLength > 0) texts.push(normalize(drawnText(view)));
  if (view.tag !== 'a') texts.push(namer.labelText(view), placeholderOf(el));
  if (el instanceof HTMLInputElement) texts.push(buttonCaption(el));
  // The colon or asterisk after a label is not part of what the field is called.
  if (purpose === 'field')
    texts.push(...namer.referencedBy(view).map(label => normalize(drawnText(namer.viewOf(label)))));
  if (isField) texts.push(texts[0].replace(/[ :*]+$/, ''));
  // The button beside a combobox shares its label.
  const tier = purpose === 'field' && !isField ? TIER.value : TIER.control;
  /** @type {Match[]} */
  const matches = [{ el, view, rank: Math.min(...texts.map(text => wanted.rank(text))), tier }];
  if (view.role === 'combobox' && view.textLength > 0) {
    matches.push({ el, view, rank: wanted.rank(normalize(drawnText(view, inner => inner.control))), tier: TIER.value });
  }
  if (view.drawn && purpose === 'any')
    matches.push({ el, view, rank: wanted.rank(normalize(view.drawn.text)), tier: TIER.text });
  if (el instanceof HTMLSelectElement && (purpose === 'click' || purpose === 'action')) {
    for (const option of el.options) {
      if (!option.hidden) matches.push({ el: option, view, rank: wanted.rank(optionText(option)), tier: TIER.option });
    }
  }
  return matches.filter(match => match.rank < NO_MATCH);
}

/**
 * The parts of a date share its label, which means the whole date.
 * @param {Match[]} matches
 */
function withoutSegments(matches) {
  const rankOfWhole = new Map(matches.flatMap(({ el, rank }) => segmentsOf(el).map(segment => [segment, rank])));
  return matches.filter(({ el, rank }) => rank < (rankOfWhole.get(el) ?? NO_MATCH));
}

/**
 * Adds the deepest elements that hold the text.
 * @param {View} view
 * @param {Wanted} wanted
 * @param {PageModel} page
 * @param {Match[]} matches
 * @returns {boolean} whether the view holds it
 */
export function matchPlainText(view, wanted, page, matches) {
  const isGraphic = view.role === 'img' || view.tag === 'svg' || view.tag === 'canvas';
  if (view.textLength === 0 && !isGraphic && view.children.length === 0) return false;
  let isDeeper = false;
  for (const child of view.children) {
    if (typeof child !== 'string' && matchPlainText(child, wanted, page, matches)) isDeeper = true;
  }
  if (!view.shown || (view.textLength < wanted.squeezed.length && !isGraphic && !view.annotated)) return isDeeper;
  // Text in child blocks was their own to match, unless all of it together is about as long as what is wanted.
  const texts = view.children.filter(child => typeof child === 'string');
  if (!isDeeper) texts.push(drawnText(view, inner => inner.block && view.textLength > wanted.exact.length * 3));
  if (isGraphic || view.annotated) texts.push(page.namer.name(view));
  const rank = texts.reduce((best, text) => Math.min(best, wanted.rank(normalize(text))), NO_MATCH);
  if (rank === NO_MATCH) return isDeeper;
  const holder = closestView(
    view,
    at => page.captions.has(at.el) || (at.control && shownRole(at) !== 'clickable' && at.role !== 'listbox'),
  );
  const target = holder ? (page.captions.get(holder.el) ?? holder) : view;
  // A name that is not drawn counts for less than text that is.
  const isNameOnly = !isGraphic && view.annotated && wanted.rank(normalize(drawnText(view))) > rank;
  matches.push({ el: target.el, view: target, rank, tier: TIER.text + (isNameOnly ? 2 : 0) });
  return true;
}

/**
 * A classic editor is a frame, known by its title.
 * @param {View} root
 * @param {Wanted} wanted
 * @param {PageModel} page
 */
function matchFrameTitle(root, wanted, { namer }) {
  /** @type {Match[]} */
  const matches = [];
  eachView(root, view => {
    if (view.role === 'iframe' && wanted.rank(namer.name(view)) < 2)
      matches.push({ el: view.el, view, rank: 1, tier: TIER.text });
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
      const rank = wanted.rank(normalize(text));
      const bare = wanted.rank(normalize(text).replace(/[ :*]+$/, ''));
      return bare < NO_MATCH || rank < NO_MATCH
        ? [{ el: view.el, view, rank: Math.min(rank, bare), tier: TIER.text }]
        : [];
    });
  const after = purpose === 'check' ? matchesAt(1) : [];
  return after.length > 0 ? after : matchesAt(-1);
}

/**
 * @param {Match[]} matches
 * @param {(match: Match) => number} score
 */
function lowest(matches, score) {
  const scores = matches.map(score);
  const least = scores.reduce((a, b) => Math.min(a, b));
  return matches.filter((_, index) => scores[index] === least);
}

/**
 * Drops wrappers of other matches, and all but the first of the links that lead to one place.
 * @param {Match[]} matches
 */
export function distinctEffects(matches) {
  /** @type {Set<View>} */
  const wrappers = new Set();
  for (const { view } of matches) for (let at = view.parent; at && !wrappers.has(at); at = at.parent) wrappers.add(at);
  /** @type {Map<unknown, Element>} */
  const byEffect = new Map();
  for (const { el, view } of matches) {
    const effect = destinationOf(el) ?? el;
    if (!wrappers.has(view) && !byEffect.has(effect)) byEffect.set(effect, el);
  }
  return [...byEffect.values()];
}

/**
 * @param {Element} el
 * @returns {string|undefined} undefined for links that only exist to run a script
 */
function destinationOf(el) {
  if (!(el instanceof HTMLAnchorElement) || attribute(el, 'onclick') !== null) return undefined;
  return /^\s*(#!?\s*$|javascript:|$)/i.test(attribute(el, 'href') ?? '') ? undefined : el.href;
}
