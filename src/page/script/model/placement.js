// Where things are on a picture of the tab's viewport, whatever frames they are in.

import { rectOf } from '../dom/geometry.js';
import { boxesOf, surfacesOf } from './reach.js';
import { drawingBoxOf } from './sink.js';

/** @import { Point } from '../dom/geometry.js' */

export class Placement {
  /** @param {number[][]} matrices one for each frame around this document, from the innermost */
  constructor(matrices) {
    this.matrix = matrices.reduce((inner, outer) => new DOMMatrix(outer).multiply(inner), new DOMMatrix());
  }

  /**
   * An element's upright bounds, in whole pixels.
   * @param {Element} element
   * @returns {DOMRect|undefined} undefined if it is not laid out, as a canvas's fallback content is not
   */
  boxOf(element) {
    const corners = drawnBoxesOf(element).flatMap(({ left, top, right, bottom }) =>
      [
        [left, top],
        [right, top],
        [left, bottom],
        [right, bottom],
      ].map(([x, y]) => project(this.matrix, { x, y })),
    );
    const [xs, ys] = [corners.map(corner => corner.x), corners.map(corner => corner.y)];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    const sides = [x, y, Math.max(...xs) - x, Math.max(...ys) - y];
    return sides.every(Number.isFinite) ? new DOMRect(...sides.map(Math.round)) : undefined;
  }

  /**
   * Where a point of the picture lies in this document's viewport.
   * @param {Point} point
   */
  lower(point) {
    return project(this.matrix.inverse(), point);
  }
}

/**
 * @param {DOMMatrix} matrix
 * @param {Point} point
 * @returns {Point}
 */
function project(matrix, point) {
  const { x, y, w } = matrix.transformPoint(point);
  return { x: x / w, y: y / w };
}

/**
 * What a person takes for the element: an editor's text for its hidden field, a label for its hidden checkbox.
 * @param {Element} element
 */
export function standInFor(element) {
  const { width, height } = rectOf(element);
  return (
    drawingBoxOf(element) ??
    (element instanceof HTMLInputElement && (Math.min(width, height) < 3 || rectOf(element).right + scrollX < 0)
      ? surfacesOf(element)[0]
      : element)
  );
}

/** @param {Element} element */
function drawnBoxesOf(element) {
  const standIn = standInFor(element);
  const own = rectOf(standIn);
  if (own.width > 0 && own.height > 0) return [own];
  const content = boxesOf(standIn);
  return content.length > 0 || own.width + own.height === 0 ? content : [own];
}
