// The flat tree. A form's fields shadow its properties by name, so all of this goes through the prototypes.

import { closedRootOf, internalAriaOf } from '../boot/bridge.js';
import { cut } from './strings.js';

/**
 * @param {object} prototype
 * @param {string} name
 * @returns {(this: Node) => any}
 */
function getterOf(prototype, name) {
  return /** @type {any} */ (Object.getOwnPropertyDescriptor(prototype, name)).get;
}

const getParentNode = getterOf(Node.prototype, 'parentNode');
const getFirstChild = getterOf(Node.prototype, 'firstChild');
const getNextSibling = getterOf(Node.prototype, 'nextSibling');
const getNodeType = getterOf(Node.prototype, 'nodeType');
const getLocalName = getterOf(Element.prototype, 'localName');
const getShadowRoot = getterOf(Element.prototype, 'shadowRoot');
const getAttributeOf = Element.prototype.getAttribute;

/**
 * An attribute, or the default for it that a custom element has set from within.
 * @param {Element} el
 * @param {string} name
 * @returns {string|null}
 */
export function attribute(el, name) {
  return getAttributeOf.call(el, name) ?? internalAriaOf(el)?.get(name) ?? null;
}

/**
 * @param {Element} el
 * @returns {string}
 */
export function localNameOf(el) {
  return getLocalName.call(el);
}

/** @param {Element} el */
export function tagOf(el) {
  return localNameOf(el).toLowerCase();
}

/**
 * @param {Node} node
 * @returns {number}
 */
export function nodeTypeOf(node) {
  return getNodeType.call(node);
}

/**
 * @param {Node} node
 * @returns {Node|null}
 */
export function firstChildOf(node) {
  return getFirstChild.call(node);
}

/**
 * @param {Node} node
 * @returns {Node|null}
 */
export function nextSiblingOf(node) {
  return getNextSibling.call(node);
}

/**
 * @param {Element} el
 * @returns {ShadowRoot|undefined}
 */
export function shadowRootOf(el) {
  return getShadowRoot.call(el) ?? closedRootOf(el);
}

/**
 * The parent in the flat tree: a slotted node's slot, a shadow root's host.
 * @param {Node} node
 * @returns {Element|null}
 */
export function parentOf(node) {
  const parent = getParentNode.call(node);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const root = shadowRootOf(parent);
  return (root && slotHolding(node, root)) ?? parent;
}

/**
 * @param {Node} node
 * @param {ShadowRoot} root
 * @returns {HTMLSlotElement|null}
 */
function slotHolding(node, root) {
  if (root.mode === 'open') {
    return Reflect.get(node instanceof Element ? Element.prototype : Text.prototype, 'assignedSlot', node);
  }
  for (const slot of root.querySelectorAll('slot')) {
    if (slot instanceof HTMLSlotElement && slot.assignedNodes().includes(node)) return slot;
  }
  return null;
}

/**
 * Whether `node` is `ancestor` or lies under it in the flat tree.
 * @param {Node} ancestor
 * @param {Node|null} node
 */
export function containsDeep(ancestor, node) {
  for (let at = node; at; at = parentOf(at)) if (at === ancestor) return true;
  return false;
}

/** @returns {Element|null} the focused element, inside shadow roots too */
export function activeElement() {
  let active = documentProperty('activeElement');
  for (let inner = active; inner; inner = shadowRootOf(inner)?.activeElement ?? null) active = inner;
  return active;
}

/**
 * @template {keyof Document} Name
 * @param {Name} name
 * @returns {Document[Name]}
 */
export function documentProperty(name) {
  return Reflect.get(Document.prototype, name, document);
}

export const pageTitle = () => cut(document.title, 500);

/** @returns {Element|null} */
export function pageRoot() {
  return documentProperty('body') ?? documentProperty('documentElement');
}

/** For JSON, plain text and the like: the box in which the browser shows it, beside controls of its own. */
export function shownSource() {
  const isMarkup = /html|xml/.test(documentProperty('contentType'));
  return isMarkup ? null : (pageRoot()?.querySelector(':scope > pre') ?? null);
}

/** @param {Node} node */
export function isInDocument(node) {
  return Node.prototype.getRootNode.call(node, { composed: true }) === document;
}

/**
 * @param {Node} node
 * @returns {string}
 */
export function baseUrlOf(node) {
  return Reflect.get(Node.prototype, 'baseURI', node);
}

/**
 * @param {Node} node
 * @returns {string}
 */
export function textContentOf(node) {
  return Reflect.get(Node.prototype, 'textContent', node) ?? '';
}

/**
 * The document or shadow root in which an element's id references are looked up.
 * @param {Element} el
 * @returns {Document|ShadowRoot}
 */
export function treeOf(el) {
  const root = Node.prototype.getRootNode.call(el);
  return root instanceof ShadowRoot ? root : document;
}

/**
 * @param {Document|ShadowRoot} tree
 * @param {string} css
 * @returns {NodeListOf<Element>}
 */
export function selectAll(tree, css) {
  return tree instanceof ShadowRoot ? tree.querySelectorAll(css) : Document.prototype.querySelectorAll.call(tree, css);
}

/**
 * @param {Element} el
 * @param {string} css
 */
export function matchesCss(el, css) {
  return Element.prototype.matches.call(el, css);
}

/**
 * In quirks mode a bare `:hover` matches only links.
 * @param {Element} el
 */
export const isHovered = el => matchesCss(el, ':not(:root):hover');

/**
 * What matches under an element, or in its shadow root if it has one.
 * @param {Element} el
 * @param {string} css
 */
export function selectWithin(el, css) {
  return shadowRootOf(el)?.querySelectorAll(css) ?? Element.prototype.querySelectorAll.call(el, css);
}

/**
 * @param {Element} el
 * @returns {string}
 */
export function innerTextOf(el) {
  return el instanceof HTMLElement ? Reflect.get(HTMLElement.prototype, 'innerText', el) : textContentOf(el);
}

/** @param {Element} element */
export function* selfAndAncestors(element) {
  for (let /** @type {Element | null} */ at = element; at; at = parentOf(at)) yield at;
}

/** @param {Element} el */
export function* ancestorsOf(el) {
  for (let at = parentOf(el); at; at = parentOf(at)) yield at;
}

/** The document and each shadow root in it. */
export function* allTrees() {
  /** @type {(Document | ShadowRoot)[]} */
  const trees = [document];
  for (const tree of trees) {
    yield tree;
    for (const el of selectAll(tree, '*')) {
      const root = shadowRootOf(el);
      if (root) trees.push(root);
    }
  }
}

/** @param {Element} element */
export function* flatChildren(element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (assigned.length > 0) return yield* assigned;
  for (let child = firstChildOf(shadowRootOf(element) ?? element); child; child = nextSiblingOf(child)) yield child;
}

/** @param {string} selector */
export function isValidSelector(selector) {
  try {
    return new DocumentFragment().querySelector(selector) === null;
  } catch {
    return false;
  }
}
