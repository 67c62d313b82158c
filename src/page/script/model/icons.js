// What an icon says, where no word beside it does: that a mail is unread, or that a plan has a feature.

import { rectOf } from '../dom/geometry.js';
import { cut, normalize } from '../dom/strings.js';
import { attribute, firstChildOf, matchesCss, selectWithin, textContentOf } from '../dom/tree.js';
import { paintsBackground } from './backdrop.js';
import { colourNameOf } from './colours.js';
import { SIDES } from './generated.js';
import { svgTitleOf } from './graphics.js';
import { isGraphic } from './names.js';
import { alphaOf, isPainted } from './sight.js';
import { outermost } from './view.js';

/** @import { View } from './view.js' */

const MAX_ICON_SIDE_PX = 64;
const MAX_ICON_NAME_CHARS = 60;
const MAX_ICON_PARTS = 6;
/** The name of an icon in a class, such as `fa-check`, `icon-cross` or `lucide-lock`. */
export const ICON_CLASS = /^(?:(?:.*[-_])?\w*icons?|fa|bi|mdi|ph|ti|pi|ri|lucide|feather)[-_]+([a-z].*)$/i;
/** Classes of the icon sets that say how it is drawn, and not what. */
const ICON_MANNER =
  /^(solid|regular|light|thin|duotone|brands|fill|outlined?|only|fw|xs|sm|md|lg|xl|small|large|tabler|root|wrap\w*|font\w*|color\w*|css-.*)$/i;
/** An icon with such a name says something of the text beside it. Others only adorn it. */
const STATE_ICON =
  /(?:^|[^a-z])(check(ed|mark)?|tick|yes|cross|x|xmark|times|close|ban|lock(ed)?|warning|error|exclamation|unread|paperclip|attachment)(?![a-z])/i;

/**
 * Whether it draws a small picture by itself.
 * @param {Element} el
 */
function isIcon(el) {
  const { width, height } = rectOf(el);
  if (!isPainted(el) || height < 2 || (Math.max(width, height) > MAX_ICON_SIDE_PX && !matchesCss(el, 'td,th')))
    return false;
  if (
    matchesCss(el, 'svg,img') ||
    (el.childElementCount === 0 && /^\s*(\p{Co}|[a-z_\d]{3,})\s*$/u.test(textContentOf(el)))
  )
    return true;
  const style = getComputedStyle(el);
  if (style.backgroundImage.includes('url(') || style.maskImage !== 'none') return true;
  if (!matchesCss(el, 'td,th') && el.childElementCount === 0 && alphaOf(style.backgroundColor) > 0) return true;
  return SIDES.some(side => {
    const part = getComputedStyle(el, side);
    return /\p{Co}|url\(/u.test(part.content) || (part.content !== 'none' && paintsBackground(part));
  });
}

/** @param {Element} el */
const givenNameOf = el =>
  normalize(attribute(el, 'aria-label') || attribute(el, 'title') || '') ||
  (el instanceof SVGElement ? svgTitleOf(el) : '');

/**
 * What the markup calls an icon, such as `check`.
 * @param {Element} icon
 */
export function markupNameOf(icon) {
  const classes = attribute(icon, 'class')?.split(/\s+/) ?? [];
  const source =
    attribute(icon.querySelector('use') ?? icon, 'href') ??
    attribute(icon.querySelector('use') ?? icon, 'xlink:href') ??
    attribute(icon, 'src');
  const clues = [
    attribute(icon, 'data-icon'),
    attribute(icon, 'data-testid')?.replace(/Icon$/, ''),
    textContentOf(icon).replace(/\p{Co}/gu, ''),
    source?.startsWith('data:') ? '' : /([\w-]+)(\.\w+)?(\?[^#]*)?$/.exec(source ?? '')?.[1].replace(ICON_CLASS, '$1'),
    classes
      .flatMap(name => ICON_CLASS.exec(name)?.[1] ?? [])
      .filter(name => !ICON_MANNER.test(name))
      .join(' '),
  ];
  return normalize(clues.find(clue => clue?.trim()) ?? '');
}

/**
 * The last clues: the few classes of an element that is styled by hand, or else the icon's colour.
 * @param {Element} icon
 */
function looksOf(icon) {
  const classes = normalize(attribute(icon, 'class') ?? '');
  if (/^[a-z_-]{2,}( [a-z_-]{2,}){0,2}$/i.test(classes) && classes !== 'icon') return classes;
  const { backgroundColor, color, fill, stroke } = getComputedStyle(icon);
  const paints = icon instanceof SVGElement ? [stroke, fill] : [backgroundColor, color];
  return paints.map(colourNameOf).find(Boolean) ?? '';
}

/** @type {(view: View, text: string) => void} */
function noteIcon(view, text) {
  view.note = { kind: 'icon', text: cut(text, MAX_ICON_NAME_CHARS) };
  view.holdsNote = true;
}

/**
 * Notes an icon that has a title, wherever it is. In a row or an item, one whose name is that of a state counts too.
 * @param {View} view one without text, role or controls
 * @param {boolean} mayBeState
 */
export function readIcon(view, mayBeState) {
  const { el } = view;
  const named = givenNameOf(el);
  // A drawing with a name is a picture already.
  if (named && view.tag === 'svg' && !view.ariaHidden) return;
  const name = named || (mayBeState ? markupNameOf(el) : '');
  if ((named || STATE_ICON.test(name)) && [el, ...selectWithin(el, ':scope > *')].some(isIcon)) noteIcon(view, name);
}

/**
 * A cell that shows only an icon is not empty, even if the icon is hidden from screen readers.
 * @param {View} cell one without text or controls
 */
export function readIconCell(cell) {
  /** @param {View} view */
  const hasName = view => isGraphic(view) && Boolean(attribute(view.el, 'alt') || givenNameOf(view.el));
  if (
    cell.holdsNote ||
    (!firstChildOf(cell.el) && attribute(cell.el, 'class') === null) ||
    outermost(cell, hasName).length > 0
  )
    return;
  const icon = [...Iterator.from(selectWithin(cell.el, '*')).take(MAX_ICON_PARTS), cell.el].find(isIcon);
  if (icon) noteIcon(cell, givenNameOf(icon) || givenNameOf(cell.el) || markupNameOf(icon) || looksOf(icon));
}
