// A grid's cell, which takes text through an editor that it opens.

import { idOf } from '../boot/ids.js';
import { centreOf, elementAt, rectOf, rectsOverlap } from '../dom/geometry.js';
import { normalize } from '../dom/strings.js';
import { activeElement, isInDocument } from '../dom/tree.js';
import { fieldKind } from '../model/fields.js';
import { modelOf } from '../model/page.js';
import { plainText } from '../model/text.js';
import { findBySelector } from '../model/visibility.js';
import { isSameValue } from './same-value.js';
import { intend } from './verdict.js';

/** An editor that was there before lies at most this far from its cell. */
const EDITOR_GAP_PX = 16;

/** @type {{cell: Element, box: DOMRect, before: string, fields: Set<Element>} | undefined} */
let editing;

/**
 * What a cell says, without the buttons that it shows while it is selected.
 * @param {Element} cell
 */
function wordsInCell(cell) {
  const { root } = modelOf(cell);
  return root ? plainText(root, inner => inner.tag === 'button' || inner.unseen !== '') : '';
}

/** @param {Element} cell */
export function beginCell(cell) {
  const fields = new Set(findBySelector('input,textarea,select,[contenteditable],[role=combobox],[role=listbox]'));
  editing = { cell, box: rectOf(cell), before: wordsInCell(cell), fields };
}

/** The field that has the focus, if it has just appeared, or is at the cell. */
export function focusedEditor() {
  const focus = activeElement();
  if (!editing || !focus || /^(stepped|screen|cell|readonly|other)$/.test(fieldKind(focus))) return undefined;
  const { x, y, width, height } = editing.box;
  const gap = EDITOR_GAP_PX;
  const around = new DOMRect(x - gap, y - gap, width + 2 * gap, height + 2 * gap);
  return !editing.fields.has(focus) || rectsOverlap(rectOf(focus), around) ? idOf(focus) : undefined;
}

/** @param {{text: string}} request */
export function intendCell({ text }) {
  if (!editing) return;
  const { cell, box, before } = editing;
  intend({
    // Some grids draw another cell in its place.
    control: () => (isInDocument(cell) ? cell : (elementAt(centreOf(box))?.closest('[role=gridcell]') ?? undefined)),
    judge(drawn) {
      const value = wordsInCell(drawn);
      const isOpen = findBySelector('[role=gridcell] :is(input,textarea)').some(field => drawn.contains(field));
      if (!isOpen && isSameValue(value, text))
        return { outcome: value === normalize(text) ? 'exact' : 'reformatted', value };
      // A grid that sorts by this column has put another row here.
      return drawn === cell || value === before || isOpen || value === ''
        ? { outcome: 'other', value }
        : { outcome: 'gone' };
    },
  });
}
