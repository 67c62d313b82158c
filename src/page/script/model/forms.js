// The fields of a page, by the form that each belongs to.

import { idOf } from '../boot/ids.js';
import { isPassword } from '../boot/passwords.js';
import { cut, normalize } from '../dom/strings.js';
import { attribute, matchesCss, pageRoot } from '../dom/tree.js';
import { isDisabledView } from './control-states.js';
import { holdsValue } from './fields.js';
import { MAX_NAME_CHARS } from './names.js';
import { distinctLabelsOf } from './options.js';
import { CHECKABLE_ROLES } from './roles.js';
import { firstHeadingText } from './sections.js';
import { checkedOf, isRequired } from './states.js';
import { displayedValue } from './text.js';
import { closestView, eachView } from './view.js';

/** @import { Namer } from './names.js' */
/** @import { View } from './view.js' */

export const MAX_LISTED_CHARS = 10_000;
const MAX_LISTED_OPTIONS = 1000;

/** @param {View} view */
export function kindOfControl(view) {
  const { el, role } = view;
  if (matchesCss(el, ':any-link')) return 'links';
  const isChoice = CHECKABLE_ROLES.has(role) && !role.startsWith('menuitem');
  return holdsValue(view) || isChoice || matchesCss(el, 'input[type=file]') ? 'fields' : 'actions';
}

/**
 * @param {View[]} fields
 * @param {Namer} namer
 */
export function formsOf(fields, namer) {
  /** @type {Map<Element, {id: number, label: string, fields: ReturnType<typeof fieldOf>[]}>} */
  const forms = new Map();
  for (const field of fields) {
    const around = closestView(field, at => at.tag === 'form' || at.role === 'form');
    const owner = 'form' in field.el && field.el.form instanceof HTMLFormElement ? field.el.form : around?.el;
    const el = owner ?? pageRoot() ?? field.el;
    let form = forms.get(el);
    if (!form) {
      const label = owner ? formLabel(owner === around?.el ? around : namer.viewOf(owner), namer) : '';
      forms.set(el, (form = { id: idOf(el), label, fields: [] }));
    }
    form.fields.push(fieldOf(field, namer));
  }
  return [...forms.values()];
}

/**
 * @param {View} form
 * @param {Namer} namer
 */
function formLabel(form, namer) {
  return namer.name(form) || firstHeadingText(form, namer) || cut(normalize(attribute(form.el, 'name') ?? ''), 200);
}

/**
 * @param {View} view
 * @param {Namer} namer
 */
function fieldOf(view, namer) {
  const { el, tag } = view;
  const checked = checkedOf(el);
  const value = checked === undefined ? cut(displayedValue(view), MAX_LISTED_CHARS) : String(checked);
  return {
    id: idOf(el),
    label: namer.name(view) || cut(normalize(attribute(el, 'name') ?? ''), 200),
    type: el instanceof HTMLInputElement ? el.type : tag === 'select' || tag === 'textarea' ? tag : view.role,
    required: isRequired(el),
    disabled: isDisabledView(view),
    value: isPassword(el) ? null : value,
    options: optionLabels(view, namer).slice(0, MAX_LISTED_OPTIONS),
  };
}

/**
 * @param {View} view
 * @param {Namer} namer
 */
function optionLabels(view, namer) {
  const { el } = view;
  const list = el instanceof HTMLInputElement ? el.list : el instanceof HTMLSelectElement ? el : null;
  if (list)
    return distinctLabelsOf(Array.from(list.options).filter(option => !option.hidden)).map(label =>
      cut(label, MAX_NAME_CHARS),
    );
  /** @type {string[]} */
  const labels = [];
  eachView(view, inner => inner.role === 'option' && labels.push(namer.name(inner)));
  return labels;
}
