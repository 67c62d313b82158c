// Which matches are really one, because pressing either does the same.

import { attribute } from '../dom/tree.js';
import { listensForClicks } from '../model/reach.js';
import { recordAround } from '../model/records.js';

/** @import { Namer } from '../model/names.js' */
/** @import { View } from '../model/view.js' */
/** @import { Match } from './by-text.js' */

/**
 * Drops wrappers of other matches, and groups the links that only lead to one place.
 * @param {Match[]} matches
 * @param {Namer} namer
 * @returns {Match[][]} in the order of their first members
 */
export function groupByEffect(matches, namer) {
  /** @type {Set<View>} */
  const wrappers = new Set();
  for (const { view } of matches) for (let at = view.parent; at && !wrappers.has(at); at = at.parent) wrappers.add(at);
  const inner = matches.filter(({ view }) => !wrappers.has(view));
  const byAddress = Map.groupBy(inner, ({ el }) => destinationOf(el) ?? el);
  const served = new Set(
    [...byAddress.values()].filter(links => links.length > 1 && mayShareListener(links, namer)).flat(),
  );
  return [
    ...Map.groupBy(inner, match => (served.has(match) ? match.el : (destinationOf(match.el) ?? match.el))).values(),
  ];
}

/**
 * @param {Element} el
 * @returns {string | undefined} the address of a link that has no script of its own
 */
function destinationOf(el) {
  const isScripted = listensForClicks(el) || /^\s*(#!?\s*$|javascript:|$)/i.test(attribute(el, 'href') ?? '');
  return el instanceof HTMLAnchorElement && !isScripted ? el.href : undefined;
}

/**
 * One listener may serve the links of all the rows of a list. It tells them apart by their data, or by their row.
 * @param {Match[]} links with one address
 * @param {Namer} namer
 */
function mayShareListener(links, namer) {
  const data = new Set(links.map(({ el }) => JSON.stringify(/** @type {HTMLElement} */ (el).dataset)));
  if (data.size === 1 && !attribute(links[0].el, 'href')?.trim().startsWith('#')) return false;
  const records = new Set(links.flatMap(({ view }) => recordAround(view, namer)?.box ?? []));
  return new Set(records.values().map(record => record.parent)).size < records.size;
}
