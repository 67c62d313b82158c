// An element's own `labels` searches its whole tree, which makes a pass over a form's fields quadratic.

import { selectAll, treeOf } from '../dom/tree.js';

/** @type {Map<Node, Map<Element, HTMLLabelElement[]>>} It is kept only until the page can change again. */
const labelsByTree = new Map();

/** @param {Element} el */
export function labelsOf(el) {
  const tree = treeOf(el);
  let index = labelsByTree.get(tree);
  if (!index) {
    if (labelsByTree.size === 0) Promise.resolve().then(() => labelsByTree.clear());
    labelsByTree.set(tree, (index = new Map()));
    for (const label of /** @type {Iterable<HTMLLabelElement>} */ (selectAll(tree, 'label'))) {
      const { control } = label;
      if (control && !index.get(control)?.push(label)) index.set(control, [label]);
    }
  }
  return index.get(el) ?? [];
}
