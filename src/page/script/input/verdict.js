// The one verdict on input. An action says what it intends a control to hold. Once the page has settled, that is judged by
// what the control then holds, and it is watched for as long as it stays so.

import { onWindow } from '../boot/listeners.js';
import { isPassword } from '../boot/passwords.js';
import { letReact } from '../boot/settle.js';
import { cut } from '../dom/strings.js';
import { containsDeep, isInDocument, matchesCss, textContentOf, treeOf } from '../dom/tree.js';
import { nameOf } from '../model/names.js';
import { placeholderOf } from '../model/states.js';
import { findBySelector } from '../model/visibility.js';
import { asTyped } from '../model/wording.js';
import { MAX_VALUE_CHARS, heldText } from './field.js';

/** @import { Change, Judgement, Review } from '../calls.js' */

/**
 * @typedef {object} Intention
 * @property {() => Element | undefined} control The control as it is drawn now.
 * @property {(control: Element) => Judgement} judge
 * @property {boolean} [isWatched] Whether a later change is news.
 * @property {boolean} [isPrivate] Its value is never told.
 */

/**
 * An intention that was met.
 * @typedef {object} Entry
 * @property {Intention} intention
 * @property {Element} control
 * @property {string} value
 * @property {boolean} wasLeft It lost the focus during the latest action, and still held the value then.
 */

const MAX_ENTRIES = 50;
const MAX_NAME_CHARS = 200;
/** A person's press lasts longer than this. */
const LEAVING_MS = 50;
const LEAVING = ['change', 'blur'];
const DIALOGS = 'dialog[open],[role=dialog],[role=alertdialog]';
const SUGGESTIONS = '[role=listbox],[role=option],[role=menu]';

/** @type {Intention | undefined} */
let intended;
/** @type {Entry[]} */
let entries = [];

/** @param {Intention} intention */
export function intend(intention) {
  intended = intention;
}

/**
 * For a page that may ask "Are you sure?" in a dialog of its own before it takes a choice.
 * @param {Intention['judge']} judge
 * @returns {Intention['judge']}
 */
export function unlessAsked(judge) {
  const earlier = findBySelector(DIALOGS);
  return control => {
    const judgement = judge(control);
    const isAsking =
      /other|gone/.test(judgement.outcome) && findBySelector(DIALOGS).some(open => !earlier.includes(open));
    return isAsking ? { ...judgement, outcome: 'asking' } : judgement;
  };
}

/**
 * @param {Intention} intention
 * @returns {Judgement}
 */
function observe({ control, judge, isPrivate }) {
  const now = control();
  if (!now) return { outcome: 'gone' };
  const { value, ...judgement } = judge(now);
  const isTold = typeof value === 'string' && !isPrivate && !isPassword(now);
  return { ...judgement, value: isTold ? cut(value, MAX_VALUE_CHARS) : null };
}

/** @type {(judgement: Judgement) => boolean} */
const isMet = ({ outcome }) => outcome === 'exact' || outcome === 'reformatted';

/** @returns {Judgement} */
export function judgeIntention() {
  if (!intended) return { outcome: 'gone' };
  const [judgement, control] = [observe(intended), intended.control()];
  entries = entries.filter(entry => entry.control !== control).slice(-MAX_ENTRIES);
  if (!control || !isMet(judgement) || !intended.isWatched) return judgement;
  entries.push({ intention: intended, control, value: judgement.value ?? '', wasLeft: false });
  // These may not leave a shadow tree.
  if (treeOf(control) !== document)
    for (const type of LEAVING) treeOf(control).addEventListener(type, noteLeaving, true);
  return judgement.outcome === 'exact' && matchesCss(control, 'input:invalid') && heldText(control)
    ? { ...judgement, outcome: 'invalid' }
    : judgement;
}

/**
 * Ends the watch on each of these entries that no longer holds.
 * @param {Entry[]} some
 * @returns {Change[]}
 */
function takeChanges(some) {
  return some.flatMap(entry => {
    const judgement = observe(entry.intention);
    const control = isMet(judgement) ? entry.intention.control() : undefined;
    if (control) entry.control = control;
    else entries = entries.filter(other => other !== entry);
    if (judgement.outcome !== 'other' && judgement.outcome !== 'untouched') return [];
    const field = cut(nameOf(entry.control) || placeholderOf(entry.control), MAX_NAME_CHARS);
    return [{ field, value: judgement.value, wasLeft: entry.wasLeft }];
  });
}

/**
 * @param {{review: Review}} request
 * @returns {{changes: Change[], isWatching: boolean}}
 */
export function reviewEntries({ review }) {
  // Looking for what was drawn in a control's place takes a walk, which only news is worth.
  if (review === 'silent') entries = entries.filter(entry => isInDocument(entry.control));
  const changes = takeChanges(entries).filter(({ value }) => review === 'all' || (review === 'refilled' && value));
  for (const entry of entries) entry.wasLeft = false;
  return { changes, isWatching: entries.length > 0 };
}

/**
 * Called while the button is down: what the field that the press has left lost by that.
 * @param {Element} pressed
 * @param {number} since
 */
export async function lostByLeaving(pressed, since) {
  const left = entries.filter(entry => entry.wasLeft);
  // A suggestion is about to replace the text anyway.
  const isSuggestion = (/** @type {Entry} */ { value }) =>
    Element.prototype.closest.call(pressed, SUGGESTIONS) !== null ||
    (value !== '' && asTyped(textContentOf(pressed)).includes(asTyped(value)));
  if (left.length === 0 || left.some(isSuggestion)) return undefined;
  await letReact(since, LEAVING_MS);
  return takeChanges(left).at(0);
}

/** @param {Event} event */
function noteLeaving(event) {
  const [target] = event.composedPath();
  for (const entry of entries) {
    const isOwn =
      target instanceof Element && (containsDeep(target, entry.control) || containsDeep(entry.control, target));
    if (isOwn && !entry.wasLeft) entry.wasLeft = isMet(observe(entry.intention));
  }
}

export function watchLeaving() {
  for (const type of LEAVING) onWindow(type, noteLeaving);
}
