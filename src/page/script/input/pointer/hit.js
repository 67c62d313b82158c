// Says what is at a point of the viewport, in the snapshot's words.

import { frameIdOf } from '../../boot/bridge.js';
import { idOf } from '../../boot/ids.js';
import { elementAt, isInShownArea } from '../../dom/geometry.js';
import { cut } from '../../dom/strings.js';
import { isHovered, matchesCss, pageRoot, selfAndAncestors, tagOf, treeOf } from '../../dom/tree.js';
import { shownRole } from '../../model/clickable.js';
import { modelOf } from '../../model/page.js';
import { isControlTag } from '../../model/reach.js';
import { shapeOfElement } from '../../model/shapes.js';
import { alphaOf } from '../../model/sight.js';
import { plainText } from '../../model/text.js';
import { closestView } from '../../model/view.js';
import { lowerPoint } from '../../tab/frames.js';
import { disarmGuard } from '../guard.js';

/** @import { Point } from '../../dom/geometry.js' */

/** How far above the element at a point its control is looked for. */
const CONTROL_LEVELS = 8;
const MAX_HIT_NAME_CHARS = 80;

/**
 * @param {Point} point
 * @returns {{frameId: string, point: Point} | undefined} the child frame there, and the point in its viewport
 */
export function frameAt(point) {
  const element = isInShownArea(point) ? elementAt(point) : null;
  const frameId = element && frameIdOf(element);
  const inner = frameId && lowerPoint(element, point);
  return frameId && inner ? { frameId, point: inner } : undefined;
}

/** @param {Point} point */
export function touchedAt(point) {
  // A guard left by a call that was cut short must not swallow a press that has no target.
  disarmGuard();
  const element = elementAt(point) ?? document.documentElement;
  return {
    ...describeHit(canvasUnder(element, point) ?? element),
    hovered: isHovered(element),
    pageHovered: document.querySelector(':root:hover') !== null,
    disabled: selfAndAncestors(element).some(at => matchesCss(at, ':disabled:not(fieldset)')),
    opensList: element instanceof HTMLSelectElement && !element.multiple && element.size <= 1,
  };
}

/**
 * Whether it paints nothing of its own, as the layer that takes the presses for a drawing does not.
 * @param {Element} element
 */
export function isSeeThrough(element) {
  const { backgroundColor, backgroundImage } = getComputedStyle(element);
  const hasText = [...Reflect.get(Node.prototype, 'childNodes', element)].some(
    child => child instanceof Text && child.data.trim() !== '',
  );
  return (
    !hasText &&
    !isControlTag(element) &&
    !matchesCss(element, 'img,iframe,video,svg *') &&
    alphaOf(backgroundColor) === 0 &&
    backgroundImage === 'none'
  );
}

/**
 * @param {Element} element
 * @param {Point} point
 */
function canvasUnder(element, { x, y }) {
  const seen = treeOf(element)
    .elementsFromPoint(x, y)
    .find(at => at instanceof HTMLCanvasElement || !isSeeThrough(at));
  return seen instanceof HTMLCanvasElement ? seen : undefined;
}

/**
 * The control that an element is part of, or else the element itself.
 * @param {Element} element
 * @returns {{id: number, role: string, name: string}}
 */
function describeHit(element) {
  if (matchesCss(element, 'html,body')) return { id: idOf(pageRoot() ?? element), role: 'document', name: '' };
  const around = selfAndAncestors(element)
    .filter(at => !matchesCss(at, 'html,body'))
    .toArray();
  const levels = Math.max(CONTROL_LEVELS, around.findIndex(isControlTag) + 1);
  const page = modelOf(around.slice(0, levels).at(-1));
  const { namer, captions } = page;
  const nearest = page.viewAround(element);
  const holder = nearest && closestView(nearest, at => at.control || captions.has(at.el));
  const control = holder && (captions.get(holder.el) ?? holder);
  const shape = shapeOfElement(element);
  // One listener can serve all the shapes of a drawing, so there the shape says more.
  const isOwnShape =
    shape &&
    control?.el !== element &&
    (!control || (shownRole(control) === 'clickable' && control.textLength === 0 && control.el.childElementCount > 1));
  if (control && !isOwnShape)
    return { id: idOf(control.el), role: shownRole(control), name: cut(namer.shownName(control), MAX_HIT_NAME_CHARS) };
  const own = page.viewOf(element);
  const name = own ? namer.name(own) || plainText(own, inner => inner.block) : '';
  const role = own?.role || shape?.kind || (/^(canvas|svg)$/.test(tagOf(element)) ? tagOf(element) : 'generic');
  return { id: idOf(element), role, name: cut(name, MAX_HIT_NAME_CHARS) };
}
