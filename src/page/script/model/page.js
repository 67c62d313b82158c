// The shown page as views, with labels tied to their controls.

import { normalize } from '../dom/strings.js';
import { containsDeep, pageRoot } from '../dom/tree.js';
import { removeTwins } from './aria-hidden.js';
import { nameColumns } from './columns.js';
import { joinEditors } from './editors.js';
import { markCanvases } from './graphics.js';
import { arrangeGrid, countSets, estimateRows, joinFrozenTables } from './grids.js';
import { labelsOf } from './labels.js';
import { isNativeModal, topModal } from './modal.js';
import { Namer, holdsValue } from './names.js';
import { CHECKABLE_ROLES, roleOf } from './roles.js';
import { resolveUnseen } from './unseen.js';
import { drawnText, isInModel, newView } from './view.js';
import { isOperatedByLabel, veilOver } from './visibility.js';
import { Walk } from './walk.js';

/** @import { View } from './view.js' */

/**
 * @typedef {object} PageModel
 * @property {View|null} root
 * @property {Namer} namer
 * @property {Map<Element, View>} captions the elements whose text only repeats a control's name, and that control
 * @property {boolean} incomplete
 */

const WALK_BUDGET_MS = 2000;

/** @type {WeakRef<PageModel> | undefined} */
let latestWhole;

/** The whole page as it was last read, unless its memory has been taken back. */
export const latestModel = () => latestWhole?.deref();

/**
 * @param {Element} [scope]
 * @returns {PageModel}
 */
export function modelOf(scope) {
  let { walk, root } = walkFrom(scope, topModal());
  // The walk itself may have found a dialog, in a shadow root.
  const modal = walk.metDialog ? topModal() : walk.modal;
  if (modal !== walk.modal) ({ walk, root } = walkFrom(scope, modal));
  if (root) revise(walk, root);
  const namer = new Namer();
  for (const label of walk.labels) namer.views.set(label.el, label);
  addHiddenInputs(walk);
  const page = { root, namer, captions: captionsOf(walk.fields, namer), incomplete: walk.incomplete };
  if (!scope) latestWhole = new WeakRef(page);
  return page;
}

/**
 * Corrects the views by what only their surroundings can tell.
 * @param {Walk} walk
 * @param {View} root
 */
function revise(walk, root) {
  const { found } = walk;
  joinEditors(found.editors);
  removeTwins(found.ariaHidden, root);
  resolveUnseen(walk.paint.unseen, walk.fields);
  markCanvases(found.canvases.filter(isInModel));
  found.grids.filter(isInModel).forEach(arrangeGrid);
  joinFrozenTables(found.tables.filter(isInModel));
  countSets(found.setItems);
  found.panes.forEach(estimateRows);
  nameColumns([...found.headerRows], found.boards);
  walk.labels = walk.labels.filter(isInModel);
  walk.fields = walk.fields.filter(isInModel);
}

/**
 * @param {Element|undefined} scope
 * @param {Element|null} modal
 */
function walkFrom(scope, modal) {
  const walk = new Walk(modal, performance.now() + WALK_BUDGET_MS, false);
  let start = scope ?? pageRoot();
  if (start && modal && isNativeModal(modal) && containsDeep(start, modal)) start = modal;
  const veil = start ? veilOver(start, modal) : undefined;
  return { walk, root: start && veil !== undefined ? walk.run(start, veil) : null };
}

/**
 * Puts each hidden input that is worked through a shown label at the start of that label.
 * @param {Walk} walk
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
    for (let at = view.parent; at; at = at.parent) at.controlCount++;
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
      const text = normalize(drawnText(caption, inner => inner.el === field.el));
      if (!namer.name(field).includes(text)) continue;
      captions.set(el, field);
      // Clicks on a label only pass on to its field.
      if (caption.tag === 'label') Object.assign(caption, { role: '', control: false });
    }
  }
  return captions;
}
