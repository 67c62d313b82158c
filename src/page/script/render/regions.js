// The page as regions, each with its own text.

import { idOf } from '../boot/ids.js';
import { rectOf } from '../dom/geometry.js';
import { cut, normalize, quoted, wordSet } from '../dom/strings.js';
import { attribute } from '../dom/tree.js';
import { displayedValue } from '../model/control-states.js';
import { buttonCaption, holdsValue } from '../model/names.js';
import { modelOf } from '../model/page.js';
import { LANDMARK_ROLES } from '../model/roles.js';
import { eachView, startsLine } from '../model/view.js';
import { firstHeadingText, shownFrameIds } from './data.js';

/** @import { Namer } from '../model/names.js' */
/** @import { View } from '../model/view.js' */

const MAX_REGIONS = 200;
const MAX_SCOPED_REGION_CHARS = 2_000_000;
const OTHER_REGION_ROLES = wordSet('alertdialog article dialog feed log tabpanel');

/** @param {{scope?: Element, maxChars: number}} options */
export function readRegions({ scope, maxChars }) {
  const { root, namer, incomplete } = modelOf(scope);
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
  return {
    regions: regions.slice(0, MAX_REGIONS),
    frames,
    incomplete: incomplete || Math.max(found.length, regions.length) > MAX_REGIONS,
  };
}

/**
 * @param {View} view
 * @param {Namer} namer
 */
function isRegion(view, namer) {
  const { role } = view;
  const hasRole = role === 'form' ? namer.name(view) !== '' : LANDMARK_ROLES.has(role) || OTHER_REGION_ROLES.has(role);
  if (!view.shown || !(hasRole || view.scrolls || view.tag === 'section')) return false;
  return view.textLength > 0 || view.controlCount > 0 || role === 'log' || regionText(view, new Set()).trim() !== '';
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
    role:
      view.role ||
      (view.tag === 'body' ? 'document' : view.tag === 'section' ? 'region' : view.scrolls ? 'pane' : 'generic'),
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
  if (view.children.length === 0) return view.shown ? standInText(view) : '';
  let text = '';
  for (const child of view.children) {
    if (typeof child === 'string') {
      text += view.keepsLines ? child : child.replaceAll('\n', ' ');
    } else {
      const gap = startsLine(child) ? '\n' : child.boxed ? ' ' : '';
      const inner = others.has(child) ? '\n' : regionText(child, others);
      text += gap + (child.unseen && inner.trim() ? ` unseen ${quoted(normalize(inner))} ` : inner) + gap;
    }
  }
  return text;
}

/**
 * What a picture or a field shows in place of text.
 * @param {View} view
 */
function standInText(view) {
  if (view.tag === 'img') return attribute(view.el, 'alt') ?? '';
  if (holdsValue(view)) return displayedValue(view);
  return view.el instanceof HTMLInputElement && view.role === 'button' && view.el.type !== 'file'
    ? buttonCaption(view.el)
    : '';
}
