// State that a page gives only to its style sheet: by a class, a data attribute or the icon that it draws.

import { attribute, matchesCss, selectWithin } from '../dom/tree.js';
import { isTransparent } from './sight.js';

/** The word ends a class such as `selected`, `is-active`, `tab--current` or `Item_checked__x1`, and is not negated. */
const STATE_CLASS =
  /(?:^|\s)(?![^\s]*(?:[:[]|\b(?:not?|non|un|in|has|can)[-_]))(?:\S*[-_])?(checked|ticked|selected|sel|chosen|picked|pressed|active|current|disabled)(?:__\S+)?(?=\s|$)/i;
const ON_CLASS = /(?:^|\s)(?:is-|\S*(?:--|switch-|toggle-))?on(?=\s|$)/;
const TICKED_ICON =
  /check[-_]?(?:box|square)|square[-_]?check|toggle[-_]?on|radio[-_]?(?:button[-_]?)?checked|(?:^|[\s_-])checked/i;
const EMPTY_ICON = /blank|outline|unchecked|indeterminate/i;
const MAX_ICONS = 4;
/** @type {Record<string, string|undefined>} */
const STATE_SYNONYMS = { ticked: 'checked', sel: 'selected', chosen: 'selected', picked: 'selected', on: 'checked' };

/**
 * @param {Element} el
 * @returns {string} `checked`, `selected`, `pressed`, `active`, `current`, `disabled` or ''
 */
export function styledStateOf(el) {
  const classes = attribute(el, 'class') ?? '';
  const word = STATE_CLASS.exec(classes)?.[1].toLowerCase() ?? (ON_CLASS.test(classes) ? 'on' : '');
  return STATE_SYNONYMS[word] ?? word;
}

/**
 * The same, for an element that is worth a closer look.
 * @param {Element} el
 */
export function drawnStateOf(el) {
  const styled = styledStateOf(el);
  if (styled) return styled;
  if (matchesCss(el, ':state(checked),[data-state=checked],[data-state=on],[data-checked=""],[data-checked=true]'))
    return 'checked';
  if (matchesCss(el, ':state(selected),[data-state=active],[data-selected=""],[data-selected=true]')) return 'selected';
  return iconsIn(el).some(icon => styledStateOf(icon) === 'checked' || isTickedBox(icon)) ? 'checked' : '';
}

/** @param {Element} icon */
function isTickedBox(icon) {
  const name = iconNameOf(icon);
  // A bare box called "checkbox" is drawn whether it is ticked or not.
  return TICKED_ICON.test(name) && !EMPTY_ICON.test(name) && (matchesCss(icon, 'svg,img') || !/checkbox/.test(name));
}

/**
 * @param {Element} el
 * @returns {Element[]} the visible wordless parts in it
 */
export function iconsIn(el) {
  return Array.from(selectWithin(el, 'svg,img,i,:is(span,div):empty'))
    .slice(0, MAX_ICONS)
    .filter(icon => !isTransparent(icon) && getComputedStyle(icon).visibility === 'visible');
}

/** @param {Element} icon */
export function iconNameOf(icon) {
  const source = attribute(icon.querySelector('use') ?? icon, 'href') ?? attribute(icon, 'src')?.slice(-60);
  return [
    attribute(icon, 'data-testid'),
    attribute(icon, 'data-icon'),
    attribute(icon, 'class'),
    source,
    icon.textContent,
  ].join(' ');
}
