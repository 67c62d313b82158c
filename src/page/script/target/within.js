// Looks for a target in the row, card, section or dialog that a text or an id picks.

import { containsDeep } from '../dom/tree.js';
import { cellsIn } from '../model/cells.js';
import { holdsValue } from '../model/fields.js';
import { RECORD_KINDS, hasLikeSibling } from '../model/records.js';
import { headsIn } from '../model/sections.js';
import { unitAt } from '../model/units.js';
import { closestView, holdsView, outermost } from '../model/view.js';
import { RANK } from '../model/wording.js';
import { anchorsOf } from './anchors.js';
import { takesValue } from './by-text.js';
import { matchColumn } from './column.js';
import { matcherOf } from './resolve.js';

/** @import { Purpose, Query } from '../calls.js' */
/** @import { PageModel } from '../model/page.js' */
/** @import { Unit } from '../model/units.js' */
/** @import { View } from '../model/view.js' */
/** @import { Anchor } from './anchors.js' */
/** @import { Match } from './by-text.js' */

/**
 * What one anchor picks.
 * @typedef {object} PickedPlace
 * @property {View} start
 * @property {string} kind
 * @property {number} rank
 * @property {Match[]} matches
 * @property {Element[]} frames those in it, where the target may be too
 */

/** With more, the text picks nothing anyway. */
const MAX_ANCHORS = 50;

/** @type {(view: View) => boolean} */
const comesFirst = view =>
  view.parent?.children.find(child => (typeof child === 'string' ? child.trim() : child.textLength > 0)) === view;

/** @type {(kind: string) => boolean} */
const isOneThing = kind => RECORD_KINDS.has(kind) || kind.endsWith('dialog');

/** @type {(place: PickedPlace) => boolean} */
const mayHoldTarget = place => place.matches.length > 0 || place.frames.length > 0;

/**
 * @param {PageModel} page
 * @param {string|Element} within
 * @param {Query} target
 * @param {Purpose} purpose
 * @returns {PickedPlace[]} those that match equally well
 */
export function findPlaces(page, within, target, purpose) {
  if (!page.root) return [];
  const search = new PlaceSearch(page.root, page, target, purpose);
  if (typeof within !== 'string') return search.placesOfElement(within);
  const anchors = anchorsOf(page.root, page.namer, within);
  // What was not read may hold the whole text.
  for (const rank of [RANK.exact, RANK.folded, RANK.loose, ...(page.incomplete ? [] : [RANK.words])]) {
    const places = anchors
      .filter(anchor => anchor.rank === rank)
      .slice(0, MAX_ANCHORS)
      .flatMap(anchor => search.placeOf(anchor) ?? []);
    if (places.length > 0) return smallestPlaces(places);
  }
  return [];
}

/** @param {PickedPlace[]} places */
function smallestPlaces(places) {
  const distinct = [...Map.groupBy(places, place => place.start).values()].map(
    same => same.find(mayHoldTarget) ?? same[0],
  );
  /** @type {(outer: PickedPlace, inner: PickedPlace) => boolean} */
  const givesWay = (outer, inner) => {
    const isAround =
      holdsView(outer.start, inner.start) ||
      inner.matches.some(own => outer.matches.some(match => match.el === own.el));
    const isSmaller =
      inner.start.depth > outer.start.depth ||
      (inner.start.depth === outer.start.depth && distinct.indexOf(inner) > distinct.indexOf(outer));
    // A section that has a row's name in its heading does not offer the other rows in its place.
    return isAround && isSmaller && (mayHoldTarget(inner) || inner.kind === 'row');
  };
  return distinct.filter(outer => !distinct.some(inner => givesWay(outer, inner)));
}

class PlaceSearch {
  /**
   * @param {View} root
   * @param {PageModel} page
   * @param {Query} target
   * @param {Purpose} purpose
   */
  constructor(root, page, target, purpose) {
    this.root = root;
    this.page = page;
    this.purpose = purpose;
    this.text = typeof target === 'object' && 'text' in target ? target.text : undefined;
    this.matcher = matcherOf(page, target, purpose);
    /** @type {Map<View, boolean>} */
    this.holders = new Map();
  }

  /**
   * @param {View} root
   * @param {(view: View) => boolean} [admits]
   */
  matchesIn(root, admits = () => true) {
    const matches = this.matcher(root, admits);
    // A row that only says "Refund sent" does not have what the others have as their "Refund" button.
    const isOnlyWords = matches.length > 0 && matches.every(match => match.rank === RANK.words && !match.view.control);
    return isOnlyWords && this.holdsTarget(this.root) ? [] : matches;
  }

  /**
   * Whether the target is in it, wherever in it. A text counts only if it names a control.
   * @param {View} view
   * @returns {boolean}
   */
  holdsTarget(view) {
    let holds = this.holders.get(view);
    holds ??=
      this.text === undefined
        ? this.matcher(view, () => true).length > 0
        : (view.control || view.controlCount > 0) &&
          this.matcher(view, inner => inner.control && inner.role !== 'columnheader').length > 0;
    this.holders.set(view, holds);
    return holds;
  }

  /**
   * An id names the box to look in, or a link or cell of it.
   * @param {Element} el
   * @returns {PickedPlace[]}
   */
  placesOfElement(el) {
    // The pinned part of a row has given its cells to the whole row.
    const view = this.page.viewOf(el) ?? outermost(this.root, inner => containsDeep(el, inner.el)).at(0);
    if (!view) return [];
    const anchor = { view, rank: RANK.exact, isWhole: true };
    const own = this.placeIn({ root: view, start: view, kind: view.role, peers: [] }, anchor);
    const isPart =
      view.el !== el ||
      /cell$|^rowheader$/.test(view.role) ||
      (view.controlCount === 0 && !view.structured && !view.scrolls && view.role !== 'iframe');
    return [(isPart && !mayHoldTarget(own) && this.placeOf({ ...anchor, isWhole: false })) || own];
  }

  /**
   * @param {Anchor} anchor
   * @returns {PickedPlace|undefined} undefined when the anchor is in no row or section, as a menu's link or a message is
   */
  placeOf(anchor) {
    const path = [anchor.view];
    /** @type {PickedPlace|undefined} */
    let first;
    for (let view = /** @type {View|null} */ (anchor.view); view; view = view.parent) {
      if (view !== anchor.view) path.unshift(view);
      const unit =
        view.role === 'iframe'
          ? { root: view, start: view, kind: 'iframe', peers: [] }
          : unitAt(path, at => this.holdsTarget(at));
      if (!unit) continue;
      const place = this.placeIn(unit, anchor);
      if (first) place.matches = place.matches.filter(match => match.rank < RANK.words && match.view.control);
      if (mayHoldTarget(place)) return (place.matches.length > 1 && this.captionedPlace(path, anchor)) || place;
      first ??= place;
      if (!this.isMereDetail(unit)) break;
    }
    if (!first) return this.nearestPlace(anchor);
    const isWayThere = closestView(anchor.view, at => /^(navigation|menu|tablist|search)$/.test(at.role)) !== null;
    return isWayThere || (holdsValue(anchor.view) && !RECORD_KINDS.has(first.kind)) ? undefined : first;
  }

  /**
   * Part of a unit that has the target several times: the smallest box that begins with the anchor and has it too.
   * @param {View[]} path from the unit down to the anchor
   * @param {Anchor} anchor
   */
  captionedPlace(path, anchor) {
    for (const view of path.slice(1).reverse()) {
      if (this.holdsTarget(view))
        return this.placeIn({ root: view, start: view, kind: '', peers: [] }, { ...anchor, isWhole: true });
      if (!comesFirst(view)) break;
    }
    return undefined;
  }

  /**
   * Whether it only describes the card around it, as an item of a product's list of features does.
   * @param {Unit} unit
   */
  isMereDetail({ root, kind, peers }) {
    const hasControls = (/** @type {View|string} */ view) =>
      typeof view !== 'string' && (view.control || view.controlCount > 0);
    if (/^(row|dialog|alertdialog|iframe)$/.test(kind) || peers.some(peer => this.holdsTarget(peer))) return false;
    return kind === 'group' || (!root.children.some(hasControls) && !peers.some(hasControls));
  }

  /**
   * Where nothing marks a unit, it is the smallest box that holds both the anchor and the target.
   * @param {Anchor} anchor
   */
  nearestPlace(anchor) {
    let isFirst = true;
    for (let view = /** @type {View|null} */ (anchor.view); view; view = view.parent) {
      const place = this.placeIn(
        { root: view, start: view, kind: '', peers: [] },
        { ...anchor, isWhole: anchor.isWhole && isFirst },
      );
      if (mayHoldTarget(place)) return place;
      isFirst &&= comesFirst(view);
    }
    return undefined;
  }

  /**
   * @param {Unit} unit
   * @param {Anchor} anchor
   * @returns {PickedPlace}
   */
  placeIn(unit, anchor) {
    const { root, start, kind } = unit;
    const admits = (/** @type {View} */ view) => !belongsToAnother(view, unit, anchor);
    let matches = this.matchesIn(root, admits);
    // What a message or a filter says of a row must not pick the toolbar's "Refund all" above the rows' "Refund".
    if (matches.length > 0 && !isTitle(anchor) && !isOneThing(kind)) {
      const elsewhere = this.matchesIn(root, view => !admits(view));
      matches = matches.filter(own => !elsewhere.some(other => other.view.control && other.rank <= own.rank));
    }
    if (matches.length === 0 && kind === 'row') matches = this.matchesByColumn(root);
    // A table in a cell is part of the row around it, and a branch part of its item.
    if (matches.length === 0 && (kind === 'row' || kind === 'treeitem') && isTitle(anchor))
      matches = this.matchesIn(root);
    const frames = (root.role === 'iframe' ? [root] : outermost(root, view => view.role === 'iframe')).filter(admits);
    return { start, kind, rank: anchor.rank, matches, frames: frames.map(frame => frame.el) };
  }

  /** @param {View} row */
  matchesByColumn(row) {
    const { text, purpose } = this;
    const matches = text === undefined ? [] : matchColumn(row, text, purpose, this.page.namer);
    if (takesValue(purpose) || matches.length === 0) return matches;
    // An empty cell of the column "Refund" is no Refund button.
    const cells = (row.table?.body ?? []).flatMap(cellsIn).filter(cell => cell.role === 'gridcell');
    return cells.some(cell => cell.controlCount > 0 && this.holdsTarget(cell)) ? [] : matches;
  }
}

/**
 * Whether the anchor names all of its unit, rather than being one of the things that are said in it.
 * @param {Anchor} anchor
 */
function isTitle({ view, isWhole }) {
  if (
    closestView(view, at => /^(alert|status|log)$/.test(at.role) && at !== view) ||
    (view.textLength > 0 && /^(status|log)$/.test(view.role))
  )
    return false;
  return (
    isWhole ||
    closestView(view, at => at.role === 'heading' || /^(legend|caption|figcaption|summary|dt)$/.test(at.tag)) !== null
  );
}

/**
 * Whether a view of the unit lies in a row or card that the anchor has nothing to do with.
 * @param {View} view
 * @param {Unit} unit
 * @param {Anchor} anchor
 */
function belongsToAnother(view, { start, kind }, anchor) {
  const isNamed = isTitle(anchor) || start === anchor.view;
  for (let at = /** @type {View|null} */ (view); at && at !== start && !holdsView(at, anchor.view); at = at.parent) {
    const saysMore = at.looseLength > (view.control ? 0 : view.looseLength) || (at.role === 'row' && at !== view);
    if (!saysMore) continue;
    if (RECORD_KINDS.has(at.role) && (at.role === kind || !(isNamed || kind.endsWith('dialog')))) return true;
    const isCard = at.block && (headsIn(at).length > 0 || hasLikeSibling(at) || !holdsValue(view));
    if (!isNamed && !isOneThing(kind) && isCard) return true;
    // A reply is a card inside the card that it answers.
    if (
      kind === 'card' &&
      at.tag === start.tag &&
      at.el.classList[0] !== undefined &&
      at.el.classList[0] === start.el.classList[0] &&
      at.multiline
    )
      return true;
  }
  return false;
}
