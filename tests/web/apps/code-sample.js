// What the pages with a code editor share: the text that they start with, and a button that shows what they hold.
import { say } from './say.js';

export const SAMPLE = 'def old():\n    return "OLD CONTENT"\n';

export function offerSave(currentText) {
  Object.assign(window, { currentText });
  document.querySelector('#save').onclick = () => say(JSON.stringify(currentText()));
}
