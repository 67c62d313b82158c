// Finds a field again after its page has been loaded anew. Rows may have moved or gone by then, so a field in a row is
// known by the texts of that row too, and is rather not found than mistaken for another.

import { cut, normalize } from '../dom/strings.js';
import { attribute, matchesCss, parentOf, selfAndAncestors } from '../dom/tree.js';
import { nameOf } from '../model/names.js';
import { editedFields } from './edits.js';
import { valueKindOf } from './values.js';

/**
 * @typedef {object} FieldIdentity
 * @property {string} key Its kind and its name.
 * @property {string[]} rowTexts Those that only its row has.
 * @property {number} position Among the fields with the same key and texts.
 * @property {number} count Of those fields.
 */

const MAX_ROW_TEXT_CHARS = 200;
const MAX_ROW_TEXTS = 8;
/** A short number may be the row's position, and a price may follow from the edit. */
const NAMES_A_ROW = /\p{L}|^#?\d{3,}$/u;

/** @param {Element} field */
function keyOfField(field) {
  const kind = valueKindOf(field);
  // A number in a name is often the position of its row.
  const name = (attribute(field, 'name') || nameOf(field) || attribute(field, 'id'))?.replace(/\d+/g, '0');
  return JSON.stringify([kind, name, kind === 'check' ? attribute(field, 'value') : null]);
}

/**
 * Its texts, and then the values of its untouched fields, since a row may be nothing but fields.
 * @param {Element} box
 */
function textsIn(box) {
  const [texts, values] = /** @type {string[][]} */ ([[], []]);
  const walker = Document.prototype.createTreeWalker.call(
    document,
    box,
    NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT,
  );
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (
      node instanceof Text &&
      !node.parentElement?.matches('option,textarea,script,style,[contenteditable],[contenteditable] *')
    )
      texts.push(node.data);
    else if (node instanceof HTMLInputElement && valueKindOf(node) === 'text' && !editedFields.has(node))
      values.push(node.defaultValue);
  }
  return [...texts, ...values].map(text => cut(normalize(text), MAX_ROW_TEXT_CHARS)).filter(text => text !== '');
}

export class FieldIndex {
  /** @type {Map<string, Element[]>} */
  #byKey;
  /** @type {Map<Element, string[]>} */
  #texts = new Map();
  /** @type {Map<string, Map<Element, number>>} How many fields of a key each element holds. */
  #holders = new Map();

  /** @param {Element[]} fields */
  constructor(fields) {
    this.#byKey = Map.groupBy(fields, keyOfField);
  }

  /**
   * @param {Element} field
   * @returns {FieldIdentity}
   */
  identify(field) {
    const key = keyOfField(field);
    const row = this.#rowOf(field, key);
    const around = row ? this.#textsOf(parentOf(row) ?? row) : [];
    const own = row ? this.#textsOf(row).filter(text => around.indexOf(text) === around.lastIndexOf(text)) : [];
    const names = own.filter(text => NAMES_A_ROW.test(text));
    const rowTexts = (names.length > 0 ? names : own).slice(0, MAX_ROW_TEXTS);
    const alike = this.#matching(key, rowTexts);
    return { key, rowTexts, position: alike.indexOf(field), count: alike.length };
  }

  /** @param {FieldIdentity} identity */
  find({ key, rowTexts, position, count }) {
    const alike = this.#matching(key, rowTexts);
    return alike.length === count ? alike[position] : undefined;
  }

  /** @type {(key: string, rowTexts: string[]) => Element[]} */
  #matching = (key, rowTexts) =>
    (this.#byKey.get(key) ?? []).filter(field =>
      rowTexts.every(text => this.#textsOf(this.#rowOf(field, key) ?? field).includes(text)),
    );

  /**
   * The largest box around a field that holds none of its twins or, if it has none, the row of its list.
   * @param {Element} field
   * @param {string} key
   */
  #rowOf(field, key) {
    const twins = this.#byKey.get(key) ?? [];
    const outer = [...selfAndAncestors(field)];
    if (twins.length < 2) return outer.find(at => matchesCss(at, 'tr,li,[role=row],[role=listitem]'));
    const holders = this.#holders.get(key) ?? new Map();
    if (holders.size === 0)
      for (const twin of twins) for (const at of selfAndAncestors(twin)) holders.set(at, (holders.get(at) ?? 0) + 1);
    this.#holders.set(key, holders);
    return outer.findLast(at => holders.get(at) === 1);
  }

  /** @param {Element} box */
  #textsOf(box) {
    const texts = this.#texts.get(box) ?? textsIn(box);
    this.#texts.set(box, texts);
    return texts;
  }
}
