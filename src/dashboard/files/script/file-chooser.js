// Lets the person give files to a page that asks for some.

import { onPress, showNotice } from './actions.js';
import { find } from './dom.js';
import { overlay } from './overlay.js';

/** @import { Frame, RunTool } from './types.js' */

/** In base64, this fits a request. */
const MAX_BYTES = 7 << 20;

/**
 * @param {HTMLFormElement} form
 * @param {RunTool} runTool
 * @returns {(frame: Frame) => void}
 */
export function fileChooser(form, runTool) {
  const [field, cancel] = [find(form, 'input', HTMLInputElement), find(form, '.dismiss')];
  const show = overlay(form, () => cancel.click());

  /** @param {File[]} chosen */
  async function give(chosen) {
    if (chosen.reduce((sum, file) => sum + file.size, 0) > MAX_BYTES)
      throw new Error('The files may have 7 MB together.');
    const files = await Promise.all(chosen.map(async file => ({ name: file.name, data: await inBase64(file) })));
    await runTool('input', { kind: 'files', files, settle_ms: 0 });
  }

  onPress(cancel, () => give([]));
  field.addEventListener('change', async () => {
    if (field.files?.length) await give([...field.files]).catch(showNotice);
    form.reset();
  });
  return ({ file_chooser: chooser }) => show(chooser, () => Object.assign(field, chooser));
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ''));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
