// Scrolls the pane that a wheel would.
import { topModal } from '../dom/modal.js';
import { boxOf, centreOf, elementAt, selfAndAncestors } from '../dom/point.js';
import { extentOf, pageRoot } from '../dom/tree.js';
import { nextFrame } from '../tab/settle.js';

/** @typedef {import('../dom/point.js').Point} Point */

/**
 * @param {Element} element
 * @param {Point} by
 */
function canScroll(element, { x, y }) {
  const isPage = element === document.scrollingElement;
  const styles = (isPage ? [document.documentElement, pageRoot() ?? element] : [element]).map(at => getComputedStyle(at));
  const allows = (/** @type {'overflowX' | 'overflowY'} */ axis) =>
    isPage ? styles.every(style => !/hidden|clip/.test(style[axis])) : /auto|scroll/.test(styles[0][axis]);
  if (!isPage && element === document.documentElement) return false;
  const down = y && allows('overflowY') && extentOf(element, 'scrollHeight') > extentOf(element, 'clientHeight');
  return down || (x && allows('overflowX') && extentOf(element, 'scrollWidth') > extentOf(element, 'clientWidth'));
}

/**
 * The nearest box that scrolls that way: the element itself, one around it, or the page.
 * @param {Element} element
 * @param {Point} by
 */
export function paneAround(element, by) {
  return selfAndAncestors(element).find(at => canScroll(at, by));
}

/**
 * @param {Element} pane
 * @param {Point} by
 * @returns {Promise<boolean>} Whether it moved.
 */
export async function movePane(pane, by) {
  const place = () => `${extentOf(pane, 'scrollLeft')} ${extentOf(pane, 'scrollTop')}`;
  const before = place();
  Element.prototype.scrollBy.bind(pane)({ left: by.x, top: by.y, behavior: 'instant' });
  const moved = place() !== before;
  await nextFrame();
  return moved;
}

/**
 * @param {Element | undefined} target Without one, the page, or the pane in its middle if a dialog is open or the
 *   page does not scroll.
 * @param {Point} by
 * @returns {Promise<'moved' | 'atEnd' | {noPane: Point}>}
 */
export async function scrollPane(target, by) {
  const middle = target ? centreOf(boxOf(target)) : { x: innerWidth / 2, y: innerHeight / 2 };
  const starts = target ? [target] : [topModal() ? null : document.scrollingElement, elementAt(middle)];
  const pane = starts.map(start => start && paneAround(start, by)).find(Boolean);
  if (!pane) return { noPane: middle };
  return (await movePane(pane, by)) ? 'moved' : 'atEnd';
}
