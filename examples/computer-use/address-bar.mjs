// A session has no address bar, and these models know no other way to an address. This stands in for one.

import { chordOf } from './keys.mjs';

/** @typedef {import('./screen.mjs').Command} Command */

const FOCUSES = /^((Control|Meta)\+l|Alt\+d)$/;
const SELECTS = /^(Control|Meta)\+a$/;
const MOVES_IN_HISTORY = /^(Alt\+(left|right)|f5|(Control|Meta)\+r)$/;

/** A key that the bar cannot take, and that must not reach the page either. */
export class KeyRefused extends Error {}

export class AddressBar {
  /** The page's address, as the model was last told. */
  #url = '';
  /** @type {{ text: string, isSelected: boolean } | undefined} While it has the focus. */
  #edit;

  /**
   * What to send in place of the command.
   * @param {Command} command
   * @returns {Command[]}
   */
  through(command) {
    const chord = chordOf(command);
    if (FOCUSES.test(chord)) {
      this.#edit = { text: this.#url, isSelected: true };
      return [];
    }
    const edit = this.#edit;
    if (!edit || command.action === 'wait' || command.action === 'hover') return [command];
    if (command.action === 'type') return this.#type(edit, command.value ?? '');
    if (command.action !== 'keypress' || MOVES_IN_HISTORY.test(chord)) {
      this.#edit = undefined;
      return [command];
    }
    if (chord === 'enter') return this.#type(edit, '\n');
    if (command.key?.length === 1) return this.#type(edit, command.key);

    if (chord === 'escape') this.#edit = undefined;
    else if (SELECTS.test(chord)) edit.isSelected = true;
    else if (chord === 'end' || chord === 'right') edit.isSelected = false;
    else if (edit.isSelected && (chord === 'backspace' || chord === 'delete')) edit.text = '';
    else if (chord === 'backspace') edit.text = edit.text.replace(/.$/u, '');
    else
      throw new KeyRefused(`The address bar does not take ${command.key}. Type an address and Enter, or press Escape.`);
    return [];
  }

  /**
   * What a person would see in the bar, since no picture has it.
   * @param {string} url The page's address.
   * @returns {string[]}
   */
  remarks(url) {
    const remarks = url === this.#url ? [] : [`The page's address is now ${JSON.stringify(url)}.`];
    this.#url = url;
    if (!this.#edit) return remarks;
    const text = `${JSON.stringify(this.#edit.text)}${this.#edit.isSelected ? ', selected' : ''}`;
    return [...remarks, `The address bar has the focus, and holds ${text}. Enter goes there, and Escape leaves it.`];
  }

  /**
   * @param {{ text: string, isSelected: boolean }} edit
   * @param {string} typed
   * @returns {Command[]}
   */
  #type(edit, typed) {
    const [line, ...rest] = typed.split('\n');
    if (line) Object.assign(edit, { text: edit.isSelected ? line : edit.text + line, isSelected: false });
    if (rest.length === 0) return [];
    this.#edit = undefined;
    const [url, value] = [edit.text.trim(), rest.join('\n')];
    const navigate = { action: 'navigate', ...(url === this.#url ? { history: 'reload' } : { url }) };
    return value ? [navigate, { action: 'type', value }] : [navigate];
  }
}
