// A grid's cell, which takes text through an editor that it opens.

import { idOf, liveElement } from '../boot/ids.js';
import { rectOf, rectsOverlap } from '../dom/geometry.js';
import { cut, normalize } from '../dom/strings.js';
import { activeElement, selectWithin } from '../dom/tree.js';
import { fieldKind } from '../model/fields.js';
import { modelOf } from '../model/page.js';
import { plainText } from '../model/text.js';
import { fidelityOf, lettersOf } from './fidelity.js';
import { MAX_VALUE_CHARS } from './field.js';

/** @import { Fidelity } from '../calls.js' */

/** An editor that pops up lies at most this far from its cell. */
const EDITOR_GAP_PX = 16;

/**
 * The field that has the focus, if it is at the cell. Some grids draw another cell in its place.
 * @param {{cell: number}} request
 */
export function focusedEditor({ cell }) {
  const [focus, drawn] = [activeElement(), liveElement(cell)];
  if (!focus || /^(stepped|screen|cell|readonly|other)$/.test(fieldKind(focus))) return undefined;
  if (!drawn) return focus.closest('[role=gridcell]') ? idOf(focus) : undefined;
  const { x, y, width, height } = rectOf(drawn);
  const around = new DOMRect(
    x - EDITOR_GAP_PX,
    y - EDITOR_GAP_PX,
    width + 2 * EDITOR_GAP_PX,
    height + 2 * EDITOR_GAP_PX,
  );
  return rectsOverlap(rectOf(focus), around) ? idOf(focus) : undefined;
}

/**
 * What a cell says, without the buttons that it shows while it is selected.
 * @param {Element} cell
 */
export function wordsInCell(cell) {
  const { root } = modelOf(cell);
  return root
    ? cut(
        plainText(root, inner => inner.tag === 'button' || inner.unseen !== ''),
        MAX_VALUE_CHARS,
      )
    : '';
}

/**
 * @param {Element} cell
 * @param {{entered: string, before: string}} request
 * @returns {{fidelity: Fidelity, value: string}}
 */
export function readCell(cell, { entered, before }) {
  const value = wordsInCell(cell);
  const isStillOpen = [...selectWithin(cell, 'input,textarea')].some(field => field.checkVisibility());
  const isUnchanged = value === before && lettersOf(value) !== lettersOf(entered);
  return { value, fidelity: isStillOpen || isUnchanged ? 'rejected' : fidelityOf(value, normalize(entered), true) };
}
