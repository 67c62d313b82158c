// A document's snapshot as lines to search: a whole paragraph in each, and with the column heads over each row.

import { cut } from '../dom/strings.js';
import { Columns } from '../model/cells.js';
import { tablesIn } from '../model/tables.js';
import { closestView } from '../model/view.js';
import { MAX_PAGE_CHARS } from '../model/walk.js';
import { Lines } from './lines.js';
import { SnapshotWriter } from './writer.js';

/** @import { PageModel } from '../model/page.js' */

const MAX_SEARCHED_HEAD_CHARS = 60;
/** The service needs many times a line's size to search it. */
const MAX_SEARCHED_LINE_CHARS = 100_000;

/** @param {PageModel} page */
export function searchLines(page) {
  const { root, namer } = page;
  const writer = new SnapshotWriter(page, false);
  const out = (writer.out = new Lines(MAX_SEARCHED_LINE_CHARS));
  // Without a root to weigh them against, blocks of links are not folded.
  writer.root = null;
  if (root) writer.write(root);
  out.end();

  const tables = root ? tablesIn(root).filter(table => table.head.length > 0) : [];
  const tableOfRow = new Map(tables.flatMap((table, index) => [...table.body, ...table.foot].map(row => [row, index])));
  const heads = tables.map(table => {
    const columns = new Columns();
    columns.readHead(table.head, namer);
    return [...columns.names].sort(([a], [b]) => a - b).map(([, name]) => cut(name, MAX_SEARCHED_HEAD_CHARS));
  });
  /** @type {[number, number][]} a line, and which of the heads are over it */
  const rows = [];
  if (tables.length > 0)
    out.owners.forEach((owner, line) => {
      const row = closestView(owner, at => tableOfRow.has(at));
      if (row) rows.push([line, tableOfRow.get(row) ?? 0]);
    });
  const lines = {
    text: out.lines.join('\n'),
    heads,
    rows,
    frames: writer.frames.map(frame => frame.frameId),
    slots: writer.frames,
    movedLinks: writer.movedLinks,
    hasUndrawnRows: out.owners.some(owner => owner.rows !== ''),
    incomplete: page.incomplete || out.chars > MAX_PAGE_CHARS,
  };
  return { lines, owners: out.owners };
}
