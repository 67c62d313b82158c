// Follows an anchor without running the page's handlers.

import { attribute } from '../dom/tree.js';
import { addressNumberOf, addressNumbered, urlIn } from '../model/addresses.js';

/**
 * @param {Element} element
 * @param {{seenAddress: number}} request
 * @returns {{url: string, changed?: {from?: string}, refusal?: string}}
 */
export function inspectLink(element, { seenAddress }) {
  const isAnchor =
    element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement || element instanceof SVGAElement;
  const href = isAnchor ? (attribute(element, 'href') ?? attribute(element, 'xlink:href')) : null;
  if (href === null) return { url: '', refusal: 'it is not an anchor with an href' };
  const url = urlIn(element, 'href');
  const seen = addressNumbered(element, seenAddress);
  const address = addressNumberOf(element);
  // Another spelling of one address is no change.
  if (address !== seenAddress && seen !== addressNumbered(element, address)) return { url, changed: { from: seen } };
  if (!/^https?:/.test(url)) return { url, refusal: 'it is not an HTTP link' };
  if (attribute(element, 'download') !== null) return { url, refusal: 'it is a download' };
  const target = attribute(element, 'target') || document.querySelector('base[target]')?.getAttribute('target') || '';
  const staysHere = /^(|_self|_top|_parent)$/i.test(target) || (target === window.name && !/^_blank$/i.test(target));
  return staysHere ? { url } : { url, refusal: 'it opens in another window' };
}

/**
 * Clicks a twin that is in no document. No handler can see that, yet the browser sends the referrer and the cookies
 * of a real click.
 * @param {Element} element
 * @param {{url: string}} request
 */
export function followLink(element, { url }) {
  const twin = /** @type {HTMLAnchorElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', 'a'));
  for (const name of ['rel', 'referrerpolicy']) twin.setAttribute(name, attribute(element, name) ?? '');
  twin.href = url;
  twin.target = '_top';
  twin.click();
}
