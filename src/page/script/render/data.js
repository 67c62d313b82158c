// The page as data: its content, links, actions and forms.

import { frameIdOf } from '../boot/bridge.js';
import { idOf } from '../boot/ids.js';
import { isPassword } from '../boot/passwords.js';
import { rectOf } from '../dom/geometry.js';
import { cut, normalize } from '../dom/strings.js';
import { attribute, matchesCss, pageRoot } from '../dom/tree.js';
import { addressNumberOf } from '../model/addresses.js';
import { shownRole } from '../model/clickable.js';
import { displayedValue } from '../model/control-states.js';
import { holdsValue } from '../model/names.js';
import { modelOf } from '../model/page.js';
import { CHECKABLE_ROLES } from '../model/roles.js';
import { checkedOf, isRequired, optionText } from '../model/states.js';
import { closestView, eachView } from '../model/view.js';
import { MAX_PAGE_CHARS } from '../model/walk.js';
import { markdownOf, urlIn } from './markdown.js';

/** @import { Namer } from '../model/names.js' */
/** @import { View } from '../model/view.js' */

const MAX_LISTED = 5000;
const MAX_LISTED_OPTIONS = 1000;
const MAX_LISTED_CHARS = 10_000;

/** @param {{includeContent: boolean, scope?: Element}} options */
export function readPage({ includeContent, scope }) {
  const { root, namer, incomplete } = modelOf(scope);
  /** @type {Record<'links'|'actions'|'fields', View[]>} */
  const found = { links: [], actions: [], fields: [] };
  if (root) eachView(root, view => view.control && found[kindOfControl(view)].push(view));
  const content = includeContent && root ? markdownOf(root) : '';
  return {
    content: cut(content, MAX_PAGE_CHARS),
    links: found.links
      .slice(0, MAX_LISTED)
      .map(view => ({
        id: idOf(view.el),
        text: namer.name(view),
        url: cut(urlIn(view.el, 'href'), MAX_LISTED_CHARS),
        address: addressNumberOf(view.el),
      })),
    actions: found.actions
      .slice(0, MAX_LISTED)
      .map(view => ({
        id: idOf(view.el),
        role: shownRole(view),
        text: namer.shownName(view),
        enabled: !view.disabled && !matchesCss(view.el, ':disabled'),
      })),
    forms: formsOf(found.fields.slice(0, MAX_LISTED), namer),
    frames: shownFrameIds(root),
    incomplete:
      incomplete || content.length > MAX_PAGE_CHARS || Object.values(found).some(list => list.length > MAX_LISTED),
  };
}

/** @param {View|null} root */
export function shownFrameIds(root) {
  /** @type {string[]} */
  const ids = [];
  if (root)
    eachView(root, ({ el, role }) => {
      if (role !== 'iframe') return;
      const { width, height } = rectOf(el);
      const id = frameIdOf(el);
      if (id !== undefined && width >= 2 && height >= 2) ids.push(id);
    });
  return ids;
}

/** @param {View} view */
function kindOfControl(view) {
  const { el, role } = view;
  if (matchesCss(el, ':any-link')) return 'links';
  const isChoice = CHECKABLE_ROLES.has(role) && !role.startsWith('menuitem');
  return holdsValue(view) || isChoice || matchesCss(el, 'input[type=file]') ? 'fields' : 'actions';
}

/**
 * @param {View[]} fields
 * @param {Namer} namer
 */
function formsOf(fields, namer) {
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
 * @returns {string}
 */
export function firstHeadingText(view, namer) {
  for (const child of view.children) {
    if (typeof child === 'string' || child.textLength === 0 || child.tag === 'section' || child.tag === 'article')
      continue;
    const text = child.role === 'heading' || child.tag === 'fieldset' ? namer.name(child) : '';
    const found = text || firstHeadingText(child, namer);
    if (found) return found;
  }
  return '';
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
    disabled: view.disabled || matchesCss(el, ':disabled'),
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
    return Array.from(list.options)
      .filter(option => !option.hidden)
      .map(option => cut(optionText(option) || normalize(option.value), 600));
  /** @type {string[]} */
  const labels = [];
  eachView(view, inner => inner.role === 'option' && labels.push(namer.name(inner)));
  return labels;
}
