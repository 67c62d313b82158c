// Prepares a field for key presses, and tells afterwards what it made of them.

import { askHook } from '../boot/bridge.js';
import { isPassword } from '../boot/passwords.js';
import { letReact, nextFrame } from '../boot/settle.js';
import { rectOf } from '../dom/geometry.js';
import { activeElement, containsDeep, parentOf, selectWithin } from '../dom/tree.js';
import { takesText, textKindOf } from '../model/fields.js';
import { isDisabled } from '../model/states.js';
import { fidelityOf, lettersOf } from './fidelity.js';
import { FIELD_REACTION_MS, heldText, shownValue } from './field.js';

/** @import { ReadBack } from '../calls.js' */
/** @import { TextKind } from '../model/fields.js' */

/** Timers this short are part of how a field handles a key. */
const KEY_REACTION_MS = 20;
const HAND_ON_LIMIT_MS = 600;
const MAX_CODE_BOX_PX = 80;

/**
 * @typedef {object} Typing
 * @property {Element} field the one that the keys go to now
 * @property {string} before what the first field held
 * @property {boolean} clear
 * @property {boolean} changed
 * @property {number} since
 * @property {string} handedOn what the boxes of a code took before this one
 * @property {boolean} staysPut the field is full, and has been seen to keep the focus
 */

/** @type {Typing | undefined} */
let typing;

/** The field that the latest typing went to. */
export const typedField = () => typing?.field;

/**
 * Focuses a field with its content selected, or with the caret at its end. Code keeps its selection to itself, and
 * changes it only for keys.
 * @param {HTMLElement} target
 * @param {{text: string, clear: boolean}} request
 * @returns {Promise<{state: 'ready', shape: TextKind, empty: boolean} | {state: 'disabled'} | {state: 'refused', reason: string}>}
 */
export async function beginTyping(target, { text, clear }) {
  if (target instanceof HTMLInputElement && target.type === 'number' && !/^\s*[-+\d.eE]*\s*$/.test(text)) {
    return { state: 'refused', reason: 'it takes only a number such as 1234.5' };
  }
  // It is remembered as a password even if the page shows it later.
  isPassword(target);
  let host = target;
  while (host.isContentEditable && host.parentElement?.isContentEditable === true) host = host.parentElement;
  const since = Date.now();
  host.focus({ preventScroll: true });
  await letReact(since, FIELD_REACTION_MS);
  if (isDisabled(target)) return { state: 'disabled' };
  // A page may hand the focus on, as to the search box of an overlay.
  const focused = activeElement();
  if (!focused || !takesText(focused)) return { state: 'refused', reason: 'it does not take the focus' };
  const field = focused === host ? target : focused;
  const shape = textKindOf(field);
  if (shape !== 'code' && shape !== 'terminal') await selectContent(field, clear);
  typing = { field, before: heldText(field), clear, changed: false, since, handedOn: '', staysPut: false };
  return { state: 'ready', shape, empty: typing.before === '' && shape !== 'code' };
}

/**
 * @param {Element} field
 * @param {boolean} clear
 */
async function selectContent(field, clear) {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    field.select();
    if (!clear) getSelection()?.modify('move', 'forward', 'documentboundary');
  } else {
    // Editors restore their own selection after focus, and read ours only after `selectionchange`.
    await nextFrame();
    getSelection()?.selectAllChildren(field);
    if (!clear) getSelection()?.collapseToEnd();
    await nextFrame();
  }
}

/**
 * Whether a field has had its share of a code, and is about to pass the focus to the next box.
 * @param {Element} field
 */
function isFull(field) {
  if (!(field instanceof HTMLInputElement) || field.value === '') return false;
  return (field.maxLength > 0 && field.value.length >= field.maxLength) || isCodeBox(field);
}

/**
 * Whether a field is one of a row of boxes that each take one character of a code.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
export function isCodeBox(field) {
  if (field.maxLength === 1) return true;
  if (field.maxLength > 1 || rectOf(field).width > MAX_CODE_BOX_PX) return false;
  const row = [parentOf(field), parentOf(parentOf(field) ?? field)];
  return row.some(
    at => at && [...selectWithin(at, 'input')].filter(box => rectOf(box).width <= MAX_CODE_BOX_PX).length >= 4,
  );
}

/**
 * Waits for a full field to pass the focus on, for as long as the page has work under way that could do so.
 * @param {Typing} state
 */
async function awaitHandOn(state) {
  const deadline = performance.now() + HAND_ON_LIMIT_MS;
  do await nextFrame();
  while (activeElement() === state.field && askHook(state.since).owed > 0 && performance.now() < deadline);
  state.staysPut = activeElement() === state.field;
}

/** @returns {Promise<boolean>} Whether the next key would still go to a field. */
export async function afterKey() {
  if (!typing) return true;
  typing.changed ||= heldText(typing.field) !== typing.before;
  await letReact(typing.since, KEY_REACTION_MS);
  if (!typing.staysPut && activeElement() === typing.field && isFull(typing.field)) await awaitHandOn(typing);
  const focus = activeElement();
  if (focus && takesText(focus) && !containsDeep(focus, typing.field)) follow(typing, focus);
  // Card forms pass the focus on to another frame.
  return takesText(focus) || !document.hasFocus();
}

/**
 * @param {Typing} state
 * @param {Element} next the field that has taken the focus
 */
function follow(state, next) {
  if (state.field.isConnected) {
    state.handedOn += heldText(state.field);
    // A box that still holds an earlier code would refuse the key.
    if (state.clear && next instanceof HTMLInputElement && isFull(next)) next.select();
  }
  Object.assign(state, { field: next, staysPut: false });
}

/**
 * For an input or a text area.
 * @param {{text: string}} request
 * @returns {Promise<ReadBack | null>}
 */
export async function finishTyping({ text }) {
  if (!typing) return null;
  await letReact(typing.since, FIELD_REACTION_MS);
  const focus = activeElement();
  if (focus && takesText(focus) && !typing.field.isConnected) typing.field = focus;
  const { field, before, clear, handedOn } = typing;
  const after = heldText(field);
  const value = shownValue(field);
  if (handedOn !== '') {
    // The last box may have sent the code, and been emptied.
    const whole = [handedOn + after, handedOn + text.slice(-1)].find(
      code => lettersOf(code).endsWith(lettersOf(text)) && (after === '' || code === handedOn + after),
    );
    return {
      fidelity: whole === undefined ? 'partial' : 'exact',
      value: value === null ? null : (whole ?? handedOn + after),
    };
  }
  const changed = typing.changed || after !== before;
  const [was, is, wanted] = [before, after, text].map(lettersOf);
  const fidelity =
    clear && was !== '' && wanted !== '' && is === was + wanted ? 'partial' : fidelityOf(after, text, clear);
  // A tag box empties itself at a separator, and a search box may pass the focus to its results.
  const movedOn = !field.isConnected || !focus || !(containsDeep(field, focus) || containsDeep(focus, field));
  const consumed =
    changed && (movedOn || (/[,;\s]/.test(text) && after !== before) || (after === '' && /[,;\s]$/.test(text)));
  const holdsIt =
    after === before
      ? clear && (is === wanted || (changed && fidelity !== 'partial'))
      : after !== '' && (is !== '' || wanted === '');
  const took = text === '' ? !clear || is === '' || after !== before : holdsIt || consumed || !text.trim();
  if (!took) return { fidelity: 'rejected', value };
  return { fidelity: consumed && after === '' ? 'exact' : fidelity, value };
}
