// Prepares a field for key presses, and keeps the keys going to it.

import { askHook } from '../boot/bridge.js';
import { isPassword } from '../boot/passwords.js';
import { letReact, nextFrame } from '../boot/settle.js';
import { rectOf } from '../dom/geometry.js';
import { activeElement, containsDeep, isInDocument, parentOf, selectWithin } from '../dom/tree.js';
import { takesText, textKindOf } from '../model/fields.js';
import { isDisabled } from '../model/states.js';
import { follow } from '../target/describe.js';
import { FIELD_REACTION_MS, heldText } from './field.js';
import { chipsOf, isDrawnOver } from './frame.js';

/** @import { TypingBegun } from '../calls.js' */
/** @import { TextKind } from '../model/fields.js' */

/** Timers this short are part of how a field handles a key. */
const KEY_REACTION_MS = 20;
const HAND_ON_LIMIT_MS = 600;
const MAX_CODE_BOX_PX = 80;

/**
 * @typedef {object} Typing
 * @property {Element} field the one that the keys go to now
 * @property {() => Element | undefined} successor what has been drawn in its place
 * @property {TextKind} shape
 * @property {string} before what the first field held
 * @property {string[]} chipsBefore
 * @property {Range} start where the first field stands, or stood
 * @property {boolean} clear
 * @property {boolean} changed
 * @property {number} since
 * @property {string} handedOn what the boxes of a code took before this one
 * @property {boolean} staysPut the field is full, and has been seen to keep the focus
 * @property {string} [copied] an editor's whole text, from its own model
 */

/** @type {Typing | undefined} */
let typing;
/** @type {WeakSet<Element>} While one holds text, nothing shows that it only searches. */
const searchBoxes = new WeakSet();

export const latestTyping = () => typing;

/**
 * Focuses a field with its content selected, or with the caret at its end. Code keeps its selection to itself, and
 * changes it only for keys.
 * @param {HTMLElement} target
 * @param {{text: string, clear: boolean}} request
 * @returns {Promise<TypingBegun>}
 */
export async function beginTyping(target, { text, clear }) {
  if (target instanceof HTMLInputElement && target.type === 'number' && !/^\s*[-+\d.eE]*\s*$/.test(text)) {
    return { state: 'refused', reason: 'it takes only a number such as 1234.5' };
  }
  // It is remembered as a password even if the page shows it later.
  isPassword(target);
  let host = target;
  while (host.isContentEditable && host.parentElement?.isContentEditable === true) host = host.parentElement;
  const [since, successor, onlySearches] = [
    Date.now(),
    follow(target),
    searchBoxes.has(target) || (heldText(target) === '' && isDrawnOver(target)),
  ];
  if (onlySearches) searchBoxes.add(target);
  host.focus({ preventScroll: true });
  await letReact(since, FIELD_REACTION_MS);
  if (isDisabled(target)) return { state: 'disabled' };
  // A page may hand the focus on, as to the search box of an overlay.
  const focused = activeElement();
  if (!focused || !takesText(focused)) return { state: 'refused', reason: 'it does not take the focus' };
  const field = focused === host ? target : focused;
  const shape = textKindOf(field);
  if (shape !== 'code' && shape !== 'terminal') await selectContent(field, clear);
  const start = new Range();
  start.setStartBefore(field);
  const [before, chipsBefore] = [heldText(field), shape === 'line' ? chipsOf(field).map(chip => chip.text) : []];
  const progress = { changed: false, since, handedOn: '', staysPut: false };
  typing = {
    field,
    successor: field === target ? successor : follow(field),
    shape,
    before,
    chipsBefore,
    start,
    clear,
    ...progress,
  };
  return { state: 'ready', shape, empty: before === '' && shape !== 'code', onlySearches };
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
  if (focus && takesText(focus) && !containsDeep(focus, typing.field)) moveOn(typing, focus);
  // Card forms pass the focus on to another frame.
  return takesText(focus) || !document.hasFocus() || (await returnToField(typing));
}

/**
 * @param {Typing} state
 * @param {Element} next the field that has taken the focus
 */
function moveOn(state, next) {
  if (isInDocument(state.field) && state.shape === 'line') {
    state.handedOn += heldText(state.field);
    // A box that still holds an earlier code would refuse the key.
    if (state.clear && next instanceof HTMLInputElement && isFull(next)) next.select();
  }
  Object.assign(state, { field: next, staysPut: false });
}

/**
 * A page that draws a field anew at each edit may drop the focus with it.
 * @param {Typing} state
 */
async function returnToField(state) {
  const field = isInDocument(state.field) ? state.field : state.successor();
  if (!(field instanceof HTMLElement) || isFull(field)) return false;
  field.focus({ preventScroll: true });
  if (!takesText(activeElement())) return false;
  await selectContent(field, false);
  state.field = field;
  return true;
}

/** Whether the field has completed the text by itself, with the rest selected for the next key to replace. */
export function hasCompletion() {
  const field = typing?.field;
  if (!(field instanceof HTMLInputElement) || activeElement() !== field) return false;
  const { selectionStart, selectionEnd, value } = field;
  return !!selectionStart && selectionStart < value.length && selectionEnd === value.length;
}
