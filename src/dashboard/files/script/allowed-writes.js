// The `allowed_writes` that would let a session's run through, to copy.

import { find, setText } from './dom.js';

/**
 * @param {HTMLElement} root
 * @returns {(entries: string[]) => void}
 */
export function allowedWrites(root) {
  const [opener, dialog] = [find(root, '.show-allowed'), find(root, '.allowed-writes', HTMLDialogElement)];
  const [text, result] = [find(dialog, 'pre'), find(dialog, '[role=status]')];
  /** @type {string[]} */
  let latest = [];

  // It stays as it is while it is open, so that what is copied is what was read.
  opener.addEventListener('click', () => {
    setText(text, JSON.stringify(latest, null, 2));
    setText(result, '');
    dialog.showModal();
  });
  find(dialog, '.copy').addEventListener('click', async () => {
    try {
      await navigator.clipboard.writeText(text.textContent ?? '');
      setText(result, 'Copied.');
    } catch {
      // Plain HTTP has no `navigator.clipboard`.
      getSelection()?.selectAllChildren(text);
      setText(result, document.execCommand('copy') ? 'Copied.' : 'It is selected. Copy it with your keyboard.');
    }
  });
  return entries => {
    latest = entries;
    opener.hidden = entries.length === 0;
  };
}
