// Numbers the addresses that each link has had, from 0. Looking at a link changes none of them: the service keeps
// the number that its caller was shown.

import { noteHref } from '../boot/ids.js';
import { attribute, baseUrlOf } from '../dom/tree.js';

const MAX_ADDRESSES_KEPT = 32;

/** @type {WeakMap<Element, {href: string | null, base: string, number: number}[]>} oldest first */
const addressesByLink = new WeakMap();

/**
 * The number of the address that a link has now.
 * @param {Element} link
 * @param {string} [base] the document's base URL, for callers that ask about many links
 */
export function addressNumberOf(link, base = baseUrlOf(link)) {
  const href = attribute(link, 'href') ?? attribute(link, 'xlink:href');
  noteHref(link, href);
  const addresses = addressesByLink.get(link);
  if (!addresses) {
    addressesByLink.set(link, [{ href, base, number: 0 }]);
    return 0;
  }
  const known = addresses.find(address => address.href === href && address.base === base);
  if (known) return known.number;
  const number = addresses[addresses.length - 1].number + 1;
  if (addresses.push({ href, base, number }) > MAX_ADDRESSES_KEPT) addresses.shift();
  return number;
}

/**
 * @param {Element} link
 * @param {number} number
 * @returns {string | undefined} the absolute URL; undefined when the link had none, or it is too long ago
 */
export function addressNumbered(link, number) {
  const address = addressesByLink.get(link)?.find(known => known.number === number);
  if (!address || address.href === null) return undefined;
  return URL.canParse(address.href, address.base) ? new URL(address.href, address.base).href : address.href;
}

/**
 * The absolute URL in an attribute; '' when there is none.
 * @param {Element} el
 * @param {string} name
 */
export function urlIn(el, name) {
  if (name === 'href' && el instanceof HTMLAnchorElement) return el.href.toWellFormed();
  const url = attribute(el, name) ?? attribute(el, `xlink:${name}`);
  const base = baseUrlOf(el);
  return url !== null && URL.canParse(url, base) ? new URL(url, base).href : '';
}
