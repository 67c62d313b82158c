// What is drawn without words: SVG shapes and empty painted boxes. Only a snapshot with boxes lists them.

import { isOnScreen, rectOf } from '../dom/geometry.js';
import { firstChildOf, matchesCss, nextSiblingOf, selectWithin, shadowRootOf, textContentOf } from '../dom/tree.js';
import { colourNameOf } from './colours.js';
import { isAriaHidden, isPainted } from './sight.js';
import { tagFactsOf } from './tags.js';
import { closestView, eachView, newView } from './view.js';
import { isInert } from './visibility.js';

/** @import { View } from './view.js' */

/** @typedef {{kind: string, colour: string}} Shape */

const MAX_SHAPES = 1000;
const MAX_LOOKED_AT = 20_000;
const LEAST_BOX_PX = 4;
const MAX_ICON_DRAWING_PX = 32;
const NEVER_A_BOX = 'html,body,br,hr,img,iframe,input,select,textarea,video,audio,progress,meter,svg,tr,tbody';

/**
 * Finds the shapes, and gives the model a view for each that it lacks.
 * @param {View} root
 * @returns {{shapes: Map<View, Shape>, leftOut: number}}
 */
export function addShapes(root) {
  /** @type {Map<Element, View>} */
  const views = new Map();
  eachView(root, view => views.set(view.el, view));
  const room = { left: MAX_LOOKED_AT };
  for (const view of views.values()) if (view.shown && view.tag !== 'canvas') addPassedOver(view, views, room);

  /** @type {[View, Shape][]} */
  const found = [];
  eachView(root, view => {
    const shape = mayBeShape(view) ? shapeOfElement(view.el) : undefined;
    if (shape && !isIconPart(view)) found.push([view, shape]);
  });
  const offScreen = new Set(found.length > MAX_SHAPES ? found.filter(([view]) => !isOnScreen(rectOf(view.el))) : []);
  const kept = [...found.filter(entry => !offScreen.has(entry)), ...offScreen].slice(0, MAX_SHAPES);
  return { shapes: new Map(kept), leftOut: found.length - kept.length };
}

/**
 * The walk passes over plain SVG shapes, and over decoration under `aria-hidden`.
 * @param {View} view
 * @param {Map<Element, View>} views
 * @param {{left: number}} room how many more elements may be looked at
 */
function addPassedOver(view, views, room) {
  /** @type {Map<View|string, View[]>} */
  const before = new Map();
  /** @type {View[]} */
  let pending = [];
  for (let child = firstChildOf(shadowRootOf(view.el) ?? view.el); child; child = nextSiblingOf(child)) {
    if (!(child instanceof Element)) continue;
    const known = views.get(child);
    if (known?.parent === view && pending.length > 0) before.set(known, pending.splice(0));
    if (known || room.left <= 0 || !(child instanceof SVGElement || isAriaHidden(child)) || isInert(child)) continue;
    const inside = [child, ...selectWithin(child, '*')].slice(0, room.left);
    room.left -= inside.length;
    const drawn = inside.filter(
      el => (el instanceof SVGElement ? tagFactsOf(el).shape : !firstChildOf(el)) && !views.has(el),
    );
    pending = pending.concat(
      drawn.map(el =>
        Object.assign(newView(el, tagFactsOf(el).tag, view), { block: el instanceof SVGElement, boxed: true }),
      ),
    );
  }
  if (before.size + pending.length > 0)
    view.children = [...view.children.flatMap(child => [...(before.get(child) ?? []), child]), ...pending];
}

/** @param {View} view */
function mayBeShape(view) {
  if (!view.shown || view.unseen || view.controlCount > 0 || view.structured || view.role === 'canvas') return false;
  if (view.tag === 'text')
    return (
      view.textLength > 0 &&
      !closestView(view, at => at.control && at !== view && at.tag !== 'svg' && at.el instanceof SVGElement)
    );
  return view.textLength === 0 || view.el instanceof SVGGeometryElement;
}

/**
 * An icon's strokes say nothing that its control does not.
 * @param {View} view
 */
function isIconPart({ el, parent, control, tag }) {
  if (control || !parent) return false;
  const { width, height } = rectOf(el instanceof SVGElement ? (el.ownerSVGElement ?? el) : el);
  if (Math.max(width, height) > MAX_ICON_DRAWING_PX) return false;
  return (
    tag === 'path' ||
    tag === 'use' ||
    closestView(parent, at => at.control && (el instanceof SVGElement || /^(checkbox|radio|switch)$/.test(at.role))) !==
      null
  );
}

/**
 * @param {Element} el
 * @returns {Shape|undefined} undefined unless it paints something
 */
export function shapeOfElement(el) {
  const { tag, shape } = tagFactsOf(el);
  if (el instanceof SVGElement ? !shape && tag !== 'text' : matchesCss(el, NEVER_A_BOX)) return undefined;
  const style = getComputedStyle(el);
  const { width, height } = rectOf(el);

  if (el instanceof SVGElement) {
    if (Math.max(width, height) < 1 || el.closest('defs,clipPath,marker,mask,pattern,symbol') || !isPainted(el))
      return undefined;
    const paints = [
      tag === 'line' || style.fillOpacity === '0' ? 'none' : style.fill,
      style.strokeOpacity === '0' ? 'none' : style.stroke,
    ];
    const names = paints.map(colourNameOf);
    return names.some(Boolean) || paints.some(paint => paint.startsWith('url'))
      ? { kind: tag, colour: paints[0].startsWith('url') ? '' : names[0] || names[1] }
      : undefined;
  }
  if (Math.min(width, height) < LEAST_BOX_PX) return undefined;
  const isFramed = [style.borderTopWidth, style.borderLeftWidth, style.borderRightWidth, style.borderBottomWidth].every(
    side => parseFloat(side) > 0,
  );
  const [fill, frame] = [colourNameOf(style.backgroundColor), isFramed ? colourNameOf(style.borderTopColor) : ''];
  if (
    !(fill || frame || style.backgroundImage !== 'none' || tag === 'canvas') ||
    textContentOf(el).trim() !== '' ||
    !isPainted(el)
  )
    return undefined;
  const radius = style.borderTopLeftRadius;
  const isRound = Math.abs(width - height) < 2 && parseFloat(radius) >= (radius.endsWith('%') ? 50 : width / 2);
  return {
    kind: tag === 'canvas' ? 'canvas' : isRound ? 'circle' : 'box',
    colour: fill || (tag === 'canvas' ? '' : frame),
  };
}
