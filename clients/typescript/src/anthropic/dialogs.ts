// The toolset has no member for dialogs, so the model answers them with the keyboard.

import type { Command, Dialog } from '../openapi.js';

const ACCEPTS = /^(kp_)?(enter|return)$/i;
const DISMISSES = /^esc(ape)?$/i;

/** A dialog that the model has been told of. */
export class OpenDialog {
  #typed: string | undefined;

  constructor(readonly dialog: Dialog) {}

  /** What to send in place of the commands. The service refuses whatever does not answer the dialog. */
  through(commands: Command[]): Command[] {
    const [first, ...later] = commands;
    if (first?.action === 'type' && this.dialog.type === 'prompt') {
      const [line = '', ...lines] = String(first.value).split('\n');
      this.#typed = (this.#typed ?? '') + line;
      if (lines.length === 0) return [];
      const value = lines.join('\n');
      return value ? [this.#answer(true), { action: 'type', value }] : [this.#answer(true)];
    }
    if (ACCEPTS.test(first?.key ?? '')) return [this.#answer(true), ...later];
    if (DISMISSES.test(first?.key ?? '')) return [this.#answer(false), ...later];
    return commands;
  }

  #answer(accept: boolean): Command {
    return { action: 'dialog', accept, value: accept ? this.#typed : undefined };
  }
}
