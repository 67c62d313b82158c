// Describes the list or calendar that the browser has opened over the page.

import { idOf } from '../../boot/ids.js';
import { cut } from '../../dom/strings.js';
import { activeElement, attribute, matchesCss } from '../../dom/tree.js';
import { nameOf } from '../../model/names.js';
import { optionText } from '../../model/states.js';

const MAX_PICKER_OPTIONS = 2000;
const MAX_PICKER_TEXT_CHARS = 200;

export function lookAtPicker() {
  const field = activeElement();
  if (!(field instanceof HTMLSelectElement || field instanceof HTMLInputElement) || !matchesCss(field, ':open'))
    return undefined;
  const isSelect = field instanceof HTMLSelectElement;
  // A list that the page has styled itself is part of the page, and takes clicks.
  if (isSelect && getComputedStyle(field, '::picker(select)').appearance === 'base-select') return undefined;
  const options = isSelect
    ? [...field.options].filter(option => getComputedStyle(option).display !== 'none').slice(0, MAX_PICKER_OPTIONS)
    : [];
  const short = (/** @type {string | null | undefined} */ text) => cut(text ?? '', MAX_PICKER_TEXT_CHARS);
  const shown = {
    type: isSelect ? 'select' : field.type,
    label: short(nameOf(field)),
    value: short(field.value),
    min: short(attribute(field, 'min')),
    max: short(attribute(field, 'max')),
    options: options.map(option => ({
      label: short(optionText(option)),
      group: short(option.closest('optgroup')?.label),
      selected: option.selected,
      disabled: matchesCss(option, ':disabled'),
    })),
  };
  return { id: idOf(field), optionIds: options.map(option => idOf(option)), shown };
}
