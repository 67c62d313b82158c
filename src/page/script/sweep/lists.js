// Which parts of a document may show more when they are scrolled.

import { idOf } from '../boot/ids.js';
import { extentOf, rectOf } from '../dom/geometry.js';
import { shownFrameIds } from '../model/lookups.js';
import { modelOf } from '../model/page.js';
import { closestView, eachView, partsOf, statedNumber } from '../model/view.js';
import { roomOf, sidewaysPaneOf, upDownPaneOf, wheeledBoxOf, windowOf } from './panes.js';

/** @import { Table } from '../model/tables.js' */
/** @import { View } from '../model/view.js' */

const MAX_SWEPT_LISTS = 20;
const LEAST_STACKED_ROWS = 4;

/**
 * Those that are known to be partly drawn come first. The scope or the page is last.
 * @param {Element} [scope]
 */
export function findLists(scope) {
  const { root } = modelOf(scope);
  /** @type {Record<'partial' | 'possible', Element[]>} */
  const found = { partial: [], possible: [] };
  if (root)
    eachView(root, view => {
      if (view.parent && closestView(view.parent, at => at.rows !== '')) return;
      if (view.rows) found.partial.push(view.el);
      else if (view.textLength === 0) return;
      else if (view.scrolls) found.possible.push(view.el);
      else found.possible.push(...boxAroundStack(view));
    });
  const lists = [...new Set([...found.partial, ...found.possible])].slice(0, MAX_SWEPT_LISTS);
  return { lists: [...new Set([...lists, ...(root ? [root.el] : [])])].map(idOf), frames: shownFrameIds(root) };
}

/** @param {View} view */
function boxAroundStack(view) {
  const rows = view.children.length < LEAST_STACKED_ROWS || view.sideBySide ? [] : partsOf(view);
  if (rows.length < LEAST_STACKED_ROWS || !rows.every(row => row.block && row.tag === rows[0].tag)) return [];
  const box = wheeledBoxOf(rows[0].el, heightOfRows(rows));
  return box ? [box] : [];
}

/** @param {View[]} rows */
const heightOfRows = rows => rectOf(rows[rows.length - 1].el).bottom - rectOf(rows[0].el).top;

/**
 * @param {Table} table
 * @returns {'whole' | 'mayGrow' | 'partial'} a table at the very end of its pane may load more rows there
 */
export function drawnPartOf({ view, head, body, foot }) {
  const rows = body.filter(row => row.textLength > 0 || row.controlCount > 0);
  const count = statedNumber(view, 'aria-rowcount');
  if (count < 0 || view.rows !== '' || (count > 0 && rows.length === 0 && count > head.length + body.length))
    return 'partial';
  if (rows.length === 0) return 'whole';
  const sample = rows[rows.length >> 1];
  if (sidewaysPaneOf(sample)) return 'partial';
  if (count > 0) return 'whole';
  const [pane, span] = [upDownPaneOf(sample.el), heightOfRows(rows)];
  const edges = [head, foot].reduce((sum, group) => sum + (group.length > 0 ? heightOfRows(group) : 0), 0);
  if (wheeledBoxOf(sample.el, span + edges)) return 'partial';
  if (!pane) return 'whole';
  const [room, shown, pitch] = [roomOf(view.el, pane), windowOf(pane), span / rows.length];
  // Empty space around rows that a script places, or between spacers, is kept for others. Elsewhere a little is a margin.
  const isManaged =
    closestView(sample, at => at.placed) !== null ||
    [body[0], body[body.length - 1]].some(row => row.textLength === 0 && rectOf(row.el).height > 1.5 * pitch);
  const margin = isManaged && pane !== document.scrollingElement ? 2 * pitch : shown.height;
  if (span + edges > shown.height * 0.8 && room.bottom - room.top - span - edges > margin) return 'partial';
  const end = shown.top - extentOf(pane, 'scrollTop') + extentOf(pane, 'scrollHeight');
  return end - rectOf(view.el).bottom < shown.height ? 'mayGrow' : 'whole';
}
