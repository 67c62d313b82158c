// Says where keys would go, and what became of the latest.

import { frameIdOf, hasKeyListener } from '../../boot/bridge.js';
import { isPassword } from '../../boot/passwords.js';
import { letReact, nextFrame } from '../../boot/settle.js';
import { activeElement, matchesCss, selfAndAncestors } from '../../dom/tree.js';
import { fieldKind, isTextKind, takesText } from '../../model/fields.js';
import { drawingBoxOf } from '../../model/sink.js';
import { heldText, shownValue } from '../field.js';
import { listensForKeys } from '../unheard.js';

/** @import { KeyTaker } from '../../calls.js' */

/** A field deals with a key within timers this short. A grid takes longer to open its editor on one. */
const REACTION_MS = { field: 20, other: 100 };
const FRAMES_FOR_AN_EDITOR = 3;

/** @type {{focus: Element|null, taker: KeyTaker, held: string, hadSelection: boolean} | undefined} as of the latest look */
let latestFocus;

let numberEdits = 0;
const countNumberEdit = () => numberEdits++;

/**
 * What changes with each key that a field takes. A number that is half typed cannot be read, so its edits are counted.
 * @param {Element} field
 */
function fingerprintOf(field) {
  if (!matchesCss(field, '[type=number]')) return heldText(field);
  field.addEventListener('input', countNumberEdit);
  return String(numberEdits);
}

/**
 * @param {Element|null} focus
 * @returns {KeyTaker}
 */
function keyTakerOf(focus) {
  if (focus && frameIdOf(focus) !== undefined) return 'frame';
  if (focus && takesText(focus)) {
    const kind = fieldKind(focus);
    if (kind === 'readonly' && !drawingBoxOf(focus)) return 'readonly';
    if (!isTextKind(kind)) return 'picker';
    return matchesCss(focus, 'input') || kind === 'lines' ? 'field' : 'editor';
  }
  if (focus instanceof HTMLSelectElement) return 'picker';
  const listeners = [...(focus ? selfAndAncestors(focus) : [])].filter(listensForKeys);
  if (listeners.length === 0 && !hasKeyListener(document)) return 'nothing';
  return focus && !matchesCss(focus, 'html,body') ? 'keys' : 'page';
}

/**
 * @param {{since: number | null}} request `since` is when the latest key was sent, if one was.
 * @returns {Promise<{taker: KeyTaker, refused: boolean, openedWith: string | null}>}
 */
export async function lookAtFocus({ since }) {
  const last = since === null ? undefined : latestFocus;
  if (last && since !== null) {
    const isField = last.taker === 'field' || last.taker === 'editor';
    await letReact(since, isField ? REACTION_MS.field : REACTION_MS.other);
    // A box of a code passes the focus on once it is full.
    const mayHandOn =
      last.focus instanceof HTMLInputElement &&
      (last.focus.value.length === 1 || last.focus.value.length === last.focus.maxLength);
    const frames = isField ? +mayHandOn : last.taker === 'keys' ? FRAMES_FOR_AN_EDITOR : 1;
    for (let frame = 0; frame < frames && activeElement() === last.focus; frame++) await nextFrame();
  }
  const focus = activeElement();
  const taker = keyTakerOf(focus);
  // It is remembered as a password even if the page shows it later.
  if (focus) isPassword(focus);
  const held = focus && taker === 'field' ? fingerprintOf(focus) : '';
  const hadSelection =
    (focus instanceof HTMLInputElement || focus instanceof HTMLTextAreaElement) &&
    focus.selectionStart !== focus.selectionEnd;
  latestFocus = { focus, taker, held, hadSelection };
  const refused =
    last?.taker === 'field' && last.focus === focus && last.held === held && last.hadSelection === hadSelection;
  const isOpened = focus && taker === 'field' && (last?.taker === 'keys' || last?.taker === 'page');
  const isHalfTyped = focus instanceof HTMLInputElement && focus.validity.badInput;
  return { taker, refused, openedWith: isOpened && !isHalfTyped ? shownValue(focus) : null };
}
