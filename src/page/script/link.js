// Follows an anchor without running the page's handlers.
import { attribute } from './dom.js';
import { observedHref, unpinHref } from './ids.js';
import { urlIn } from './markdown.js';

/**
 * @param {Element} element
 * @returns {{url: string, changedFrom?: string, refusal?: string}}
 */
export function inspectLink(element) {
  const isAnchor = element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement || element instanceof SVGAElement;
  const href = isAnchor ? (attribute(element, 'href') ?? attribute(element, 'xlink:href')) : null;
  if (href === null) return { url: '', refusal: 'it is not an anchor with an href' };
  const url = urlIn(element, 'href');
  const observed = observedHref(element);
  if (observed !== undefined && observed !== url) {
    // The refusal names the new URL, so any further look at the page confirms it.
    unpinHref(element);
    return { url, changedFrom: observed };
  }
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
 * @param {string} url
 */
export function followLink(element, url) {
  const twin = /** @type {HTMLAnchorElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', 'a'));
  for (const name of ['rel', 'referrerpolicy']) twin.setAttribute(name, attribute(element, name) ?? '');
  twin.href = url;
  twin.target = '_top';
  twin.click();
}
