// Recognises a drop-down that has no role.

import { attribute, selectWithin, textContentOf } from '../dom/tree.js';
import { isControlTag } from './reach.js';
import { isPainted } from './sight.js';

const ARROW = /[▾▼▿▽⌄˅∨⏷]/;
const NAMES = /select(?!ed)|drop-?down|combo|picker|chooser|caret|chevron|arrow[-_]?down|expand[-_]?more/i;

/**
 * Whether pressing it may open a list of options. A plain button would do something else, so one must look the part.
 * @param {Element} element
 */
export function mayBeDropDown(element) {
  if (!isControlTag(element) || attribute(element, 'aria-expanded') !== null) return true;
  const parts = [element, element.parentElement ?? element, ...selectWithin(element, '*')];
  const names = parts.flatMap(part => ['class', 'id', 'data-toggle', 'data-bs-toggle'].map(it => attribute(part, it)));
  const list = element.nextElementSibling;
  return (
    NAMES.test(names.join(' ')) ||
    ARROW.test(textContentOf(element) + getComputedStyle(element, '::after').content) ||
    (list !== null && list.childElementCount > 1 && !isPainted(list))
  );
}
