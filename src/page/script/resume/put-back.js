// Gives a document that was loaded anew what had been saved of it. It takes rounds, because one value can bring up the
// field of the next, and scrolling can load more of a list.
import { activeElement, extentOf } from '../dom/tree.js';
import { FIELD_REACTION_MS } from '../input/field.js';
import { nameOf } from '../read/names.js';
import { letReact } from '../tab/settle.js';
import { editedFields } from './edits.js';
import { FieldIndex } from './identity.js';
import { elementAtPath, everyElement } from './paths.js';
import { comparableValueOf, holdsItsDefault, putValueBack, valueKindOf } from './values.js';

/** @import { SavedDocument, SavedField } from './save.js' */

/** A page may reset a field once, as when its options arrive. After that it is refusing the value. */
const MAX_PUTS = 2;
const SCROLL_SLACK_PX = 2;

/** @type {Map<number, number>} By a field's place among the saved ones. */
const putCounts = new Map();

/**
 * @param {SavedField[]} fields
 * @param {boolean} mayChange
 */
async function putFieldsBack(fields, mayChange) {
  const index = new FieldIndex(fields.length > 0 ? [...everyElement()].filter(valueKindOf) : []);
  /** @type {{changed: boolean, missing: string[]}} */
  const outcome = { changed: false, missing: [] };
  for (const [at, saved] of fields.entries()) {
    const field = index.find(saved.identity);
    if (field && comparableValueOf(field) === saved.value) continue;
    if (saved.wasEdited) outcome.missing.push(saved.label);
    // What a script put there gives way to what it has put there now.
    const isWanted = field instanceof HTMLElement && field.isConnected && (saved.wasEdited || holdsItsDefault(field));
    const [since, puts] = [Date.now(), putCounts.get(at) ?? 0];
    if (!mayChange || !isWanted || puts >= MAX_PUTS || !putValueBack(field, saved)) continue;
    putCounts.set(at, puts + 1);
    if (saved.wasEdited) editedFields.add(field);
    outcome.changed = true;
    await letReact(since, FIELD_REACTION_MS);
  }
  return outcome;
}

/** @param {SavedDocument['scrolls'][number]} scroll */
function scrollBack({ path, left, top }) {
  const pane = elementAtPath(path);
  const distance = () => (pane ? Math.hypot(extentOf(pane, 'scrollLeft') - left, extentOf(pane, 'scrollTop') - top) : Infinity);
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
 * @param {{document: SavedDocument, mayChange: boolean}} request
 * @returns {Promise<{changed: boolean, missing: string[], isScrolled: boolean} | null>} With the labels of the fields that
 *   lacked their values at its start. Null if this is another document, which must not get them.
 */
export async function putBack({ document: { url, fields, scrolls, focus }, mayChange }) {
  if (location.href !== url) return null;
  const { changed, missing } = await putFieldsBack(fields, mayChange);
  const focused = mayChange && focusAgain(focus);
  const panes = scrolls.map(scrollBack);
  return { changed: changed || focused || panes.some(pane => pane.moved), missing, isScrolled: panes.every(pane => pane.arrived) };
}
