// Scrolls the pane that a wheel would.
import { boxOf, centreOf, elementAt, selfAndAncestors } from './point.js';
import { nextFrame } from './settle.js';

/**
 * @param {Element} element
 * @param {{x: number, y: number}} by
 */
function canScroll(element, { x, y }) {
  if (element === document.scrollingElement) {
    return (y && element.scrollHeight > innerHeight) || (x && element.scrollWidth > innerWidth);
  }
  const { overflowX, overflowY } = getComputedStyle(element);
  const down = y && /auto|scroll/.test(overflowY) && element.scrollHeight > element.clientHeight;
  return down || (x && /auto|scroll/.test(overflowX) && element.scrollWidth > element.clientWidth);
}

/**
 * @param {Element | undefined} target Without one, the page, or the pane in its middle if the page does not scroll.
 * @param {{x: number, y: number}} by
 * @returns {Promise<'moved' | 'atEnd' | {noPane: import('./point.js').Point}>}
 */
export async function scrollPane(target, by) {
  const middle = target ? centreOf(boxOf(target)) : { x: innerWidth / 2, y: innerHeight / 2 };
  const start = target ?? elementAt(middle);
  const around = start ? [...selfAndAncestors(start)] : [];
  const page = document.scrollingElement ? [document.scrollingElement] : [];
  const pane = (target ? [...around, ...page] : [...page, ...around]).find(element => canScroll(element, by));
  if (!pane) return { noPane: middle };
  const { scrollLeft, scrollTop } = pane;
  pane.scrollBy({ left: by.x, top: by.y, behavior: 'instant' });
  const moved = pane.scrollLeft !== scrollLeft || pane.scrollTop !== scrollTop;
  await nextFrame();
  return moved ? 'moved' : 'atEnd';
}
