// Finds a row's field or cell by the header of its column.

import { outermost } from '../model/view.js';
import { RANK, Wanted } from '../model/wording.js';
import { TIER, suits, takesValue } from './by-text.js';

/** @import { Purpose } from '../calls.js' */
/** @import { Namer } from '../model/names.js' */
/** @import { View } from '../model/view.js' */
/** @import { Match } from './by-text.js' */

/**
 * @param {View} row
 * @param {string} text
 * @param {Purpose} purpose
 * @param {Namer} namer
 * @returns {Match[]}
 */
export function matchColumn(row, text, purpose, namer) {
  const [{ table }, wanted] = [row, new Wanted(text)];
  if (!table) return [];
  const named = [...table.namedColumns(namer).names].filter(
    ([, name]) => wanted.bestRank([name, ...name.split(' / ')]) < RANK.words,
  );
  const cells = [...new Set(named.flatMap(([column]) => table.cellsOf(row).get(column)?.view ?? []))];
  const fields = takesValue(purpose)
    ? cells.flatMap(cell => outermost(cell, view => view.control && suits(view, purpose)))
    : [];
  // Only a grid's cells do anything when they are clicked or typed to.
  const views =
    fields.length > 0
      ? fields
      : cells.filter(cell => cell.role === 'gridcell' && /^(click|upload|any|field|choice)$/.test(purpose));
  return views.map(view => ({ el: view.el, view, rank: RANK.folded, tier: TIER.text }));
}
