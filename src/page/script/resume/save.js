// Notes what a person has done to a document that loading it again would undo.

import { extentOf } from '../dom/geometry.js';
import { cut } from '../dom/strings.js';
import { activeElement, attribute, pageRoot } from '../dom/tree.js';
import { nameOf } from '../model/names.js';
import { editedFields, typedPasswords, valuesBeforeEdit } from './edits.js';
import { FieldIndex } from './identity.js';
import { elementPathOf, everyElement } from './paths.js';
import { comparableValueOf, valueKindOf } from './values.js';

/** @import { LeftOut, WhyLeftOut } from '../calls.js' */
/** @import { FieldIdentity } from './identity.js' */
/** @import { ElementPath } from './paths.js' */
/** @import { ValueKind } from './values.js' */

/**
 * @typedef {object} SavedField
 * @property {FieldIdentity} identity
 * @property {ValueKind} kind
 * @property {string} label
 * @property {string} value
 * @property {string} html Of rich text.
 * @property {string | null} before What it held before it was edited, if that is known.
 */

/**
 * @typedef {object} SavedDocument
 * @property {string} url
 * @property {SavedField[]} fields
 * @property {{path: ElementPath, left: number, top: number}[]} scrolls
 * @property {{path: ElementPath, name: string} | null} focus
 */

const MAX_SAVED_FIELDS = 500;
const MAX_SCROLLED_PANES = 50;
const MAX_LEFT_OUT = 20;
const MAX_SAVED_LABEL_CHARS = 80;

/** @param {Element} field */
function hasUnsentValue(field) {
  if (!editedFields.has(field) || (field instanceof HTMLInputElement && field.type === 'radio' && !field.checked))
    return false;
  return !(/password|file/.test(valueKindOf(field) ?? '') && comparableValueOf(field) === '');
}

/**
 * @param {Element[]} fields
 * @param {number} room In characters.
 */
function saveFields(fields, room) {
  /** @type {{saved: SavedField[], leftOut: LeftOut[]}} */
  const { saved, leftOut } = { saved: [], leftOut: [] };
  const unsent = fields.filter(hasUnsentValue);
  const index = new FieldIndex(unsent.length > 0 ? fields : []);
  for (const field of unsent) {
    const [value, before] = [comparableValueOf(field), valuesBeforeEdit.get(field) ?? null];
    const kind = typedPasswords.values().some(password => value.startsWith(password))
      ? 'password'
      : (valueKindOf(field) ?? 'text');
    const label = cut(nameOf(field) || (attribute(field, 'name') ?? ''), MAX_SAVED_LABEL_CHARS);
    const isKept = kind !== 'password' && kind !== 'file' && kind !== 'code';
    const entry = isKept &&
      saved.length < MAX_SAVED_FIELDS && {
        identity: index.identify(field),
        kind,
        label,
        value,
        html: kind === 'rich' ? field.innerHTML : '',
        before,
      };
    const size = entry ? JSON.stringify(entry).length : Infinity;
    if (entry && size <= room) {
      room -= size;
      saved.push(entry);
    } else if (leftOut.length < MAX_LEFT_OUT) {
      leftOut.push({ label, reason: isKept ? 'size' : /** @type {WhyLeftOut} */ (kind) });
    }
  }
  return { saved, leftOut };
}

/**
 * @param {{maxChars: number}} request
 * @returns {{document: SavedDocument, leftOut: LeftOut[], hasCanvas: boolean}}
 */
export function saveDocument({ maxChars }) {
  const elements = [...everyElement()];
  const { saved: fields, leftOut } = saveFields(elements.filter(valueKindOf), maxChars);
  const scrolled = elements.filter(
    element => extentOf(element, 'scrollTop') !== 0 || extentOf(element, 'scrollLeft') !== 0,
  );
  const scrolls = scrolled
    .filter(pane => !(pane instanceof HTMLInputElement))
    .slice(0, MAX_SCROLLED_PANES)
    .map(pane => ({ path: elementPathOf(pane), left: extentOf(pane, 'scrollLeft'), top: extentOf(pane, 'scrollTop') }));
  const focused = activeElement();
  const focus = focused && focused !== pageRoot() ? { path: elementPathOf(focused), name: nameOf(focused) } : null;
  const hasCanvas = elements.some(element => element instanceof HTMLCanvasElement);
  return { document: { url: location.href, fields, scrolls, focus }, leftOut, hasCanvas };
}
