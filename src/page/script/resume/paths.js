// Names an element by its way down from the document, so that it is found in the same page loaded anew.

import { localNameOf, selectAll, shadowRootOf } from '../dom/tree.js';

/** @typedef {[tag: string, position: number][]} ElementPath The tag of a shadow root is empty. */

/** @type {(parent: Node, tag: string) => Element[]} */
const childrenTagged = (parent, tag) =>
  [...Reflect.get(Node.prototype, 'childNodes', parent)]
    .filter(child => child instanceof Element)
    .filter(child => localNameOf(child) === tag);

/** @param {Element} element */
export function elementPathOf(element) {
  /** @type {ElementPath} */
  const path = [];
  for (let at = /** @type {Node} */ (element); at instanceof Element || at instanceof ShadowRoot;) {
    const parent =
      at instanceof ShadowRoot ? at.host : /** @type {Node} */ (Reflect.get(Node.prototype, 'parentNode', at));
    path.unshift(
      at instanceof Element ? [localNameOf(at), childrenTagged(parent, localNameOf(at)).indexOf(at)] : ['', 0],
    );
    at = parent;
  }
  return path;
}

/** @param {ElementPath} path */
export function elementAtPath(path) {
  let at = /** @type {Node | undefined} */ (document);
  for (const [tag, position] of path)
    at = tag === '' && at instanceof Element ? shadowRootOf(at) : at && childrenTagged(at, tag)[position];
  return at instanceof Element ? at : undefined;
}

/**
 * Those of shadow trees too, in the order of the page.
 * @param {Document | ShadowRoot} tree
 * @returns {Generator<Element>}
 */
export function* everyElement(tree = document) {
  for (const element of selectAll(tree, '*')) {
    yield element;
    const root = shadowRootOf(element);
    if (root) yield* everyElement(root);
  }
}
