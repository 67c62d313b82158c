// Looks for a target in the row, card, section or dialog that a text or an id picks.

import { containsDeep, selfAndAncestors } from '../dom/tree.js';
import { cellsIn, outermost } from '../model/grids.js';
import { holdsValue } from '../model/names.js';
import { modelOf } from '../model/page.js';
import { closestView, eachView } from '../model/view.js';
import { anchorsOf } from './anchors.js';
import { matchColumn, tableAround } from './column.js';
import { TIER, matchesUnder } from './find.js';
import { RECORD_KINDS, hasLikeSibling, headsIn, unitAt } from './units.js';

/** @import { PageModel } from '../model/page.js' */
/** @import { View } from '../model/view.js' */
/** @import { Anchor } from './anchors.js' */
/** @import { Match, Purpose } from './find.js' */
/** @import { Unit } from './units.js' */

/** @typedef {{text: string, purpose: Purpose} | {elements: Element[]}} Sought */
/**
 * What one anchor picks.
 * @typedef {object} Place
 * @property {View} start
 * @property {string} kind
 * @property {number} rank
 * @property {Match[]} matches
 * @property {Element[]} frames those in it, where the target may be too
 */

/** With more, the text picks nothing anyway. */
const MAX_ANCHORS = 50;

/** @type {(outer: View, inner: View) => boolean} */
const holdsView = (outer, inner) => closestView(inner, at => at === outer) !== null;

/** @type {(view: View) => boolean} */
const comesFirst = view =>
  view.parent?.children.find(child => (typeof child === 'string' ? child.trim() : child.textLength > 0)) === view;

/** @type {(kind: string) => boolean} */
const isOneThing = kind => RECORD_KINDS.has(kind) || kind.endsWith('dialog');

/** @type {(place: Place) => boolean} */
const mayHoldTarget = place => place.matches.length > 0 || place.frames.length > 0;

/**
 * @param {string|Element} within
 * @param {Sought} sought
 * @returns {Place[]} those that match equally well
 */
export function findPlaces(within, sought) {
  const page = modelOf();
  if (!page.root) return [];
  const search = new PlaceSearch(page.root, page, sought);
  if (typeof within !== 'string') return search.placesOfElement(within);
  const anchors = anchorsOf(page.root, page.namer, within);
  for (const rank of [0, 1, 2]) {
    const places = anchors
      .filter(anchor => anchor.rank === rank)
      .slice(0, MAX_ANCHORS)
      .flatMap(anchor => search.placeOf(anchor) ?? []);
    if (places.length > 0) return smallestPlaces(places);
  }
  return [];
}

/** @param {Place[]} places */
function smallestPlaces(places) {
  const distinct = [...Map.groupBy(places, place => place.start).values()].map(
    same => same.find(mayHoldTarget) ?? same[0],
  );
  /** @type {(outer: Place, inner: Place) => boolean} */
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
   * @param {Sought} sought
   */
  constructor(root, page, sought) {
    this.page = page;
    this.sought = sought;
    /** @type {Map<Element, View>} */
    this.views = new Map();
    eachView(root, view => this.views.set(view.el, view));
    /** @type {Map<View, Element[]>} the sought elements, each under the nearest view that is drawn */
    this.given = Map.groupBy('elements' in sought ? sought.elements : [], el => this.viewAround(el) ?? root);
    this.root = root;
    /** @type {Map<View, boolean>} */
    this.holders = new Map();
  }

  /** @param {Element} el */
  viewAround(el) {
    return selfAndAncestors(el)
      .map(at => this.views.get(at))
      .find(Boolean);
  }

  /**
   * @param {View} root
   * @param {(view: View) => boolean} [admits]
   * @returns {Match[]}
   */
  matchesIn(root, admits = () => true) {
    const { sought } = this;
    if ('text' in sought) {
      const matches = matchesUnder(root, this.page, sought.text, sought.purpose, admits);
      // "Refunded" is what is left in a row where the others have their "Refund".
      const isOnlyWords = matches.every(match => match.rank === 2 && !match.view.control);
      if (!isOnlyWords || matches.length === 0) return matches;
      return this.holdsTarget(this.root)
        ? []
        : matches.filter(({ view }) => anchorsOf(view, this.page.namer, sought.text).length > 0);
    }
    /** @type {Match[]} */
    const matches = [];
    eachView(root, view => {
      for (const el of this.given.get(view) ?? [])
        if (admits(view)) matches.push({ el, view, rank: 0, tier: TIER.control });
    });
    return matches;
  }

  /**
   * Whether the target is in it as a control, wherever in it.
   * @param {View} view
   * @returns {boolean}
   */
  holdsTarget(view) {
    const { sought } = this;
    let holds = this.holders.get(view);
    holds ??=
      'text' in sought
        ? (view.control || view.controlCount > 0) &&
          matchesUnder(
            view,
            this.page,
            sought.text,
            sought.purpose,
            inner => inner.control && inner.role !== 'columnheader',
          ).length > 0
        : this.matchesIn(view).length > 0;
    this.holders.set(view, holds);
    return holds;
  }

  /**
   * An id names the box to look in, or a link or cell of it.
   * @param {Element} el
   * @returns {Place[]}
   */
  placesOfElement(el) {
    // The pinned part of a row has given its cells to the whole row.
    const view = this.views.get(el) ?? this.views.values().find(inner => containsDeep(el, inner.el));
    if (!view) return [];
    const anchor = { view, rank: 0, isWhole: true };
    const own = this.placeIn({ root: view, start: view, kind: view.role, peers: [] }, anchor);
    const isPart =
      view.el !== el ||
      /cell$|^rowheader$/.test(view.role) ||
      (view.controlCount === 0 && !view.structured && !view.scrolls && view.role !== 'iframe');
    return [(isPart && !mayHoldTarget(own) && this.placeOf({ ...anchor, isWhole: false })) || own];
  }

  /**
   * @param {Anchor} anchor
   * @returns {Place|undefined} undefined when the anchor is in no row or section, as a menu's link or a message is
   */
  placeOf(anchor) {
    const path = [anchor.view];
    /** @type {Place|undefined} */
    let first;
    for (let view = /** @type {View|null} */ (anchor.view); view; view = view.parent) {
      if (view !== anchor.view) path.unshift(view);
      const unit =
        view.role === 'iframe'
          ? { root: view, start: view, kind: 'iframe', peers: [] }
          : unitAt(path, at => this.holdsTarget(at));
      if (!unit) continue;
      const place = this.placeIn(unit, anchor);
      if (first) place.matches = place.matches.filter(match => match.rank < 2 && match.view.control);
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
   * @returns {Place}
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
    // A table in a cell is part of the row around it.
    if (matches.length === 0 && kind === 'row' && isTitle(anchor)) matches = this.matchesIn(root);
    const frames = (root.role === 'iframe' ? [root] : outermost(root, view => view.role === 'iframe')).filter(admits);
    return { start, kind, rank: anchor.rank, matches, frames: frames.map(frame => frame.el) };
  }

  /** @param {View} row */
  matchesByColumn(row) {
    const [{ sought }, table] = [this, tableAround(row)];
    if (!table || !('text' in sought)) return [];
    const matches = matchColumn(row, sought.text, sought.purpose);
    if (sought.purpose === 'field' || sought.purpose === 'check' || matches.length === 0) return matches;
    // An empty cell of the column "Refund" is no Refund button.
    const cells = outermost(table, view => view.role === 'row')
      .flatMap(cellsIn)
      .filter(cell => cell.role === 'gridcell');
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
