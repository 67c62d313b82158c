// The page as regions, each with its own text.

import { rectOf } from './dom.js';
import { idOf } from './ids.js';
import { outlineOf } from './outline.js';
import { firstHeadingText, shownFrameIds } from './read.js';
import { LANDMARK_ROLES, wordSet } from './roles.js';
import { cut, normalize } from './text.js';
import { eachView, startsLine } from './view.js';

/** @typedef {import('./view.js').View} View */
/** @typedef {import('./names.js').Namer} Namer */

const MAX_REGIONS = 200;
const MAX_SCOPED_REGION_CHARS = 2_000_000;
const OTHER_REGION_ROLES = wordSet('alertdialog article dialog feed log tabpanel');

/** @param {{scope?: Element, maxChars: number}} options */
export function readRegions({ scope, maxChars }) {
  const { root, namer, incomplete } = outlineOf(scope);
  if (!root) return { regions: [], frames: [], incomplete };
  const frames = shownFrameIds(root);
  if (scope) return { regions: [regionOf(root, new Set(), MAX_SCOPED_REGION_CHARS, namer)], frames, incomplete };

  /** @type {View[]} */
  const found = [];
  eachView(root, view => isRegion(view, namer) && found.push(view));
  const listed = new Set(found.slice(0, MAX_REGIONS));
  const regions = [...listed].map(view => regionOf(view, listed, maxChars, namer));
  const rest = listed.has(root) ? null : regionOf(root, listed, maxChars, namer);
  if (rest?.text) regions.unshift(rest);
  return { regions: regions.slice(0, MAX_REGIONS), frames, incomplete: incomplete || Math.max(found.length, regions.length) > MAX_REGIONS };
}

/**
 * @param {View} view
 * @param {Namer} namer
 */
function isRegion(view, namer) {
  const { role } = view;
  if (!view.shown || (view.textLength === 0 && view.controlCount === 0 && role !== 'log')) return false;
  if (view.scrolls || view.tag === 'section') return true;
  return role === 'form' ? namer.name(view) !== '' : LANDMARK_ROLES.has(role) || OTHER_REGION_ROLES.has(role);
}

/**
 * @param {View} view
 * @param {Set<View>} others regions whose text is not this one's
 * @param {number} maxChars
 * @param {Namer} namer
 */
function regionOf(view, others, maxChars, namer) {
  const text = regionText(view, others).split('\n').map(normalize).filter(Boolean).join('\n');
  const { x, y, width, height } = rectOf(view.el);
  const isTitled = view.tag === 'section' || view.role === 'article';
  return {
    id: idOf(view.el),
    role: view.role || (view.tag === 'body' ? 'document' : view.tag === 'section' ? 'region' : view.scrolls ? 'pane' : 'generic'),
    name: namer.name(view) || (isTitled ? firstHeadingText(view, namer) : ''),
    text: cut(text, maxChars),
    truncated: text.length > maxChars,
    box: { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) },
  };
}

/**
 * @param {View} view
 * @param {Set<View>} others
 * @returns {string}
 */
function regionText(view, others) {
  let text = '';
  for (const child of view.children) {
    if (typeof child === 'string') {
      text += view.keepsLines ? child : child.replaceAll('\n', ' ');
    } else {
      const gap = startsLine(child) ? '\n' : child.boxed ? ' ' : '';
      text += others.has(child) ? '\n' : gap + regionText(child, others) + gap;
    }
  }
  return text;
}
