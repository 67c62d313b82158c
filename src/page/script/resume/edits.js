// Remembers which fields were edited. A value alone does not tell: frameworks make each new one the field's default.
import { activeElement, containsDeep } from '../dom/tree.js';
import { onWindow } from '../watch/channel.js';

/** @type {WeakSet<Element>} */
export const editedFields = new WeakSet();

/** @param {Event} event */
function noteEdit(event) {
  const [target] = event.composedPath();
  // A date picker announces what a person has picked. A page that fills its own fields does so without one.
  if (!(target instanceof Element) || !(event.isTrusted || navigator.userActivation.isActive)) return;
  editedFields.add(target);
  // The event may name a paragraph of an editor, or the host of a closed shadow tree.
  const focused = activeElement();
  if (focused && (containsDeep(target, focused) || containsDeep(focused, target))) editedFields.add(focused);
}

export function watchEdits() {
  for (const type of ['beforeinput', 'input', 'change', 'paste']) onWindow(type, noteEdit);
}
