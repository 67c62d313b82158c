// Finds a row's field or cell by the header of its column.

import { rectOf } from '../dom/geometry.js';
import { normalize } from '../dom/strings.js';
import { cellsIn, outermost } from '../model/grids.js';
import { closestView, drawnText } from '../model/view.js';
import { TIER, Wanted, suits } from './find.js';

/** @import { View } from '../model/view.js' */
/** @import { Match, Purpose } from './find.js' */

/** @param {View} row */
export const tableAround = row => closestView(row, at => /^(table|grid|treegrid)$/.test(at.role));

/**
 * @param {View} row
 * @param {string} text
 * @param {Purpose} purpose
 * @returns {Match[]}
 */
export function matchColumn(row, text, purpose) {
  const [table, wanted] = [tableAround(row), new Wanted(text)];
  const headers = table ? outermost(table, view => view.role === 'columnheader') : [];
  return headers
    .filter(header => wanted.rank(normalize(drawnText(header))) < 2)
    .flatMap(header => {
      const above = rectOf(header.el);
      const cells = cellsIn(row).filter(
        ({ el }) => Math.abs(rectOf(el).left - above.left) < 3 && Math.abs(rectOf(el).width - above.width) < 3,
      );
      // Only a grid's cells do anything when they are clicked or typed to.
      const fields =
        purpose === 'field' || purpose === 'check'
          ? cells.flatMap(cell => outermost(cell, view => view.control && suits(view, purpose)))
          : [];
      const views =
        fields.length > 0
          ? fields
          : cells.filter(cell => cell.role === 'gridcell' && /^(click|any|field)$/.test(purpose));
      return views.map(view => ({ el: view.el, view, rank: 1, tier: TIER.text }));
    });
}
