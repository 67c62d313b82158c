// Facts about a view that are looked up only when a reader needs them.

import { frameIdOf } from '../boot/bridge.js';
import { idOf } from '../boot/ids.js';
import { isOnScreen, rectOf } from '../dom/geometry.js';
import { attribute } from '../dom/tree.js';
import { addressNumberOf, urlIn } from './addresses.js';
import { isMonospaced } from './sink.js';
import { eachView, outermost } from './view.js';

/** @import { PageModel } from './page.js' */
/** @import { View } from './view.js' */

const MAX_MESSAGE_CHARS = 200;

/** @param {View} view */
export const idOfView = view => idOf(view.el);

/** @param {View} view */
export const rectOfView = view => rectOf(view.el);

/** @type {(view: View, name: 'href' | 'src') => string} absolute; '' when there is none */
export const urlOfView = (view, name) => urlIn(view.el, name);

/** @type {(view: View, page: PageModel) => number} which of its addresses a link has now; 0 for any other view */
export const addressOfView = (view, page) =>
  view.tag === 'a' || view.tag === 'area' ? addressNumberOf(view.el, page.baseUrl) : 0;

/** @type {(view: View, page: PageModel) => boolean} */
export const isFocused = (view, page) => view.el === page.focused;

/** @type {(view: View, page: PageModel) => boolean} Whether its text only repeats a control's name. */
export const isCaption = (view, page) => page.captions.size > 0 && page.captions.has(view.el);

/**
 * @param {View} view one with the role `iframe`
 * @returns {{frameId: string | undefined, inViewport: boolean} | undefined} undefined if it is too small to show anything
 */
export function frameOfView({ el }) {
  const rect = rectOf(el);
  return rect.width < 2 || rect.height < 2 ? undefined : { frameId: frameIdOf(el), inViewport: isOnScreen(rect) };
}

/** @param {View|null} root */
export function shownFrameIds(root) {
  /** @type {string[]} */
  const ids = [];
  if (root) eachView(root, view => view.role === 'iframe' && ids.push(frameOfView(view)?.frameId ?? ''));
  return ids.filter(Boolean);
}

/**
 * Whether a block is code, whose spaces and tabs count.
 * @param {View} view
 */
export function isCode(view) {
  const keepsLayout = view.block && view.keepsLines && view.controlCount === 0 && !view.control && !view.structured;
  return view.tag === 'pre' || (keepsLayout && isMonospaced(view.el));
}

/** @param {View} code */
export function languageOf({ el }) {
  return (
    /\blang(?:uage)?-([\w+#-]+)/.exec(`${attribute(el, 'class')} ${el.querySelector('code')?.className}`)?.[1] ?? ''
  );
}

/**
 * Whether it is a toast or a status line, which says nothing of what the page is about.
 * @param {View} view
 */
export function isPassingMessage(view) {
  if (!view.block || view.textLength > MAX_MESSAGE_CHARS || view.controlCount > 2) return false;
  if (view.role === 'status' || view.role === 'alert') return true;
  const isTitled = () => outermost(view, inner => inner.role === 'heading').length > 0;
  return view.placed && view.role === '' && getComputedStyle(view.el).position === 'fixed' && !isTitled();
}
