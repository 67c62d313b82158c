// The list of a select, and the calendar or palette of a field. The page's browser draws these where no click reaches.

import { onPress, onSubmit } from './actions.js';
import { element, find, setText } from './dom.js';
import { overlay } from './overlay.js';

/** @import { Frame, Picker, RunTool } from './types.js' */

const MAX_ROWS = 8;

/**
 * @param {HTMLFormElement} form
 * @param {RunTool} runTool
 * @returns {(frame: Frame) => void}
 */
export function pagePicker(form, runTool) {
  const [list, field, cancel] = [
    find(form, 'select', HTMLSelectElement),
    find(form, 'input', HTMLInputElement),
    find(form, '.dismiss'),
  ];
  const show = overlay(form, () => cancel.click());
  /** @param {object} choice */
  const choose = choice => runTool('input', { kind: 'choose', ...choice, settle_ms: 0 });
  onSubmit(form, () =>
    choose(list.hidden ? { text: field.value } : { option: list.selectedIndex < 0 ? null : list.selectedIndex }),
  );
  onPress(cancel, () => choose({}));
  list.addEventListener('click', ({ target }) => target instanceof HTMLOptionElement && form.requestSubmit());
  list.addEventListener('keydown', event => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    form.requestSubmit();
  });

  /** @param {Picker} picker */
  function fill({ type, label, value, min, max, options }) {
    setText(find(form, 'h2'), label || 'Choose');
    list.hidden = type !== 'select';
    field.hidden = field.disabled = !list.hidden;
    if (list.hidden) return Object.assign(field, { type, min, max, value });
    list.size = Math.max(2, Math.min(options.length, MAX_ROWS));
    list.replaceChildren();
    for (const [index, { label, group, selected, disabled }] of options.entries()) {
      if (group && group !== options[index - 1]?.group) list.append(element('optgroup', { label: group }));
      (group ? list.lastElementChild : list)?.append(
        Object.assign(element('option', {}, label), { selected, disabled }),
      );
    }
    return list;
  }

  return ({ picker }) => show(picker, () => fill(/** @type {Picker} */ (picker)));
}
