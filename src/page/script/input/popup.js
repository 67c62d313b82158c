// The options of a select that gives them no role: the rows of whatever it has opened beside itself.

import { elementAt, rectOf } from '../dom/geometry.js';
import { containsDeep, selectWithin, selfAndAncestors, textContentOf } from '../dom/tree.js';
import { isPainted } from '../model/sight.js';
import { frameOf } from './frame.js';

const GAPS_PX = [14, 30];
const MAX_POPUP_ELEMENTS = 3000;

/** @type {{widget: Element, earlier: Element[]} | undefined} */
let opening;

/**
 * The boxes that float just under or over a field.
 * @param {Element} widget
 */
function floatingBeside(widget) {
  const { left, width, top, bottom } = rectOf(frameOf(widget));
  const x = left + Math.min(width / 2, GAPS_PX[1]);
  return GAPS_PX.flatMap(gap => [bottom + gap, top - gap]).flatMap(y => {
    const hit = elementAt({ x, y });
    const around = hit ? [...selfAndAncestors(hit)].filter(at => !containsDeep(at, widget)) : [];
    return around.findLast(at => /absolute|fixed/.test(getComputedStyle(at).position)) ?? [];
  });
}

/**
 * What floats beside a closed widget is not its list.
 * @param {Element} widget
 */
export function beforeOpening(widget) {
  opening = { widget, earlier: widget.ariaExpanded === 'true' ? [] : floatingBeside(widget) };
}

/** @param {Element} widget */
export function rowsBeside(widget) {
  const earlier = opening?.widget === widget ? opening.earlier : widget.ariaExpanded === 'true' ? [] : undefined;
  const popup = earlier && floatingBeside(widget).find(box => !earlier.includes(box));
  if (!popup) return [];
  const drawn = [...selectWithin(popup, '*')].slice(0, MAX_POPUP_ELEMENTS).filter(isPainted);
  // The rows are the outermost elements that have text, and no line of it above another.
  const isRow = (/** @type {Element} */ el) => {
    const lines = [...el.querySelectorAll('*')].filter(inner => textContentOf(inner).trim()).map(rectOf);
    const isOneLine = Math.max(...lines.map(line => line.top)) < Math.min(...lines.map(line => line.bottom));
    return textContentOf(el).trim() !== '' && isOneLine;
  };
  const stated = drawn.filter(el => el.ariaSelected !== null);
  const rows = stated.length > 0 ? stated : drawn.filter(isRow);
  return rows.filter(row => !rows.some(outer => outer !== row && outer.contains(row)));
}
