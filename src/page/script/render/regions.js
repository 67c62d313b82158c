// The page as regions, each with its own text.

import { cut, quoted, wordSet } from '../dom/strings.js';
import { holdsValue } from '../model/fields.js';
import { idOfView, rectOfView, shownFrameIds } from '../model/lookups.js';
import { wordlessText } from '../model/names.js';
import { modelOf } from '../model/page.js';
import { CHECKABLE_ROLES, LANDMARK_ROLES } from '../model/roles.js';
import { firstHeadingText } from '../model/sections.js';
import { plainText, textLines } from '../model/text.js';
import { eachView } from '../model/view.js';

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
  return view.textLength > 0 || view.controlCount > 0 || role === 'log' || regionText(view, new Set(), namer) !== '';
}

/**
 * @param {View} view
 * @param {Set<View>} others regions whose text is not this one's
 * @param {number} maxChars
 * @param {Namer} namer
 */
function regionOf(view, others, maxChars, namer) {
  const text = regionText(view, others, namer);
  const { x, y, width, height } = rectOfView(view);
  const isTitled = view.tag === 'section' || view.role === 'article';
  return {
    id: idOfView(view),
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
 * @param {Set<View>} others regions whose text is not this one's
 * @param {Namer} namer
 */
function regionText(view, others, namer) {
  /** @type {(inner: View) => string | undefined} */
  const standIn = inner => {
    if (others.has(inner)) return '\n';
    const unseen = inner.unseen ? plainText(inner) : '';
    if (unseen) return ` unseen ${quoted(unseen)} `;
    // The names of icon buttons are no part of a region's text.
    const isCommand = inner.control && inner.tag !== 'input' && !holdsValue(inner) && !CHECKABLE_ROLES.has(inner.role);
    return inner.textLength === 0 && !isCommand ? wordlessText(inner, namer) : undefined;
  };
  return view.children.length === 0 ? (wordlessText(view, namer)?.trim() ?? '') : textLines(view, standIn).join('\n');
}
