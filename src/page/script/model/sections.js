// Headings, and the parts of a page that they stand over.

import { headingLevelOf } from './lists.js';
import {
  NEAR_SIBLINGS,
  RECORD_KINDS,
  areAlike,
  asPiece,
  familyOf,
  hasPeers,
  isRecordSized,
  separateTexts,
} from './records.js';
import { drawnText } from './text.js';
import { childViewsOf, outermost } from './view.js';

/** @import { Namer } from './names.js' */
/** @import { Unit } from './units.js' */
/** @import { View } from './view.js' */

/** A term of a description list heads what follows it, below any heading. */
const TERM_LEVEL = 7;

/** @type {(view: View) => boolean} */
const isHead = view => view.role === 'heading' || view.tag === 'dt';

/** @type {WeakMap<View, View[]>} */
const headsByView = new WeakMap();
/** @type {WeakMap<View, View | undefined>} */
const headsBefore = new WeakMap();

/** @param {View} view */
export function headsIn(view) {
  if (!headsByView.has(view)) headsByView.set(view, isHead(view) ? [view] : outermost(view, isHead));
  return headsByView.get(view) ?? [];
}

/** @type {(view: View) => number} */
const levelOfHeadsIn = view =>
  headsIn(view).reduce(
    (least, head) => Math.min(least, head.tag === 'dt' ? TERM_LEVEL : headingLevelOf(head)),
    Infinity,
  );

/**
 * The nearest box before a view that has one heading, and is not a record like it. Known for all siblings in one pass.
 * @param {View} view
 * @param {View} parent
 */
function headBefore(view, parent) {
  if (!headsBefore.has(view)) {
    /** @type {View[]} the boxes with a heading so far; of a run that are alike, only the last */
    const heads = [];
    for (const part of familyOf(parent).views) {
      headsBefore.set(
        part,
        heads.slice(-NEAR_SIBLINGS).findLast(head => !areAlike(head, part)),
      );
      if (headsIn(part).length !== 1) continue;
      if (heads.length > 0 && areAlike(heads[heads.length - 1], part)) heads.pop();
      heads.push(part);
    }
  }
  return headsBefore.get(view);
}

/**
 * Names and headings of all that is around a box, and the first texts of the records around it. The nearest first.
 * @param {View} box
 * @param {Namer} namer
 * @returns {string[]}
 */
export function captionsOver(box, namer) {
  const captions = [];
  for (let inner = box, at = box.parent; at; inner = at, at = at.parent) {
    const head = headBefore(inner, at);
    const first = isRecordSized(at) && (RECORD_KINDS.has(at.role) || hasPeers(at)) ? separateTexts(at, inner)[0] : '';
    captions.push(
      head ? drawnText(headsIn(head)[0]) : '',
      at.annotated || at.tag === 'fieldset' || at.tag === 'table' ? namer.name(at) : '',
      first ?? '',
    );
  }
  return [...new Set(captions.map(asPiece).filter(Boolean))];
}

/**
 * The headings that a view stands under, the nearest first. A count in brackets is no part of one.
 * @param {View} view
 */
export function headingsOver(view) {
  const headings = [];
  for (let inner = view, at = view.parent; at; inner = at, at = at.parent) {
    const before = headBefore(inner, at);
    const head = before && headsIn(before)[0];
    if (head?.role === 'heading') headings.push(asPiece(drawnText(head).replace(/\(\d+\)/g, '')));
  }
  return headings.filter(Boolean);
}

/**
 * @param {View} parent
 * @param {(View|string)[]} children
 * @returns {View}
 */
export const runOf = (parent, children) => ({ ...parent, role: '', control: false, annotated: false, children });

/**
 * From a heading to the next that is no lower, where nothing else parts them.
 * @param {View} view
 * @returns {Unit|undefined}
 */
export function sectionAround(view) {
  const { parent } = view;
  if (!parent) return undefined;
  const parts = childViewsOf(parent);
  const isOnlyHead = (/** @type {View} */ part) =>
    headsIn(part).length === 1 && part.looseLength <= headsIn(part)[0].looseLength;
  const start = headsIn(view).length > 0 ? view : parts.slice(0, parts.indexOf(view)).findLast(isOnlyHead);
  if (!start) return undefined;
  const level = levelOfHeadsIn(start);
  const rivals = new Set(parts.filter(part => part !== start && levelOfHeadsIn(part) <= level));
  if (rivals.size === 0) return undefined;
  if (!isOnlyHead(start)) return { root: view, start, kind: 'section', peers: [...rivals] };
  const following = parent.children.slice(parent.children.indexOf(start));
  const end = following.findIndex(child => typeof child !== 'string' && rivals.has(child));
  const run = new Set(end < 0 ? following : following.slice(0, end));
  // Two headings with nothing between them are one title.
  if (!run.has(view) || (start.controlCount === 0 && [...run].every(child => child === start || child === ' ')))
    return undefined;
  return {
    root: runOf(parent, end < 0 ? following : following.slice(0, end)),
    start,
    kind: 'section',
    peers: parts.filter(part => !run.has(part)),
  };
}

/**
 * @param {View} view
 * @param {Namer} namer
 * @returns {string}
 */
export function firstHeadingText(view, namer) {
  for (const child of view.children) {
    if (typeof child === 'string' || child.textLength === 0 || child.tag === 'section' || child.tag === 'article')
      continue;
    const text = child.role === 'heading' || child.tag === 'fieldset' ? namer.name(child) : '';
    const found = text || firstHeadingText(child, namer);
    if (found) return found;
  }
  return '';
}
