// Loads the pictures that a page leaves until they come into view.

import { runsCallbacks } from '../boot/bridge.js';
import { nextFrame } from '../boot/settle.js';
import { rectOf } from '../dom/geometry.js';
import { attribute } from '../dom/tree.js';
import { allElements, undoLater } from './unroll.js';

const MAX_VISITS = 40;
const PICTURE_ADDRESS = /^(https?:|\.{0,2}\/)\S+$|\.(avif|gif|jpe?g|png|svg|webp)\b/i;

/**
 * Whether a script has yet to give it its picture: it shows none, or a stand-in while another address waits.
 * @param {Element} element
 */
function awaitsScript(element) {
  const isImage = element instanceof HTMLImageElement;
  if (isImage && !attribute(element, 'src') && !element.srcset && !element.currentSrc) return true;
  const waiting = Element.prototype.getAttributeNames
    .call(element)
    .filter(name => /^data-.*(src|bg|background|original|lazy)/.test(name));
  if (waiting.length === 0) return false;
  const shown = isImage ? `${element.src} ${element.srcset}` : getComputedStyle(element).backgroundImage;
  const addresses = waiting.map(name => attribute(element, name) ?? '').filter(value => PICTURE_ADDRESS.test(value));
  return addresses.length > 0 && !addresses.some(address => shown.includes(address.replace(/^[./]+/, '')));
}

/**
 * @param {{limitMs: number, reach: number}} request Nothing further down than `reach` will be in the picture.
 * @returns {Promise<number>} How many pictures have still not come.
 */
export async function loadPictures({ limitMs, reach }) {
  const deadline = performance.now() + limitMs;
  const isInReach = (/** @type {Element} */ element) =>
    rectOf(element).top + scrollY < reach && element.checkVisibility();
  const isFar = (/** @type {Element} */ element) => rectOf(element).top >= innerHeight || rectOf(element).bottom < 0;
  const unvisited = allElements().filter(element => awaitsScript(element) && isInReach(element) && isFar(element));
  const [left, top] = [scrollX, scrollY];
  const farOnes = [...unvisited];
  for (let visits = 0; unvisited.length > 0 && visits < MAX_VISITS && performance.now() < deadline; visits++) {
    scrollBy({ top: rectOf(unvisited[0]).top - innerHeight / 4, behavior: 'instant' });
    await nextFrame();
    await nextFrame();
    unvisited.splice(0, Infinity, ...unvisited.slice(1).filter(element => awaitsScript(element) && isFar(element)));
  }
  if (farOnes.length > 0) scrollTo({ left, top, behavior: 'instant' });

  const images = allElements()
    .filter(element => element instanceof HTMLImageElement)
    .filter(image => !image.complete && isInReach(image));
  for (const image of images.filter(it => it.loading === 'lazy')) {
    image.loading = 'eager';
    undoLater(() => (image.loading = 'lazy'));
  }
  const backgrounds = farOnes.flatMap(
    element => getComputedStyle(element).backgroundImage.match(/(?<=url\(").*?(?="\))/g) ?? [],
  );
  images.push(...backgrounds.map(src => Object.assign(new Image(), { src })));
  if (images.length > 0 && runsCallbacks()) {
    const limit = new Promise(resolve => setTimeout(resolve, deadline - performance.now()));
    await Promise.race([limit, Promise.allSettled(images.map(image => image.decode()))]);
  }
  return images.filter(image => !image.complete).length + farOnes.filter(awaitsScript).length;
}
