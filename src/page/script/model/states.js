// What a control holds, and what state it is in.

import { normalize } from '../dom/strings.js';
import { attribute, innerTextOf, matchesCss, parentOf } from '../dom/tree.js';
import { CHECKABLE_ROLES, roleOf } from './roles.js';
import { drawnStateOf } from './styled.js';

/** @param {Element} el */
export function isDisabled(el) {
  if (matchesCss(el, ':disabled')) return true;
  for (let at = /** @type {Element|null} */ (el); at; at = parentOf(at)) {
    if (attribute(at, 'aria-disabled') === 'true') return true;
  }
  return false;
}

/**
 * @param {Element} el
 * @returns {boolean|'mixed'|undefined} undefined when it cannot be checked
 */
export function checkedOf(el) {
  if (el instanceof HTMLInputElement && (el.type === 'checkbox' || el.type === 'radio')) {
    return el.indeterminate && el.type === 'checkbox' ? 'mixed' : el.checked;
  }
  const stated = attribute(el, 'aria-checked');
  if (stated === 'mixed') return 'mixed';
  if (stated === 'true' || stated === 'false') return stated === 'true';
  return CHECKABLE_ROLES.has(roleOf(el)) ? /^(checked|selected|active)$/.test(drawnStateOf(el)) : undefined;
}

/**
 * What a field holds, passwords included: ask `isPassword` before showing it.
 * @param {Element} el
 * @returns {string}
 */
export function fieldValue(el) {
  if (el instanceof HTMLInputElement && el.type === 'file')
    return Array.from(el.files ?? [], file => file.name).join(', ');
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  if (el instanceof HTMLSelectElement) return Array.from(el.selectedOptions, optionText).join(', ');
  const stated = attribute(el, 'aria-valuetext') ?? attribute(el, 'aria-valuenow');
  if (stated !== null) return stated;
  if (el instanceof HTMLProgressElement) return el.position < 0 ? '' : `${Math.round(el.position * 100)}%`;
  if (el instanceof HTMLMeterElement) return String(el.value);
  // An editor keeps a last line break only to give its caret a line.
  return innerTextOf(el).replace(/\n$/, '');
}

/** @param {HTMLOptionElement} option */
export function optionText(option) {
  return normalize(option.label || option.text);
}

/** @param {Element} el */
export function isRequired(el) {
  return attribute(el, 'aria-required') === 'true' || matchesCss(el, ':required');
}

/** @param {Element} el */
export function placeholderOf(el) {
  return normalize(attribute(el, 'placeholder') ?? attribute(el, 'aria-placeholder') ?? '');
}
