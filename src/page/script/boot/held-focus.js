// Full Chromium takes the focus from a window that it hides, and gives it back later. A page would close its menus and
// commit its fields for that, so it is told of neither. The headless shell leaves the focus where it is.

import { activeElement, containsDeep, treeOf } from '../dom/tree.js';
import { onWindow } from './listeners.js';

/** @type {{element: Element | null} | undefined} */
let heldFocus;
/** @type {Element | undefined} The field whose `change` was kept from the page. The browser sends it only once. */
let owedChange;

/** @param {Event} event */
function hideFocusEvent(event) {
  if (!heldFocus || !event.isTrusted) return;
  const { element } = heldFocus;
  // When the page itself moves the focus, the element has lost it by the time of its events.
  const isOfHeld =
    element !== null &&
    element === activeElement() &&
    event.target instanceof Node &&
    containsDeep(event.target, element);
  if (event.target !== window && !isOfHeld) return;
  event.stopImmediatePropagation();
  if (event.type === 'change') owedChange = element ?? undefined;
}

/** @param {Event} event */
function payOwedChange(event) {
  const field = owedChange;
  const commits =
    event instanceof KeyboardEvent ? event.key === 'Enter' && field instanceof HTMLInputElement : !heldFocus;
  if (!field || !(commits || event.type === 'input')) return;
  owedChange = undefined;
  // After further typing, the browser sends one of its own.
  if (event.type !== 'input') field.dispatchEvent(new Event('change', { bubbles: true }));
}

export function listenForFocus() {
  for (const type of ['blur', 'focus', 'focusin', 'focusout', 'change']) onWindow(type, hideFocusEvent);
  for (const type of ['blur', 'keypress', 'input']) onWindow(type, payOwedChange);
}

export function holdFocus() {
  const element = activeElement();
  heldFocus = { element };
  if (!element || treeOf(element) === document) return;
  // A `change` does not leave its shadow tree, and nor does a `blur` for another field under the same host.
  treeOf(element).addEventListener('change', hideFocusEvent, true);
  treeOf(element).addEventListener('blur', payOwedChange, true);
}

export function releaseFocus() {
  heldFocus = undefined;
}
