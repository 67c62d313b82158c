// Lays a black bar over a secret value in the page's text, as a selection is drawn, and over a field that shows one.

import { knownTrees } from '../boot/changes.js';
import { isDotted } from '../boot/passwords.js';
import { hasSecrets, secretsIn } from '../boot/secrets.js';
import { isTypingPassword } from '../boot/typed-passwords.js';
import { selectAll } from '../dom/tree.js';
import { secretPlaces } from '../model/secret-places.js';

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement | HTMLImageElement} Field */

const BAR_NAME = 'concealed';
/** Blackens the box and all that is drawn in it. It changes no layout, and nothing by which the model judges a field. */
const FIELD_BAR = { 'box-shadow': 'inset 0 0 0 99999px black', filter: 'brightness(0)', transition: 'none' };

/** @type {CSSStyleSheet | undefined} */
let barSheet;
/** @type {Map<Field, [name: string, value: string, priority: string][]>} Each with its own style. */
const barredFields = new Map();

export function barSecrets() {
  if (!hasSecrets() && !barSheet && barredFields.size === 0) return;
  barText();
  barFields();
}

function barText() {
  const bars = new Highlight();
  for (const { node, start, end } of secretPlaces().flat())
    bars.add(new StaticRange({ startContainer: node, startOffset: start, endContainer: node, endOffset: end }));
  if (bars.size === 0) return void CSS.highlights.delete(BAR_NAME);
  CSS.highlights.set(BAR_NAME, bars);
  barSheet ??= new CSSStyleSheet();
  if (barSheet.cssRules.length === 0)
    barSheet.insertRule(`::highlight(${BAR_NAME}) { color: transparent; background-color: black; text-shadow: none }`);
  for (const tree of knownTrees())
    if (!tree.adoptedStyleSheets.includes(barSheet)) tree.adoptedStyleSheets.push(barSheet);
}

/** A highlight does not reach into a field, nor into the text of a picture that is missing, so all of it is barred. */
function barFields() {
  const fields = /** @type {Field[]} */ (
    knownTrees().flatMap(tree => [...selectAll(tree, 'input,textarea,select,img[alt]')])
  );
  const showing = new Set(fields.filter(field => secretsIn(shownText(field)).length > 0));
  for (const [field, ownStyle] of barredFields) {
    if (showing.has(field)) continue;
    for (const [name, value, priority] of ownStyle) field.style.setProperty(name, value, priority);
    barredFields.delete(field);
  }
  for (const field of showing) {
    const { style } = field;
    if (!barredFields.has(field))
      barredFields.set(
        field,
        Object.keys(FIELD_BAR).map(name => [name, style.getPropertyValue(name), style.getPropertyPriority(name)]),
      );
    for (const [name, value] of Object.entries(FIELD_BAR)) style.setProperty(name, value, 'important');
  }
}

/** @param {Field} field */
function shownText(field) {
  if (field instanceof HTMLImageElement) return field.naturalWidth > 0 ? '' : field.alt;
  if (field instanceof HTMLSelectElement) {
    const options = field.multiple || field.size > 1 ? field.options : field.selectedOptions;
    return Array.from(options, option => option.label).join('\0');
  }
  if (!field.value) return field.placeholder;
  const showsNoText = /^(hidden|checkbox|radio|range|color|password)$/.test(field.type);
  // A person must see the code that they are typing.
  return showsNoText || isDotted(field) || isTypingPassword(field) ? '' : field.value;
}
