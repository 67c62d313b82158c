// Moves a new process's first-use costs (compiling this script, loading fonts and default styles) ahead of its first page.

import { lookAtChanges } from '../boot/changes.js';
import { settle } from '../boot/settle.js';
import { drawnOnPage } from '../model/blank.js';
import { snapshot } from '../render/snapshot.js';

const SAMPLE = `<nav aria-label="a"><ul><li><a href="#">b</a></ul></nav><main style="font-family: sans-serif"><h1>c</h1>
<p>d</p><form><label>e <input></label><select><option>f</select><textarea></textarea><button>g</button></form></main>`;

/** For a blank page only. The sample is gone before a frame could draw it. */
export async function rehearse() {
  document.body.innerHTML = SAMPLE;
  snapshot({ interactiveOnly: false, maxChars: Infinity });
  drawnOnPage();
  lookAtChanges();
  document.body.replaceChildren();
  await settle({ since: Date.now(), limitMs: 0, paint: true });
}
