// The snapshot as the model reads it, and the model's own `click` and `type` beneath it.

import { onSubmit } from './actions.js';
import { element, find, setText } from './dom.js';

/** @import { RunTool } from './types.js' */

/** An id and its role, a heading, or the edge of a table's cell. */
const NOTATION = /(\[el_\d+\])( [a-z]+)|(?<=^ *)(#+ [^[\n]*)|(?<=^| )(\|)(?= |$)/m;
const CLASSES = ['', 'id', 'role', 'heading', 'muted'];

/**
 * @param {HTMLElement} panel
 * @param {RunTool} runTool
 * @returns {(snapshot: string) => void}
 */
export function snapshotPanel(panel, runTool) {
  const output = find(panel, 'pre');
  const form = find(panel, 'form', HTMLFormElement);
  const [target, text] = ['element', 'text'].map(name => find(form, `[name=${name}]`, HTMLInputElement));
  const typeButton = find(form, '[name=type]');

  output.addEventListener('click', event => {
    if (!(event.target instanceof HTMLElement && event.target.matches('.id'))) return;
    target.value = event.target.innerText.slice(1, -1);
    target.focus();
  });
  text.addEventListener('keydown', event => {
    if (event.key !== 'Enter' || event.isComposing) return;
    // Enter would press the form's first button, which is Click.
    event.preventDefault();
    form.requestSubmit(typeButton);
  });
  onSubmit(form, async (submitter, signal) => {
    const input = { element: target.value, snapshot_mode: 'none' };
    if (submitter !== typeButton) return runTool('click', input, signal);
    // A second Enter would otherwise empty the field that the first has filled.
    if (!text.value) return text.focus();
    const typed = text.value;
    await runTool('type', { ...input, text: typed }, signal);
    // The person may be writing the next text by now.
    if (text.value === typed) text.value = '';
  });

  return snapshot => {
    setText(find(panel, '.empty'), snapshot ? '' : 'The page shows nothing.');
    setText(find(panel, '.size'), `${snapshot.length.toLocaleString()} characters`);
    if (output.textContent !== snapshot) output.replaceChildren(...highlighted(snapshot));
  };
}

/** @param {string} snapshot */
function highlighted(snapshot) {
  // Splitting gives plain text and each of the groups in turn.
  return snapshot.split(NOTATION).flatMap((part, index) => {
    const kind = CLASSES[index % CLASSES.length];
    if (!part) return [];
    return kind ? element('span', { class: kind }, part) : part;
  });
}
