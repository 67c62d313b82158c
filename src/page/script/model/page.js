// The model of a page: what it shows, as a tree of views, with its tables laid out and its labels tied to their controls.
// Every reader and every target uses it, so that they agree.

import { knownTrees } from '../boot/changes.js';
import { cut } from '../dom/strings.js';
import {
  activeElement,
  baseUrlOf,
  containsDeep,
  pageRoot,
  pageTitle,
  selectAll,
  selfAndAncestors,
  shownSource,
} from '../dom/tree.js';
import { removeTwins } from './aria-hidden.js';
import { nameColumns } from './columns.js';
import { fillInCounters } from './counters.js';
import { joinEditors } from './editors.js';
import { holdsValue } from './fields.js';
import { elementsWithGeneratedText } from './generated.js';
import { markCanvases } from './graphics.js';
import { arrangeGrid, countSets, estimateRows, joinFrozenTables } from './grids.js';
import { labelsOf } from './labels.js';
import { isNativeModal, topModal } from './modal.js';
import { MAX_NAME_CHARS, Namer } from './names.js';
import { CHECKABLE_ROLES, roleOf } from './roles.js';
import { withoutSplitSecrets } from './secret-places.js';
import { findTables, isTableView } from './tables.js';
import { plainText } from './text.js';
import { readTrees } from './trees.js';
import { resolveUnseen } from './unseen.js';
import { addToCounts, closestView, eachView, holdsView, isInModel, newView, outermost, removeView } from './view.js';
import { hiderOf, isOperatedByLabel } from './visibility.js';
import { Walk, WalkBudget } from './walk.js';

/** @import { Findings } from './findings.js' */
/** @import { Table } from './tables.js' */
/** @import { View } from './view.js' */

/** @type {WeakRef<PageModel> | undefined} */
let latestWhole;

/** The whole page as it was last read, unless its memory has been taken back. */
export const latestModel = () => latestWhole?.deref();

export class PageModel {
  /** @type {Map<Element, View> | undefined} */
  #views;

  /**
   * @param {View|null} root
   * @param {Findings} found
   * @param {Table[]} tables
   * @param {boolean} incomplete
   */
  constructor(root, found, tables, incomplete) {
    this.root = root;
    /** The page is too large, and its end was not read. */
    this.incomplete = incomplete;
    this.namer = new Namer();
    for (const label of found.labels) this.namer.views.set(label.el, label);
    /** The elements whose text only repeats a control's name, and that control. */
    this.captions = captionsOf(found.fields, this.namer);
    /** Those that hold data, in reading order and outer ones first. */
    this.tables = tables;
    this.title = pageTitle();
    this.focused = activeElement();
    this.baseUrl = baseUrlOf(document);
  }

  /** @param {Element} el */
  viewOf(el) {
    if (!this.#views) {
      const views = (this.#views = new Map());
      if (this.root) eachView(this.root, view => views.has(view.el) || views.set(view.el, view));
    }
    return this.#views.get(el);
  }

  /**
   * The element's view, or else that of the nearest box around it that is shown.
   * @param {Element} el
   */
  viewAround(el) {
    return selfAndAncestors(el)
      .map(at => this.viewOf(at))
      .find(Boolean);
  }
}

/**
 * Reads the page, or the part of it under `scope`, in time that is linear in its size.
 * @param {Element} [scope]
 */
export function modelOf(scope) {
  let { walk, root } = walkFrom(scope, topModal());
  // The walk itself may have found a dialog, in a shadow root.
  const modal = walk.found.hasDialog ? topModal() : walk.modal;
  if (modal !== walk.modal) ({ walk, root } = walkFrom(scope, modal));
  if (root) revise(walk, root);
  const page = new PageModel(root, walk.found, layOutTables(walk.found), walk.budget.isSpent);
  if (!scope) latestWhole = new WeakRef(page);
  return page;
}

/**
 * @param {Element|undefined} scope
 * @param {Element|null} modal
 */
function walkFrom(scope, modal) {
  // A small part is read sooner than the whole page is searched for generated text.
  const walk = new Walk(modal, new WalkBudget(), false, scope ? undefined : elementsWithGeneratedText());
  walk.redactedTexts = withoutSplitSecrets();
  let start = scope ?? shownSource() ?? pageRoot();
  if (start && modal && isNativeModal(modal) && containsDeep(start, modal)) start = modal;
  const hider = start ? hiderOf(start, modal) : undefined;
  return { walk, root: start && hider !== undefined ? walk.run(start, hider) : null };
}

/**
 * Corrects the views by what only their surroundings can tell.
 * @param {Walk} walk
 * @param {View} root
 */
function revise(walk, root) {
  const { found } = walk;
  addTopLayer(walk, root);
  fillInCounters(found.counted);
  found.formulas.filter(view => found.drawnFormulas.has(view.el)).forEach(removeView);
  moveReadings(found.readings);
  joinEditors(found.editors);
  removeTwins(found.ariaHidden, root);
  resolveUnseen(walk.paint.unseen, found.fields);
  markCanvases(found.canvases.filter(isInModel));
  readTrees(root);
  found.labels = found.labels.filter(isInModel);
  found.fields = found.fields.filter(isInModel);
  addHiddenInputs(found);
}

/**
 * Joins what a grid draws in pieces, counts its rows, and gives each cell its column.
 * @param {Findings} found
 */
function layOutTables(found) {
  const views = [...found.tables.keys()].filter(isInModel);
  views.filter(table => table.annotated && isTableView(table)).forEach(arrangeGrid);
  joinFrozenTables(views.filter(table => table.tag === 'table'));
  countSets(found.setItems);
  found.panes.forEach(estimateRows);
  const tables = findTables(found.tables, found.rows);
  // A header that another table has taken for its own lines up with that table's rows.
  nameColumns(
    [...found.headerRows].filter(row => !row.table || holdsView(row.table.view, row)),
    found.boards,
  );
  return tables;
}

/**
 * A popover is seen even if a box around it is not. It is then read by itself, after the rest.
 * @param {Walk} walk
 * @param {View} root
 */
function addTopLayer(walk, root) {
  for (const popover of knownTrees().flatMap(tree => [...selectAll(tree, ':popover-open')])) {
    if (popover === root.el || !containsDeep(root.el, popover) || hiderOf(popover, walk.modal) !== null) continue;
    const [known] = outermost(root, view => view.el === popover);
    if (known?.shown && known.parent && !closestView(known.parent, at => at.unseen !== '')) continue;
    if (known) removeView(known);
    const view = walk.run(popover, null);
    if (!view) continue;
    view.parent = root;
    root.children.push(view);
    addToCounts(view, 1);
  }
}

/**
 * The readings that stand over a word's characters would split the word, so they follow its paragraph or its control.
 * @param {View[]} readings
 */
function moveReadings(readings) {
  const holderOf = (/** @type {View} */ reading) =>
    closestView(reading, at => at !== reading && (at.block || at.control || !at.parent));
  for (const [holder, own] of Map.groupBy(readings.filter(isInModel), holderOf)) {
    if (!holder) continue;
    const words = Map.groupBy(own, reading => reading.parent).values();
    const text = words
      .map(parts => parts.map(part => plainText(part)).join(''))
      .toArray()
      .join(' ');
    own.forEach(removeView);
    const note = { kind: 'reading', text: cut(text, MAX_NAME_CHARS) };
    holder.children.push(Object.assign(newView(own[0].el, 'rt', holder), { note, holdsNote: true }));
    for (let at = /** @type {View|null} */ (holder); at; at = at.parent) at.holdsNote = true;
  }
}

/**
 * Puts each hidden input that is worked through a shown label at the start of that label.
 * @param {Findings} found
 */
function addHiddenInputs({ labels, fields }) {
  if (labels.length === 0) return;
  const present = new Set(fields.map(field => field.el));
  for (const label of labels) {
    const { control } = /** @type {HTMLLabelElement} */ (label.el);
    if (!control || present.has(control) || !isOperatedByLabel(control)) continue;
    const view = Object.assign(newView(control, 'input', label), {
      role: roleOf(control),
      control: true,
      annotated: true,
    });
    label.children.unshift(view);
    addToCounts(view, 1);
    present.add(control);
    fields.push(view);
  }
}

/**
 * @param {View[]} fields
 * @param {Namer} namer
 */
function captionsOf(fields, namer) {
  /** @type {Map<Element, View>} */
  const captions = new Map();
  for (const field of fields) {
    const takesInput = holdsValue(field) || CHECKABLE_ROLES.has(field.role) || field.tag === 'input';
    if (!takesInput) continue;
    for (const el of [...labelsOf(field.el), ...namer.referencedBy(field)]) {
      const caption = namer.viewOf(el);
      if ((caption.role !== '' && caption.role !== 'clickable') || caption.structured) continue;
      const text = plainText(caption, inner => inner.el === field.el);
      if (!namer.name(field).includes(text)) continue;
      captions.set(el, field);
      // Clicks on a label only pass on to its field.
      if (caption.tag === 'label') Object.assign(caption, { role: '', control: false });
    }
  }
  return captions;
}
