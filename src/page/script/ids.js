// Per-document element numbers. They are held weakly, so that an id never keeps an element alive.

import { attribute, baseUrlOf, isInDocument } from './dom.js';

/** @typedef {{id: number, ref: WeakRef<Element>, href: string|null, base: string, pinned: boolean}} IdRecord */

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
  record = { id: ++lastIssuedId, ref: new WeakRef(el), href: null, base: '', pinned: false };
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
export function elementOf(id) {
  const el = recordById.get(id)?.ref.deref();
  return el && isInDocument(el) ? el : undefined;
}

export function issuedCount() {
  return lastIssuedId;
}

/**
 * Notes where a link leads as the caller sees it.
 * @param {Element} el
 * @param {string} [base] the document's base URL, for callers that note many links
 */
export function rememberHref(el, base = baseUrlOf(el)) {
  const record = recordOf(el);
  if (record.pinned) return;
  record.href = attribute(el, 'href') ?? attribute(el, 'xlink:href');
  record.base = base;
}

/**
 * Likewise when the caller is shown the URL itself. A snapshot shows none, so it does not replace this one.
 * @param {Element} el
 */
export function pinHref(el) {
  unpinHref(el);
  rememberHref(el);
  recordOf(el).pinned = true;
}

/** @param {Element} el */
export function unpinHref(el) {
  recordOf(el).pinned = false;
}

/**
 * The absolute URL that a link had when it was last shown.
 * @param {Element} el
 * @returns {string|undefined}
 */
export function observedHref(el) {
  const record = recordByElement.get(el);
  if (!record || record.href === null) return undefined;
  // The element's own answer also honours the document's encoding in the query.
  const unchanged = record.href === attribute(el, 'href') && record.base === baseUrlOf(el);
  if (unchanged && el instanceof HTMLAnchorElement) return el.href;
  return URL.canParse(record.href, record.base) ? new URL(record.href, record.base).href : record.href;
}
