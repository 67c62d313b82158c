// Draws element ids, and patches, on a copy of a screenshot. The page itself is only measured.

import { liveElement } from '../boot/ids.js';
import { centreOf } from '../dom/geometry.js';
import { containsDeep } from '../dom/tree.js';
import { boxesOf, findPoint, surfacesOf } from '../model/reach.js';
import { unclippedBox } from './picture.js';

/** @import { Rectangle } from '../calls.js' */

const LABEL_COLOUR = '#d6006c';
const LABEL_HEIGHT = 12;
const LOSSY_QUALITY = 0.85;

/**
 * Where those of the elements are that a picture would show.
 * @param {{ids: number[], beyondViewport: boolean}} request
 * @returns {[number, Rectangle][]}
 */
export function labelBoxes({ ids, beyondViewport }) {
  return ids.flatMap(id => {
    const element = liveElement(id);
    const surface = element && surfacesOf(element)[0];
    const line = surface && firstLineOf(surface);
    if (!element || !surface || !line) return [];
    const box = unclippedBox(surface, line);
    const isOnScreen = overlaps(line, { x: 0, y: 0, width: innerWidth - 1, height: innerHeight - 1 });
    const isLeft = box.width > 0 && box.height > 0;
    const isSeen = isOnScreen ? isUncovered(element) : beyondViewport && isLeft;
    return isSeen ? [[id, isLeft ? box : line]] : [];
  });
}

/**
 * @param {Element} element
 * @returns {Rectangle|undefined}
 */
function firstLineOf(element) {
  const [first, ...others] = boxesOf(element);
  if (!first) return undefined;
  const line = [first, ...others.filter(box => centreOf(box).y > first.top && centreOf(box).y < first.bottom)];
  const [x, right] = [Math.min(...line.map(box => box.left)), Math.max(...line.map(box => box.right))];
  return { x, y: first.y, width: right - x, height: first.height };
}

/**
 * @param {Rectangle} a
 * @param {Rectangle} b
 */
function overlaps(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** @param {Element} element */
function isUncovered(element) {
  const found = findPoint(element);
  if ('point' in found) return true;
  // Disabled controls often let presses through to what holds them.
  return (
    found.cover !== null && containsDeep(found.cover, element) && getComputedStyle(element).pointerEvents === 'none'
  );
}

/** @param {string} base64 */
function decodePicture(base64) {
  const encoded = atob(base64);
  const bytes = new Uint8Array(encoded.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = encoded.charCodeAt(at);
  return createImageBitmap(new Blob([bytes]));
}

/**
 * @param {object} request Pictures are in base64.
 * @param {string} request.picture
 * @param {string} request.format
 * @param {{picture: string, from: Rectangle, to: Rectangle}[]} request.patches
 * @param {[string, Rectangle][]} request.labels
 */
export async function paint({ picture, format, patches, labels }) {
  const image = await decodePicture(picture);
  const canvas = /** @type {HTMLCanvasElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', 'canvas'));
  [canvas.width, canvas.height] = [image.width, image.height];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', { alpha: false }));
  pen.drawImage(image, 0, 0);
  image.close();
  for (const { picture, from, to } of patches) {
    const patch = await decodePicture(picture);
    pen.drawImage(patch, from.x, from.y, from.width, from.height, to.x, to.y, to.width, to.height);
    patch.close();
  }

  pen.strokeStyle = LABEL_COLOUR;
  for (const [, box] of labels) pen.strokeRect(box.x + 0.5, box.y + 0.5, box.width - 1, box.height - 1);
  pen.font = 'bold 11px sans-serif';
  pen.direction = 'ltr';
  /** @type {Rectangle[]} */
  const taken = [];
  const boxes = labels.map(([, box]) => box);
  for (const [text, box] of labels) {
    const neighbours = boxes.filter(other => !overlaps(box, other));
    const tag = placeTag(box, Math.ceil(pen.measureText(text).width) + 4, canvas, taken, neighbours);
    taken.push(tag);
    pen.fillStyle = LABEL_COLOUR;
    pen.fillRect(tag.x, tag.y, tag.width, tag.height);
    pen.fillStyle = '#fff';
    pen.fillText(text, tag.x + 2, tag.y + LABEL_HEIGHT - 3);
  }
  const url = canvas.toDataURL(`image/${format}`, LOSSY_QUALITY);
  canvas.width = 0;
  return url.slice(url.indexOf(',') + 1);
}

/**
 * The first place at the edge of a box, and within the picture, that hides no other tag and, if it can, no control.
 * @param {Rectangle} box
 * @param {number} width
 * @param {{width: number, height: number}} picture
 * @param {Rectangle[]} taken
 * @param {Rectangle[]} controls
 */
function placeTag(box, width, picture, taken, controls) {
  const corners = [
    [box.x, box.y - LABEL_HEIGHT],
    [box.x + box.width, box.y],
    [box.x - width, box.y],
    [box.x, box.y + box.height],
    [box.x, box.y],
  ];
  const places = corners.map(([x, y]) => ({
    x: Math.max(0, Math.min(x, picture.width - width)),
    y: Math.max(0, Math.min(y, picture.height - LABEL_HEIGHT)),
    width,
    height: LABEL_HEIGHT,
  }));
  const free = places.filter(place => !taken.some(other => overlaps(place, other)));
  return free.find(place => !controls.some(other => overlaps(place, other))) ?? free[0] ?? places[0];
}
