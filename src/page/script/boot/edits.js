// Remembers the controls that have had the focus: what each held at first, and when real input last changed it.

import { activeElement, attribute, isInDocument } from '../dom/tree.js';
import { onWindow } from './listeners.js';

const MAX_VISITS = 200;

/** @type {Map<Element, {first: string, editedAt: number}>} The latest last. */
const visits = new Map();

/** @param {Element} el */
function stateOf(el) {
  if (el instanceof HTMLInputElement && (el.type === 'checkbox' || el.type === 'radio')) return String(el.checked);
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement || el instanceof HTMLSelectElement)
    return el.value;
  return `${['aria-checked', 'aria-pressed', 'aria-valuenow'].map(name => attribute(el, name))}`;
}

/** @param {Event} event */
function noteVisit({ type, isTrusted }) {
  const el = activeElement();
  if (!el || !isTrusted) return;
  const visit = visits.get(el) ?? { first: stateOf(el), editedAt: 0 };
  if (type === 'input') visit.editedAt = Date.now();
  visits.delete(el);
  visits.set(el, visit);
  for (const old of visits.keys()) if (visits.size > MAX_VISITS || !isInDocument(old)) visits.delete(old);
}

export function watchEdits() {
  for (const type of ['focusin', 'input']) onWindow(type, noteVisit);
}

/** @type {(since: number) => Element[]} `since` is in milliseconds since 1970. */
export const editedSince = since =>
  [...visits].filter(([el, { editedAt }]) => editedAt >= since && isInDocument(el)).map(([el]) => el);

/** Those that hold something else than at first, whoever changed that. */
export const changedControls = () =>
  [...visits].filter(([el, { first }]) => isInDocument(el) && stateOf(el) !== first).map(([el]) => el);
