// What a run saw around its target, beyond the target's name and row, and how a later visit differs from that.

import { cut } from '../dom/strings.js';
import { activeElement, attribute } from '../dom/tree.js';
import { holdsValue } from '../model/fields.js';
import { modelOf } from '../model/page.js';
import {
  asPiece,
  peersOf,
  piecesOf,
  placeNumbersOf,
  recordAround,
  separateTexts,
  smallBoxesAround,
} from '../model/records.js';
import { headingsOver } from '../model/sections.js';
import { displayedValue, plainText } from '../model/text.js';
import { closestView, outermost } from '../model/view.js';
import { findBySelector } from '../model/visibility.js';
import { asTyped } from '../model/wording.js';

/** @import { ExactTarget, Seen } from '../calls.js' */
/** @import { Namer } from '../model/names.js' */
/** @import { View } from '../model/view.js' */

const MAX_QUESTION_CHARS = 500;
const MAX_UNMARKED_QUESTION_CONTROLS = 4;
const MAX_COMPARED_PEERS = 20;
const COUNTING_COLUMN = /^(#|no\.?|nr\.?|row|rank)$/i;
const SIGNING_IN = /(?<![a-z])(sign|log)[ _-]?(in|on)(?![a-z])/i;
const LISTED_ROLES = /^(row|listitem|option|treeitem)$/;

/** @type {(one: string, other: string) => boolean} */
export const isSameText = (one, other) => asTyped(one) === asTyped(other);

/** @type {(within: string | null | undefined) => string[]} Those after the captions. */
export const rowTextsIn = within => (within?.split(' > ').at(-1) ?? '').split(' | ').map(asPiece);

/**
 * The cells of the row that a view is in, each with its column's name. A count or a sign for sorting is no part of that.
 * @param {View} view
 * @param {Namer} namer
 */
function cellsBeside(view, namer) {
  const row = closestView(view, at => (at.table?.cellsOf(at).size ?? 0) > 0);
  if (!row?.table || row.table.head.includes(row)) return [];
  const { names } = row.table.namedColumns(namer);
  return Array.from(row.table.cellsOf(row), ([column, { view: cell }]) => ({
    cell,
    name: asPiece((names.get(column) ?? '').replace(/\(\d+\)|[▲▼△▽↑↓⇅]/g, '')),
  }));
}

/** @type {(view: View, namer: Namer) => string} */
const columnOf = (view, namer) =>
  cellsBeside(view, namer).find(({ cell }) => closestView(view, at => at === cell))?.name ?? '';

/**
 * The names of the columns in which a text stands in a view's row.
 * @type {(text: string, view: View, namer: Namer) => string[]}
 */
export const columnsWith = (text, view, namer) =>
  cellsBeside(view, namer)
    .filter(({ cell, name }) => name && separateTexts(cell, view).some(own => isSameText(own, text)))
    .map(({ name }) => name);

/**
 * The first number of a view's row that no column gives another meaning than a count.
 * @type {(pieces: string[], view: View, namer: Namer) => string | undefined}
 */
export const rowNumberIn = (pieces, view, namer) =>
  pieces.find(
    text => /^\d+[.)]?$/.test(text) && columnsWith(text, view, namer).every(name => COUNTING_COLUMN.test(name)),
  );

/** @type {(text: string, pieces: string[]) => string[]} */
const textsBefore = (text, pieces) => pieces.filter((_, at) => isSameText(pieces[at + 1] ?? '', text));

/**
 * What says which kind of thing a text of the view's record is: its column, or else the label before it.
 * @param {string} text
 * @param {View} view
 * @param {Namer} namer
 */
function labelOf(text, view, namer) {
  const record = recordAround(view, namer);
  if (!record || cellsBeside(view, namer).length > 0) return columnsWith(text, view, namer)[0] ?? '';
  const peers = peersOf(record.box).slice(0, MAX_COMPARED_PEERS);
  /** @type {(label: string) => boolean} */
  const isLabel = label =>
    label.endsWith(':') ||
    outermost(record.box, inner => inner.tag === 'dt').some(term => asPiece(plainText(term)) === label) ||
    (peers.length > 0 && !/\d/.test(label) && peers.every(peer => piecesOf(peer, view, namer).includes(label)));
  return textsBefore(text, record.pieces).find(isLabel) ?? '';
}

/**
 * The part of what was seen that tells a view from its namesakes.
 * @param {View} view
 * @param {string | undefined} within
 * @param {Namer} namer
 * @returns {Seen}
 */
export function placeOf(view, within, namer) {
  const labels = within ? rowTextsIn(within).map(text => labelOf(text, view, namer)) : [];
  return { column: columnOf(view, namer) || undefined, labels: labels.some(Boolean) ? labels : undefined };
}

/**
 * @param {View} view
 * @param {ExactTarget} target
 * @param {Namer} namer
 * @returns {string | undefined} how the view's place differs from the expected one
 */
export function otherPlace(view, { within, expect }, namer) {
  if (expect?.column && !isSameText(expect.column, columnOf(view, namer)))
    return `it is not in the column ${JSON.stringify(expect.column)}`;
  const texts = rowTextsIn(within);
  // A `within` that was mended by hand has other texts.
  if (expect?.labels?.length !== texts.length) return undefined;
  const pieces = recordAround(view, namer)?.pieces ?? [];
  const at = expect.labels.findIndex((label, at) => {
    const found = cellsBeside(view, namer).length
      ? columnsWith(texts[at], view, namer)
      : textsBefore(texts[at], pieces);
    return label !== '' && !found.some(own => isSameText(own, label));
  });
  return at < 0 ? undefined : `${JSON.stringify(texts[at])} is not its row's ${JSON.stringify(expect.labels[at])}`;
}

/**
 * The nearest text before or after a view. What fields hold counts, unless the view is one of them.
 * @param {View} view
 * @param {1 | -1} step
 */
function textBeside(view, step) {
  /** @type {(parts: (View | string)[]) => string | undefined} */
  const firstIn = parts => {
    for (const part of step > 0 ? parts : parts.toReversed()) {
      const text = typeof part === 'string' ? asPiece(part) : textOf(part);
      if (text && /[\p{L}\p{N}]/u.test(text)) return text;
    }
    return undefined;
  };
  /** @type {(other: View) => string | undefined} */
  const textOf = other => {
    if (holdsValue(other)) return holdsValue(view) ? '' : asPiece(displayedValue(other));
    return other.control && other.role === view.role ? '' : firstIn(other.children);
  };
  for (let at = view; at.parent; at = at.parent) {
    const { children } = at.parent;
    const place = children.indexOf(at);
    const text = firstIn(step > 0 ? children.slice(place + 1) : children.slice(0, place));
    if (text) return text;
  }
  return '';
}

/** @type {(view: View, withValue: boolean) => string[]} */
const textsAround = (view, withValue) => [
  textBeside(view, -1),
  textBeside(view, 1),
  ...(withValue && holdsValue(view) ? [asPiece(displayedValue(view))] : []),
];

/** @type {(view: View) => boolean} */
export const isDialog = view => view.role === 'dialog' || view.role === 'alertdialog';

/**
 * What the dialog around a view asks: its text up to its first field, or up to the list that the view is picked from.
 * @param {View} view
 * @param {boolean} mayBeUnmarked a small box that is fixed over the page counts too
 */
function questionAround(view, mayBeUnmarked) {
  /** @type {(box: View) => boolean} */
  const floats = box =>
    box.textLength <= MAX_QUESTION_CHARS &&
    box.controlCount <= MAX_UNMARKED_QUESTION_CONTROLS &&
    getComputedStyle(box.el).position === 'fixed';
  const box = closestView(view, isDialog) ?? (mayBeUnmarked ? smallBoxesAround(view).find(floats) : undefined);
  // One that has only links and buttons is a menu, and asks nothing.
  if (!box || box.looseLength === 0) return undefined;
  const item = closestView(view, at => at === box || LISTED_ROLES.test(at.role));
  const list = item === box ? undefined : item?.parent;
  let hasEnded = false;
  const text = plainText(box, inner => {
    hasEnded ||= holdsValue(inner) || (inner.parent === list && LISTED_ROLES.test(inner.role));
    return hasEnded ? '\0' : inner.control && inner.role !== 'link';
  });
  return cut(text.split('\0')[0].trim(), MAX_QUESTION_CHARS).toWellFormed() || undefined;
}

/** @param {{mayBeUnmarked: boolean}} request */
export function questionAtFocus({ mayBeUnmarked }) {
  const focused = activeElement();
  const view = focused && focused !== document.body ? modelOf().viewAround(focused) : undefined;
  return view ? questionAround(view, mayBeUnmarked) : undefined;
}

/**
 * Whether it is in a form with one password, on a page that says it is for signing in. Other forms ask for a password
 * too, such as one that closes an account.
 * @param {Element} el
 */
export function isForLogin(el) {
  const form = Element.prototype.closest.call(el, 'form');
  /** @type {(css: string) => Element[]} */
  const inForm = css => findBySelector(css).filter(field => field.closest('form') === form);
  const passwords = inForm('input[type=password]');
  if (passwords.length !== 1 || attribute(passwords[0], 'autocomplete') === 'new-password') return false;
  const buttons = inForm('button,[role=button],input[type=submit]').map(
    it => attribute(it, 'value') + ' ' + it.textContent,
  );
  const action = (form && attribute(form, 'action')) ?? '';
  return [...buttons, action, location.pathname, document.title].some(text => SIGNING_IN.test(text));
}

/**
 * The part of what was seen that the action itself may change.
 * @param {View} view
 * @param {View[]} twins the others that only its `position` tells it from
 * @returns {Seen}
 */
export function stateOf(view, twins) {
  const isAlike = (/** @type {View} */ twin) => `${textsAround(twin, false)}` === `${textsAround(view, false)}`;
  const pressed = attribute(view.el, 'aria-pressed');
  return {
    beside: twins.length > 0 ? textsAround(view, twins.slice(0, MAX_COMPARED_PEERS).some(isAlike)) : undefined,
    dialog: questionAround(view, true),
    pressed: pressed === null ? undefined : pressed === 'true',
    login: isForLogin(view.el) || undefined,
  };
}

/**
 * @param {View} view
 * @param {Seen} seen
 * @param {Namer} namer
 * @returns {string | undefined} how it differs from what was seen
 */
export function otherState(view, { number, beside, link, dialog, headings, pressed }, namer) {
  const [say, record] = [JSON.stringify, recordAround(view, namer)];
  const question = questionAround(view, Boolean(dialog)) ?? '';
  if (!isSameText(question, dialog ?? ''))
    return `${question ? `its dialog says ${say(question)}` : 'it is in no dialog'}, ${dialog ? `not ${say(dialog)}` : 'and the run saw none'}`;
  const heading = headings?.find(text => !headingsOver(view).some(own => isSameText(own, text)));
  if (heading) return `it is not under the heading ${say(heading)}`;
  if (
    number &&
    record &&
    ![number, ...placeNumbersOf(record.box)].includes(rowNumberIn(record.pieces, view, namer) ?? '')
  )
    return `its row does not have the number ${number}`;
  if (beside && !isSameText(say(beside), say(textsAround(view, beside.length > 2))))
    return `it stands among ${say(textsAround(view, beside.length > 2))}, not ${say(beside)}`;
  if (link && link !== attribute(view.el, 'href')) return `it does not lead to ${say(link)}`;
  if (typeof pressed === 'boolean' && pressed !== (attribute(view.el, 'aria-pressed') === 'true'))
    return `it is ${pressed ? 'not' : 'already'} pressed`;
  return undefined;
}
