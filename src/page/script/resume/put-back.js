// Gives a document that was loaded anew what had been saved of it. It takes rounds, because one value can bring up the
// field of the next, and scrolling can load more of a list.

import { letReact } from '../boot/settle.js';
import { extentOf } from '../dom/geometry.js';
import { activeElement } from '../dom/tree.js';
import { FIELD_REACTION_MS } from '../input/field.js';
import { nameOf } from '../model/names.js';
import { editedFields, valuesBeforeEdit } from './edits.js';
import { FieldIndex } from './identity.js';
import { elementAtPath, everyElement } from './paths.js';
import { comparableValueOf, putValueBack, valueKindOf } from './values.js';

/** @import { SavedDocument, SavedField } from './save.js' */

/** A page may reset a field once, as when its options arrive. After that it is refusing the value. */
const MAX_PUTS = 2;
const SCROLL_SLACK_PX = 2;

/** @type {Map<number, number>} By a field's place among the saved ones. */
const putCounts = new Map();

/**
 * Whether the page has come back with a value of its own there, as when someone else has changed the record.
 * @param {Element} field
 * @param {SavedField} saved
 */
const hasChangedMeanwhile = (field, { kind, before }) =>
  kind !== 'select' && before !== null && ![before, ''].includes(comparableValueOf(field));

/**
 * @param {SavedField[]} fields
 * @param {number} limitMs For changes.
 */
async function putFieldsBack(fields, limitMs) {
  const deadline = performance.now() + limitMs;
  /** @type {FieldIndex | undefined} */
  let index;
  /** @type {{changed: boolean, missing: string[]}} */
  const outcome = { changed: false, missing: [] };
  for (const [at, saved] of fields.entries()) {
    index ??= new FieldIndex([...everyElement()].filter(valueKindOf));
    const [field, since, puts] = [index.find(saved.identity), Date.now(), putCounts.get(at) ?? 0];
    const lacksFormat = saved.kind === 'rich' && puts === 0 && field?.innerHTML !== saved.html;
    if (field && comparableValueOf(field) === saved.value && !lacksFormat) continue;
    outcome.missing.push(saved.label);
    if (!(field instanceof HTMLElement) || performance.now() >= deadline || puts >= MAX_PUTS) continue;
    if ((puts === 0 && hasChangedMeanwhile(field, saved)) || !putValueBack(field, saved)) continue;
    putCounts.set(at, puts + 1);
    editedFields.add(field);
    if (saved.before !== null) valuesBeforeEdit.set(field, saved.before);
    outcome.changed = true;
    await letReact(since, FIELD_REACTION_MS);
    // The page may have sorted its rows anew.
    index = undefined;
  }
  return outcome;
}

/** @param {SavedDocument['scrolls'][number]} scroll */
function scrollBack({ path, left, top }) {
  const pane = elementAtPath(path);
  const distance = () =>
    pane ? Math.hypot(extentOf(pane, 'scrollLeft') - left, extentOf(pane, 'scrollTop') - top) : Infinity;
  const before = distance();
  if (pane && before > SCROLL_SLACK_PX) Element.prototype.scrollTo.bind(pane)({ left, top, behavior: 'instant' });
  return { moved: distance() !== before, arrived: distance() <= SCROLL_SLACK_PX };
}

/** @param {SavedDocument['focus']} focus */
function focusAgain(focus) {
  const element = focus && elementAtPath(focus.path);
  if (!(element instanceof HTMLElement) || element === activeElement() || nameOf(element) !== focus?.name) return false;
  HTMLElement.prototype.focus.call(element, { preventScroll: true });
  return element === activeElement();
}

/**
 * One round.
 * @param {{document: SavedDocument, limitMs: number}} request Without any time, it changes no value.
 * @returns {Promise<{changed: boolean, missing: string[], isScrolled: boolean} | null>} With the labels of the fields that
 *   lacked their values at its start. Null if this is another document, which must not get them.
 */
export async function putBack({ document: { url, fields, scrolls, focus }, limitMs }) {
  if (location.href !== url) return null;
  const { changed, missing } = await putFieldsBack(fields, limitMs);
  const focused = limitMs > 0 && focusAgain(focus);
  const panes = scrolls.map(scrollBack);
  return {
    changed: changed || focused || panes.some(pane => pane.moved),
    missing,
    isScrolled: panes.every(pane => pane.arrived),
  };
}
