import { onPress, onSubmit } from './actions.js';
import { find, setText } from './dom.js';

/** @import { Frame, RunTool } from './types.js' */

/**
 * Shows the page's `confirm` or `prompt`, which no picture holds, and sends the answer.
 * @param {HTMLFormElement} form
 * @param {RunTool} runTool
 * @returns {(frame: Frame) => void}
 */
export function pageDialog(form, runTool) {
  const answer = find(form, 'input', HTMLInputElement);
  onSubmit(form, () => runTool('dialog', { accept: true, text: answer.hidden ? null : answer.value, snapshot_mode: 'none' }));
  onPress(find(form, '.dismiss'), () => runTool('dialog', { accept: false, snapshot_mode: 'none' }));

  return ({ dialog }) => {
    form.hidden = !dialog;
    if (!dialog) return form.reset();
    answer.hidden = dialog.type !== 'prompt';
    setText(find(form, 'p'), dialog.type === 'beforeunload' ? 'Leave this page? Changes may not be saved.' : dialog.message);
  };
}
