// Draws element ids on a copy of a screenshot. The page itself is only measured.
import { containsDeep, matchesCss } from './dom.js';
import { boxOf, boxesOf, centreOf, findPoint, selfAndAncestors, surfacesOf } from './point.js';
import { liveElement } from './target.js';

/** @typedef {{x: number, y: number, width: number, height: number}} Rectangle */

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
    const box = surface && boxesOf(surface)[0];
    if (!element || !surface || !box) return [];
    const isOnScreen = overlaps(box, { x: 0, y: 0, width: innerWidth - 1, height: innerHeight - 1 });
    const isSeen = isOnScreen ? isUncovered(element) : beyondViewport && !isScrolledAway(surface, box);
    return isSeen ? [[id, box.toJSON()]] : [];
  });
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
  return found.cover !== null && containsDeep(found.cover, element) && getComputedStyle(element).pointerEvents === 'none';
}

/**
 * @param {Element} element
 * @param {DOMRect} box
 */
function isScrolledAway(element, box) {
  const centre = { ...centreOf(box), width: 1, height: 1 };
  const clips = (/** @type {Element} */ at) => !matchesCss(at, 'html,body') && getComputedStyle(at).overflow !== 'visible';
  return selfAndAncestors(element).some(at => clips(at) && !overlaps(centre, boxOf(at)));
}

/**
 * @param {{picture: string, format: string, labels: [string, Rectangle][]}} request The picture is in base64.
 * @returns {Promise<string>} Likewise.
 */
export async function paintLabels({ picture, format, labels }) {
  const encoded = atob(picture);
  const bytes = new Uint8Array(encoded.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = encoded.charCodeAt(at);
  const image = await createImageBitmap(new Blob([bytes]));
  const canvas = /** @type {HTMLCanvasElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', 'canvas'));
  [canvas.width, canvas.height] = [image.width, image.height];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', { alpha: false }));
  pen.drawImage(image, 0, 0);
  image.close();

  pen.strokeStyle = LABEL_COLOUR;
  for (const [, box] of labels) pen.strokeRect(box.x + 0.5, box.y + 0.5, box.width - 1, box.height - 1);
  pen.font = 'bold 11px sans-serif';
  pen.direction = 'ltr';
  /** @type {Rectangle[]} */
  const taken = [];
  for (const [text, box] of labels) {
    const tag = placeTag(box, Math.ceil(pen.measureText(text).width) + 4, canvas, taken);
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
 * The first place at the edge of a box, and within the picture, that no other tag has.
 * @param {Rectangle} box
 * @param {number} width
 * @param {{width: number, height: number}} picture
 * @param {Rectangle[]} taken
 */
function placeTag(box, width, picture, taken) {
  const corners = [[box.x, box.y - LABEL_HEIGHT], [box.x, box.y + box.height], [box.x + box.width, box.y], [box.x, box.y]];
  const places = corners.map(([x, y]) => ({
    x: Math.max(0, Math.min(x, picture.width - width)),
    y: Math.max(0, Math.min(y, picture.height - LABEL_HEIGHT)),
    width,
    height: LABEL_HEIGHT,
  }));
  return places.find(place => !taken.some(other => overlaps(place, other))) ?? places[0];
}
