// Per-document element numbers. They are held weakly, so that an id never keeps an element alive.

import { isInDocument } from '../dom/tree.js';

/** @typedef {{id: number, ref: WeakRef<Element>, href?: string | null}} IdRecord */

/** @type {WeakMap<Element, IdRecord>} */
const recordByElement = new WeakMap();
/** @type {Map<number, IdRecord>} */
const recordById = new Map();
let lastIssuedId = 0;
let nextSweepSize = 50_000;

/** @param {Element} el */
function recordOf(el) {
  let record = recordByElement.get(el);
  if (record) return record;
  record = { id: ++lastIssuedId, ref: new WeakRef(el) };
  recordByElement.set(el, record);
  recordById.set(record.id, record);
  if (recordById.size > nextSweepSize) sweepRecords();
  return record;
}

function sweepRecords() {
  for (const [id, record] of recordById) if (!record.ref.deref()) recordById.delete(id);
  nextSweepSize = Math.max(nextSweepSize, recordById.size * 2);
}

/** @param {Element} el */
export function idOf(el) {
  return recordOf(el).id;
}

/**
 * @param {number} id
 * @returns {Element|undefined}
 */
export function liveElement(id) {
  const el = recordById.get(id)?.ref.deref();
  return el && isInDocument(el) ? el : undefined;
}

export function issuedCount() {
  return lastIssuedId;
}

/**
 * It is kept after the link has gone, to compare with one that is drawn in its place.
 * @type {(link: Element, href: string | null) => void}
 */
export const noteHref = (link, href) => void (recordOf(link).href = href);

/** @param {{old: number, now: number}} ids */
export const leadAlike = ({ old, now }) =>
  recordById.has(old) && recordById.get(old)?.href === recordById.get(now)?.href;
