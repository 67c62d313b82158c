// Makes one field of an editor: its sink gets the drawn text as a value, and the drawing goes.

import { isPassword } from '../boot/passwords.js';
import { CONTROL_ROLES } from './roles.js';
import { drawingBoxOf, drawnDocumentIn, editedLinesOf } from './sink.js';
import { closestView, eachView, isInModel, removeView } from './view.js';

/** @import { View } from './view.js' */

/** @param {View[]} candidates text areas and editable elements, also those under a hider */
export function joinEditors(candidates) {
  for (const field of candidates) {
    if (!isInModel(field) || isPassword(field.el)) continue;
    const box = drawingBoxOf(field.el);
    if (box) joinSink(field, box);
    else if (field.tag !== 'textarea' && field.shown) readEditable(field);
  }
}

/**
 * @param {View} sink
 * @param {Element} box
 */
function joinSink(sink, box) {
  const frame = closestView(sink, at => at.el === box);
  if (frame && !frame.shown) return;
  sink.drawn = drawnDocumentIn(box);
  sink.rows = sink.drawn.rows;
  // A sink that holds text of its own while nothing is drawn knows best.
  if (
    sink.drawn.text === '' &&
    !sink.drawn.painted &&
    sink.el instanceof HTMLTextAreaElement &&
    /\w/.test(sink.el.value)
  )
    sink.drawn.text = sink.el.value;
  Object.assign(sink, { role: sink.role || 'textbox', shown: true, unseen: '' });
  if (!frame) return void (sink.control = true);
  /** @type {View[]} */
  const parts = [sink];
  /** @param {View|string} part */
  const keepWidgets = part => {
    if (typeof part === 'string' || part === sink || part.unseen) return;
    const isWidget = part.control
      ? !/^(clickable|grip|canvas|)$/.test(part.role) && !part.ariaHidden
      : /^(dialog|menu|tooltip)$/.test(part.role);
    if (isWidget) parts.push(part);
    else part.children.forEach(keepWidgets);
  };
  frame.children.forEach(keepWidgets);
  for (const child of [...frame.children]) if (typeof child !== 'string') removeView(child);
  frame.looseLength = 0;
  Object.assign(sink, { control: true, children: [], textLength: 0 });
  frame.children = parts;
  for (const part of parts) Object.assign(part, { parent: frame, removed: false, block: true });
  for (let at = /** @type {View|null} */ (frame); at; at = at.parent) {
    at.controlCount += parts.length;
    // The wrappers listen for presses only to pass the focus on.
    if (at.control && !CONTROL_ROLES.has(at.role) && at.looseLength <= 0)
      Object.assign(at, { role: '', control: false });
  }
  Object.assign(frame, { scrolls: false, multiline: true });
}

/** @param {View} host */
function readEditable(host) {
  host.drawn = editedLinesOf(host.el) ?? undefined;
  host.rows = host.drawn?.rows ?? '';
  const gutter = host.parent?.children.find(child => child !== ' ');
  if (typeof gutter !== 'object' || gutter === host || !gutter.ariaHidden) return;
  let hasWords = false;
  eachView(
    gutter,
    view => (hasWords ||= view.children.some(child => typeof child === 'string' && /\p{L}/u.test(child))),
  );
  if (!hasWords) removeView(gutter);
}
