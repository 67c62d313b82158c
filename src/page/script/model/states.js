// What a control holds, and what state it is in.

import { normalize } from '../dom/strings.js';
import { attribute, matchesCss, parentOf } from '../dom/tree.js';
import { CHECKABLE_ROLES, roleOf } from './roles.js';
import { editableText } from './sink.js';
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
  if (el instanceof HTMLSelectElement) return Array.from(el.selectedOptions, distinctTextOf).join(', ');
  const stated = attribute(el, 'aria-valuetext') ?? attribute(el, 'aria-valuenow');
  if (stated !== null) return stated;
  if (el instanceof HTMLProgressElement) return el.position < 0 ? '' : `${Math.round(el.position * 100)}%`;
  if (el instanceof HTMLMeterElement) return String(el.value);
  return editableText(el);
}

/** @param {HTMLOptionElement} option */
export function optionText(option) {
  return normalize(option.label || option.text);
}

/** @param {HTMLOptionElement} option */
export const optionGroupOf = option => normalize(option.closest('optgroup')?.label ?? '');

/** @type {(group: string, label: string) => string} such as `Oregon > Portland` */
export const groupedLabel = (group, label) => (group ? `${group} > ${label}` : label);

/**
 * What tells an option from the others of its select.
 * @param {HTMLOptionElement} option
 */
export function distinctTextOf(option) {
  const [text, group] = [optionText(option), optionGroupOf(option)];
  const others = group ? [...(option.closest('select')?.options ?? [])] : [];
  return others.some(other => other !== option && optionText(other) === text) ? groupedLabel(group, text) : text;
}

/** @param {Element} el */
export function isRequired(el) {
  return attribute(el, 'aria-required') === 'true' || matchesCss(el, ':required');
}

/** @param {Element} el */
export function placeholderOf(el) {
  return normalize(attribute(el, 'placeholder') ?? attribute(el, 'aria-placeholder') ?? '');
}
