// Text fields that no person can reach. Pages plant them to catch programs that fill in forms.

import { rectOf } from '../dom/geometry.js';
import { activeElement, ancestorsOf, attribute, containsDeep } from '../dom/tree.js';
import { labelsOf } from './labels.js';
import { isTransparent, isTuckedAway, liesOffPage } from './sight.js';
import { drawingBoxOf } from './sink.js';

/** @param {Element} el */
export function isTrapField(el) {
  if (!(
    el instanceof HTMLTextAreaElement ||
    (el instanceof HTMLInputElement && /^(text|email|url|tel|password|number|search)$/.test(el.type))
  ))
    return false;
  const rect = rectOf(el);
  const isSkipped = el.tabIndex < 0;
  const hideout = [el, ...ancestorsOf(el).take(3)].find(
    at => isTuckedAway(at, getComputedStyle(at)) || isClearPocket(at),
  );
  const isOff =
    liesOffPage(el, rect) ||
    (rect.width === 0 && rect.height === 0 && attribute(el, 'autocomplete') !== 'one-time-code');
  if (!isOff && !hideout && !(isSkipped && isTransparent(el))) return false;
  // Widgets hide their real field too, but leave it in the tab order, or show its label.
  if (attribute(el, 'role') === 'combobox' || el === activeElement() || drawingBoxOf(el)) return false;
  const labels = labelsOf(el);
  if (labels.some(label => !(hideout && containsDeep(hideout, label)) && isReadable(label))) return false;
  return isOff || isSkipped || labels.some(label => hideout && containsDeep(hideout, label));
}

/**
 * Unlike a form that is about to fade in, it takes no room.
 * @param {Element} el
 */
function isClearPocket(el) {
  const { opacity, position, transitionDuration, animationName } = getComputedStyle(el);
  return opacity === '0' && position === 'absolute' && transitionDuration === '0s' && animationName === 'none';
}

/** @param {Element} label */
function isReadable(label) {
  const rect = rectOf(label);
  return rect.width > 2 && rect.height > 2 && !isTransparent(label) && !liesOffPage(label, rect);
}
