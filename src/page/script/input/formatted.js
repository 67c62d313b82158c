// Gives a date, time or colour input its value. Typed digits would mean something else in each locale.

import { runsCallbacks } from '../boot/bridge.js';
import { guardWindow } from '../boot/listeners.js';
import { activeElement, treeOf } from '../dom/tree.js';
import { follow } from '../target/describe.js';
import { isoValue } from './dates.js';
import { announceChange, heldText } from './field.js';
import { isSameValue } from './same-value.js';
import { intend } from './verdict.js';

/** The form that each type's value takes. */
const FORMATS = new Map([
  ['date', 'YYYY-MM-DD'],
  ['time', 'HH:MM, in 24 hours'],
  ['datetime-local', 'YYYY-MM-DDTHH:MM'],
  ['month', 'YYYY-MM'],
  ['week', 'YYYY-Www'],
  ['color', '#rrggbb'],
]);
const HIDDEN_EVENTS = ['keydown', 'keyup', 'input', 'change'];

/** @type {{field: HTMLInputElement, wanted: string, isHiding: boolean, wasTold: boolean} | undefined} */
let setting;

/** @param {Event} event */
function hideFirstKey(event) {
  if (!setting || !event.isTrusted) return;
  if (setting.isHiding) event.stopImmediatePropagation();
  else setting.wasTold ||= event.type === 'input' && setting.field.value === setting.wanted;
  setting.isHiding &&= event.type !== 'keyup';
}

export function watchFormatted() {
  for (const type of HIDDEN_EVENTS) guardWindow(type, hideFirstKey);
}

/**
 * Sets the value unnoticed. Then ArrowDown, which the page does not hear of, and ArrowUp bring it back, so that the page
 * gets it from a real key.
 * @param {HTMLInputElement} field
 * @param {{text: string}} request
 * @returns {{state: 'refused', format: string} | {state: 'ready', takesKeys: boolean}}
 */
export function beginFormatted(field, { text }) {
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode());
  const wanted = text.trim();
  trial.value = wanted;
  trial.value ||= isoValue(field.type, wanted) ?? '';
  if (field.type === 'color' ? trial.value !== wanted.toLowerCase() : wanted && !trial.value) {
    return { state: 'refused', format: FORMATS.get(field.type) ?? '' };
  }
  intend({
    control: follow(field),
    judge: now => ({ outcome: isSameValue(heldText(now), trial.value) ? 'exact' : 'other', value: heldText(now) }),
    isWatched: true,
  });
  field.focus({ preventScroll: true });
  field.value = trial.value;
  const takesKeys = field.type !== 'color' && wanted !== '' && activeElement() === field && runsCallbacks();
  // `change` does not leave a shadow tree.
  treeOf(field).addEventListener('change', hideFirstKey, true);
  setting = { field, wanted: trial.value, isHiding: takesKeys, wasTold: false };
  return { state: 'ready', takesKeys };
}

/** Tells the page by script where the keys could not. */
export function finishFormatted() {
  if (!setting) return;
  const { field, wanted, wasTold } = setting;
  setting = undefined;
  if (wasTold) return;
  field.value = wanted;
  announceChange(field);
}
