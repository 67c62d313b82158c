// What colour lies behind a text, and whether the text stands out from it.

import { documentProperty } from '../dom/tree.js';
import { alphaOf } from './sight.js';
import { closestView } from './view.js';

/** @import { View } from './view.js' */

const LEAST_COLOUR_DISTANCE = 12;

/**
 * @param {View|null} view
 * @returns {string} the colour behind its text; '' when that is not one plain colour
 */
export function backdropOf(view) {
  if (!view) return rootBackdrop();
  if (view.backdrop === undefined) {
    const { backgroundColor } = getComputedStyle(view.el);
    if (backgroundColor !== 'rgba(0, 0, 0, 0)') view.backdrop = alphaOf(backgroundColor) === 1 ? backgroundColor : '';
    else view.backdrop = view.parent || view.tag === 'body' ? backdropOf(view.parent) : '';
  }
  return view.backdrop;
}

function rootBackdrop() {
  const { backgroundColor, backgroundImage, colorScheme } = getComputedStyle(documentProperty('documentElement'));
  if (backgroundImage !== 'none') return '';
  if (alphaOf(backgroundColor) === 1) return backgroundColor;
  // A frame shows its parent through it, and a dark scheme has a dark canvas.
  const mayBeDark =
    colorScheme.includes('dark') || document.querySelector('meta[name=color-scheme][content*=dark]') !== null;
  return window === top && !mayBeDark ? 'rgb(255, 255, 255)' : '';
}

/** @param {CSSStyleDeclaration} style */
export function paintsBackground(style) {
  return style.backgroundImage !== 'none' || alphaOf(style.backgroundColor) > 0;
}

/**
 * Whether a background image lies between the text and the nearest background colour.
 * @param {View} view
 */
export function liesOnPicture(view) {
  const painted = closestView(view, at => paintsBackground(getComputedStyle(at.el)));
  return painted !== null && getComputedStyle(painted.el).backgroundImage !== 'none';
}

/** @type {Map<string, number[]>} */
const channelsByColour = new Map();

/**
 * @param {string} colour as computed
 * @returns {number[]} red, green and blue; none for a colour of another space
 */
export function channelsOf(colour) {
  let channels = channelsByColour.get(colour);
  if (!channels) {
    channels = colour.startsWith('rgb')
      ? (colour
          .match(/[\d.]+/g)
          ?.slice(0, 3)
          .map(Number) ?? [])
      : [];
    if (channelsByColour.size < 1000) channelsByColour.set(colour, channels);
  }
  return channels;
}

/**
 * How far apart two colours are in the channel where they differ most; NaN if one is unknown.
 * @param {string} first
 * @param {string} second
 */
export function colourDistance(first, second) {
  const [a, b] = [channelsOf(first), channelsOf(second)];
  return first === second ? 0 : Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]));
}

/** @type {(ink: string, backdrop: string) => boolean} */
export const isSameColour = (ink, backdrop) => colourDistance(ink, backdrop) < LEAST_COLOUR_DISTANCE;
