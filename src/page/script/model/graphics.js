// What can be said of drawings: the titles and labels of SVG shapes, and canvases.

import { hasClickListener } from '../boot/bridge.js';
import { rectOf } from '../dom/geometry.js';
import { normalize } from '../dom/strings.js';
import { firstChildOf, textContentOf } from '../dom/tree.js';
import { drawnText } from './text.js';
import { closestView, removeView } from './view.js';

/** @import { View } from './view.js' */

const LEAST_CANVAS_PX = 24;
const LARGE_CANVAS_AREA = 20_000;

/** @param {Element} el */
export function svgTitleOf(el) {
  return firstChildOf(el) ? normalize(el.querySelector(':scope > title')?.textContent ?? '') : '';
}

/**
 * A titled shape is a picture, or a control when the drawing around it takes the clicks of its parts.
 * @param {View} shape
 */
export function promoteTitled(shape) {
  if (shape.control || shape.role !== '' || !shape.shown || svgTitleOf(shape.el) === '') return;
  const listener = closestView(shape, at => hasClickListener(at.el) || at.tag === 'svg');
  const isOneOfMany = listener !== null && listener.el.querySelectorAll('title').length > 1;
  shape.control =
    isOneOfMany &&
    (hasClickListener(listener.el) || shape.pointer) &&
    !closestView(shape, at => at.role === 'link' || at.role === 'button');
  shape.role = shape.control ? 'clickable' : 'img';
}

/**
 * SVG has no nesting of text in shapes: a label is a sibling that is drawn over its shape.
 * @param {View} group
 */
export function adoptLabels(group) {
  const views = group.children.filter(child => typeof child !== 'string');
  const labels = views.filter(view => view.textLength > 0 && !view.control && view.controlCount === 0);
  const shapes = views.filter(view => view.control && view.textLength === 0 && view.el instanceof SVGGeometryElement);
  if (shapes.length * labels.length > 2500) return;
  for (const label of labels) {
    const { x, y, width, height } = rectOf(label.el);
    const shape = shapes.findLast(({ el }) => {
      const box = rectOf(el);
      return (
        box.left <= x + 2 &&
        box.right >= x + width - 2 &&
        box.top <= y + height / 2 &&
        box.bottom >= y + height / 2 &&
        box.height < height * 6
      );
    });
    if (!shape) continue;
    group.children.splice(group.children.indexOf(label), 1);
    shape.children.push(label);
    label.parent = shape;
    shape.textLength += label.textLength;
    group.looseLength -= label.looseLength;
  }
}

/**
 * Whether its children describe a drawing, rather than stand in for one that an old browser cannot make.
 * @param {Element} canvas
 */
export function describesItself(canvas) {
  if (!firstChildOf(canvas)) return false;
  const { width, height } = rectOf(canvas);
  const text = textContentOf(canvas);
  const isApology = text.length < 200 && /\b(browser|canvas|html5)\b/i.test(text);
  return width >= LEAST_CANVAS_PX && height >= LEAST_CANVAS_PX && !isApology;
}

/**
 * Gives the role `canvas` to each that is described, and to one of each stack of large ones that are not.
 * @param {View[]} canvases
 */
export function markCanvases(canvases) {
  const isDescribed = (/** @type {View} */ view) => view.controlCount > 0 || drawnText(view).trim() !== '';
  /** @type {Set<string>} */
  const places = new Set();
  for (const view of canvases.toSorted((a, b) => +isDescribed(b) - +isDescribed(a) || +b.control - +a.control)) {
    const { x, y, width, height } = rectOf(view.el);
    const place = `${Math.round(x)} ${Math.round(y)} ${Math.round(width)}`;
    const isLarge = width * height >= LARGE_CANVAS_AREA && Math.min(width, height) >= 50;
    if (!isDescribed(view) && isLarge && places.has(place) && !view.annotated) removeView(view);
    else if (
      (isDescribed(view) || (isLarge && !isBackdropCanvas(view))) &&
      /^(|application|clickable|img)$/.test(view.role)
    )
      view.role = 'canvas';
    places.add(place);
  }
}

/** @param {View} canvas */
function isBackdropCanvas({ el }) {
  const { pointerEvents, position, zIndex } = getComputedStyle(el);
  return Number(zIndex) < 0 || (pointerEvents === 'none' && position === 'fixed');
}
