// The options of a select that gives them no role: the rows of whatever it has opened beside itself.

import { elementAt, rectOf } from '../dom/geometry.js';
import { containsDeep, selectWithin, selfAndAncestors, textContentOf } from '../dom/tree.js';
import { isPainted } from '../model/sight.js';
import { frameOf } from './frame.js';

const GAPS_PX = [14, 30];
const NEIGHBOUR_LEVELS = 3;
const MAX_LAST_BOXES = 20;
const MAX_POPUP_ELEMENTS = 3000;

/** @type {{widget: Element, earlier: Element[], neighbours: Element[], list?: Element} | undefined} */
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
 * Where a list that does not float beside its widget is put: in it, after it, or at the end of the page.
 * @param {Element} widget
 */
function neighboursOf(widget) {
  const next = selfAndAncestors(widget)
    .take(NEIGHBOUR_LEVELS)
    .flatMap(at => [at.nextElementSibling ?? []].flat());
  return [...widget.children, ...next, ...[...(document.body?.children ?? [])].slice(-MAX_LAST_BOXES)].filter(
    isPainted,
  );
}

/**
 * What floats beside a closed widget is not its list.
 * @param {Element} widget
 */
export function beforeOpening(widget) {
  opening = {
    widget,
    earlier: widget.ariaExpanded === 'true' ? [] : floatingBeside(widget),
    neighbours: neighboursOf(widget),
  };
}

/** @param {Element} widget */
export function rowsBeside(widget) {
  const earlier = opening?.widget === widget ? opening.earlier : widget.ariaExpanded === 'true' ? [] : undefined;
  const floating = earlier && floatingBeside(widget).find(box => !earlier.includes(box));
  if (opening?.widget !== widget) return floating ? rowsIn(floating) : [];
  const { neighbours, list } = opening;
  // Once the list is known, what else comes is the result of the choice.
  const isList = (/** @type {Element} */ box) =>
    list ? box === list : !neighbours.includes(box) && rowsIn(box).length > 1;
  const popup = floating ?? neighboursOf(widget).find(isList);
  opening.list = popup ?? list;
  return popup ? rowsIn(popup) : [];
}

/** @param {Element} popup */
function rowsIn(popup) {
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
