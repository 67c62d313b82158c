// What kind of field an element is.

import { attribute, matchesCss, parentOf, selectWithin } from '../dom/tree.js';
import { FIELD_ROLES, isEditingHost, roleOf } from './roles.js';
import { drawingBoxOf, hasEditContext, isMonospaced } from './sink.js';

/** @import { View } from './view.js' */

/**
 * @typedef {'line' | 'lines' | 'rich' | 'code' | 'terminal'} TextKind
 *   What takes typed text: an input, a text area, editable content, a code editor or a terminal.
 */
/**
 * @typedef {TextKind | 'formatted' | 'stepped' | 'segmented' | 'screen' | 'select' | 'widget' | 'cell' | 'readonly' | 'other'} FieldKind
 *   `formatted` is a native date or colour, `stepped` a slider, `segmented` a scripted date, `screen` what reads keys
 *   itself, `widget` a scripted select, and `cell` a grid's.
 */

const MAX_SEGMENTS = 8;
const SET_WHOLE = /^(date|time|datetime-local|month|week|color)$/;
const NOT_FOR_TEXT = new Set(['button', 'checkbox', 'file', 'hidden', 'image', 'radio', 'reset', 'submit']);
const MAX_FIELDS_IN_EDITOR = 10;
const FIELDS =
  'input:not([type=hidden]),textarea,select,[contenteditable]:not([contenteditable=false]),[role=slider],[role=textbox]';

/**
 * The parts of a date or time that a group holds, one spin button each.
 * @param {Element} group
 * @returns {Element[]} none for any other element
 */
export function segmentsOf(group) {
  if (!matchesCss(group, '[role=group]')) return [];
  const segments = [...selectWithin(group, '[role=spinbutton]:not(input)')];
  const isOneRow = segments.every(segment => parentOf(segment)?.closest('[role=group]') === group);
  return segments.length >= 2 && segments.length <= MAX_SEGMENTS && isOneRow ? segments : [];
}

/**
 * Whether it is a remote screen, a game or the like, which listens for keys and draws what it makes of them.
 * @param {Element} element
 */
export function takesRawKeys(element) {
  return matchesCss(
    element,
    'canvas,[role=application],[role=textbox],[role=searchbox],[tabindex]:not([role],a,button):has(> canvas)',
  );
}

/**
 * Whether its content is a value rather than a caption.
 * @param {View} view
 */
export function holdsValue({ role, tag }) {
  return FIELD_ROLES.has(role) || role === 'slider' || tag === 'textarea' || tag === 'select';
}

/** @type {(element: Element | null | undefined) => boolean} */
export const takesText = element =>
  element instanceof HTMLTextAreaElement ||
  (element instanceof HTMLInputElement && !NOT_FOR_TEXT.has(element.type)) ||
  (element instanceof HTMLElement && (element.isContentEditable === true || hasEditContext(element)));

/**
 * The control that stands behind a label, a wrapper or a custom element.
 * @param {Element} element
 * @returns {Element}
 */
export function controlOf(element) {
  if (element instanceof HTMLLabelElement) return element.control ? controlOf(element.control) : element;
  // A date in parts keeps its value in an input that nobody sees, and its label names that.
  const group = matchesCss(element, 'input[aria-hidden=true]') && element.closest('[role=group]');
  if (group && segmentsOf(group).length > 0) return group;
  if (takesText(element) || element instanceof HTMLSelectElement || segmentsOf(element).length > 0) return element;
  const inside = [...selectWithin(element, FIELDS)];
  if (inside.length === 1) return inside[0].checkVisibility() ? inside[0] : element;
  // An editor has more fields than the one that takes its keys, such as its search box.
  const sinks = inside.length <= MAX_FIELDS_IN_EDITOR ? inside.filter(drawingBoxOf) : [];
  return sinks.length === 1 ? sinks[0] : element;
}

/**
 * @param {Element} field
 * @returns {FieldKind}
 */
export function fieldKind(field) {
  if (field instanceof HTMLSelectElement) return 'select';
  const role = roleOf(field);
  const isReadOnly = attribute(field, 'readonly') !== null || attribute(field, 'aria-readonly') === 'true';
  if (takesText(field) && !matchesCss(field, 'input[type=range]')) {
    if (isReadOnly) return role === 'combobox' ? 'widget' : 'readonly';
    return field instanceof HTMLInputElement && SET_WHOLE.test(field.type) ? 'formatted' : textKindOf(field);
  }
  if (role === 'combobox' || role === 'listbox' || attribute(field, 'aria-haspopup') === 'listbox') return 'widget';
  if (role === 'slider' || role === 'spinbutton') return isReadOnly ? 'readonly' : 'stepped';
  if (segmentsOf(field).length > 0) return 'segmented';
  if (role === 'gridcell') return isReadOnly ? 'readonly' : 'cell';
  if (!takesRawKeys(field)) return 'other';
  return isReadOnly ? 'readonly' : 'screen';
}

/**
 * @param {Element} field one that takes text
 * @returns {TextKind}
 */
export function textKindOf(field) {
  if (field instanceof HTMLInputElement || roleOf(field) === 'spinbutton') return 'line';
  if (drawingBoxOf(field) || hasEditContext(field)) {
    // A terminal draws many lines, but takes one at a time.
    const takesOneLine =
      attribute(field, 'aria-multiline') === 'false' ||
      /terminal|console|shell/i.test(attribute(field, 'aria-label') ?? '');
    return takesOneLine && field instanceof HTMLTextAreaElement ? 'terminal' : 'code';
  }
  if (field instanceof HTMLTextAreaElement) return 'lines';
  return isEditingHost(field) && isMonospaced(field) ? 'code' : 'rich';
}

/** @type {(kind: FieldKind) => kind is TextKind} */
export const isTextKind = kind => /^(lines?|rich|code|terminal)$/.test(kind);
