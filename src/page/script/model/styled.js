// State that a page gives only to its style sheet: by a class, a data attribute or the icon that it draws.

import { attribute, matchesCss, selectWithin } from '../dom/tree.js';
import { ICON_CLASS, markupNameOf } from './icons.js';
import { isPainted } from './sight.js';

/** The word ends a class such as `selected`, `is-active`, `tab--current` or `Item_checked__x1`, and is not negated. */
const STATE_CLASS =
  /(?:^|\s)(?![^\s]*(?:[:[]|\b(?:not?|non|un|in|has|can)[-_]))(?:\S*[-_])?(checked|ticked|selected|sel|chosen|picked|pressed|active|current|disabled)(?:__\S+)?(?=\s|$)/i;
const ON_CLASS = /(?:^|\s)(?:is-|\S*(?:--|switch-|toggle-))?on(?=\s|$)/;
const TICKED_ICON = /check[-_]?(?:box|square)|square[-_]?check|toggle[-_]?on|radio[-_]?(?:button[-_]?)?checked/i;
const EMPTY_ICON = /blank|outline|unchecked|indeterminate/i;
const MAX_ICONS = 4;
/** @type {Record<string, string|undefined>} */
const STATE_SYNONYMS = { ticked: 'checked', sel: 'selected', chosen: 'selected', picked: 'selected', on: 'checked' };

/**
 * @param {Element} el
 * @param {boolean} [withoutIcon] Its icon is no evidence, as the tick on an "Apply" link is not.
 * @returns {string} `checked`, `selected`, `pressed`, `active`, `current`, `disabled` or ''
 */
export function styledStateOf(el, withoutIcon = false) {
  let classes = attribute(el, 'class');
  if (!classes) return '';
  if (withoutIcon)
    classes = classes
      .split(' ')
      .filter(name => !ICON_CLASS.test(name))
      .join(' ');
  const word = STATE_CLASS.exec(classes)?.[1].toLowerCase() ?? (ON_CLASS.test(classes) ? 'on' : '');
  return STATE_SYNONYMS[word] ?? word;
}

/**
 * The same, for an element that is worth a closer look.
 * @param {Element} el
 * @param {boolean} [isCommand] Of its icons, only a ticked box is then evidence.
 */
export function drawnStateOf(el, isCommand = false) {
  const styled = styledStateOf(el, isCommand);
  if (styled) return styled;
  if (matchesCss(el, ':state(checked),[data-state=checked],[data-state=on],[data-checked=""],[data-checked=true]'))
    return 'checked';
  if (matchesCss(el, ':state(selected),[data-state=active],[data-selected=""],[data-selected=true]')) return 'selected';
  /** @param {Element} icon */
  const showsTick = icon =>
    isTickedBox(icon) ||
    styledStateOf(icon, isCommand) === 'checked' ||
    (!isCommand && /(^|[-_])checked/i.test(markupNameOf(icon)));
  return iconsIn(el).some(showsTick) ? 'checked' : '';
}

/** @param {Element} icon */
function isTickedBox(icon) {
  const name = `${markupNameOf(icon)} ${attribute(icon, 'class') ?? ''}`;
  // A bare box called "checkbox" is drawn whether it is ticked or not.
  return TICKED_ICON.test(name) && !EMPTY_ICON.test(name) && (matchesCss(icon, 'svg,img') || !/checkbox/.test(name));
}

/**
 * @param {Element} el
 * @returns {Element[]} the visible wordless parts in it
 */
export function iconsIn(el) {
  return Array.from(selectWithin(el, 'svg,img,i,:is(span,div):empty')).slice(0, MAX_ICONS).filter(isPainted);
}
