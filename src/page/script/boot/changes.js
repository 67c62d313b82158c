// Follows a document's changes, shadow trees included, and lets others look at them a batch at a time. A page that
// does not change costs nothing, and one that never stops is looked at for a small share of the time.

import { parentOf, selectAll, shadowRootOf } from '../dom/tree.js';
import { onHook, syncHook } from './bridge.js';
import { onWindow } from './listeners.js';

/**
 * @typedef {object} Changes
 * @property {number} since When the first of them happened, in milliseconds since 1970.
 * @property {Set<Element>} elements Those that were added, restyled or given other children; the latest, if there were many.
 * @property {Set<Document | ShadowRoot>} trees Those that got new nodes or attributes.
 */

const LOOK_GAP_MS = 80;
const LONGEST_LOOK_GAP_MS = 400;
/** The gap after a look is at least so many times as long as the look took. */
const GAP_PER_LOOK = 20;
/** So long after the service's last call, every gap is the longest. */
const ATTENTION_MS = 3000;
const MAX_TOUCHED = 40;
const MAX_RECORDS = 500;
const MAX_ROOTS = 5000;
const OBSERVED = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ['class', 'style', 'hidden', 'open', 'role', 'aria-live', 'src', 'data'],
};

/** @type {((changes: Changes) => void)[]} */
const lookers = [];
/** @type {((root: ShadowRoot) => void)[]} */
const rootListeners = [];
/** @type {Map<ShadowRoot, MutationObserver>} */
const watchedRoots = new Map();
const documentObserver = new MutationObserver(noteRecords);
/** @type {Changes | undefined} */
let unseenChanges;
let lookTimer = 0;
let restsUntil = 0;
let attendsUntil = performance.now() + ATTENTION_MS;
let recordCount = 0;
let hasRoots = false;
let mayHaveNewRoots = false;

/** @type {(looker: (changes: Changes) => void) => void} */
export const onChanges = looker => void lookers.push(looker);

/** @param {(root: ShadowRoot) => void} listener It gets the roots that are known already, and each new one. */
export function onShadowRoot(listener) {
  rootListeners.push(listener);
  for (const root of watchedRoots.keys()) listener(root);
}

/** @returns {(Document | ShadowRoot)[]} */
export const knownTrees = () => [document, ...watchedRoots.keys()];

export function payAttention() {
  attendsUntil = performance.now() + ATTENTION_MS;
}

function openChanges() {
  if (!unseenChanges) lookTimer = setTimeout(lookAtChanges, Math.max(LOOK_GAP_MS, restsUntil - performance.now()));
  return (unseenChanges ??= { since: Date.now(), elements: new Set(), trees: new Set() });
}

/** @param {unknown} node */
function noteTouched(node) {
  const { elements } = openChanges();
  const element = node instanceof Element ? node : node instanceof Text ? parentOf(node) : null;
  if (element) elements.add(element);
  if (elements.size > MAX_TOUCHED) elements.delete(/** @type {Element} */ (elements.values().next().value));
}

/**
 * @param {MutationRecord[]} records
 * @param {MutationObserver} observer
 * @param {Document | ShadowRoot} tree
 */
function noteRecords(records, observer, tree = document) {
  if (records.length === 0) return;
  for (const { type, target, addedNodes, attributeName } of records.slice(-MAX_TOUCHED)) {
    noteTouched(addedNodes[addedNodes.length - 1] ?? target);
    if (type === 'childList' ? addedNodes.length > 0 : attributeName !== 'style' && type === 'attributes')
      openChanges().trees.add(tree);
    mayHaveNewRoots ||= hasRoots && addedNodes[0] instanceof Element;
  }
  if (records.length > MAX_TOUCHED) openChanges().trees.add(tree);
  recordCount += records.length;
  // The next look goes over the whole document, so more records would only slow the page.
  if (recordCount > MAX_RECORDS && tree === document) {
    observer.disconnect();
    openChanges().trees.add(tree);
  }
}

/** @param {Changes} changes */
function findRoots({ trees }) {
  mayHaveNewRoots = false;
  syncHook();
  for (const [root, observer] of watchedRoots) {
    if (root.isConnected) continue;
    observer.disconnect();
    watchedRoots.delete(root);
  }
  const pending = knownTrees();
  for (let tree = pending.pop(); tree; tree = pending.pop()) {
    for (const element of selectAll(tree, '*')) {
      const root = shadowRootOf(element);
      if (!root || watchedRoots.has(root) || watchedRoots.size >= MAX_ROOTS) continue;
      const observer = new MutationObserver(records => noteRecords(records, observer, root));
      observer.observe(root, OBSERVED);
      watchedRoots.set(root, observer);
      for (const listener of rootListeners) listener(root);
      pending.push(root);
      trees.add(root);
    }
  }
}

/** Runs by itself after a change. Call it before a reply too, so that nothing falls between snapshot and events. */
export function lookAtChanges() {
  noteRecords(documentObserver.takeRecords(), documentObserver);
  const changes = unseenChanges;
  if (!changes) return;
  const began = performance.now();
  clearTimeout(lookTimer);
  unseenChanges = undefined;
  if (recordCount > MAX_RECORDS) documentObserver.observe(document, OBSERVED);
  if (mayHaveNewRoots || (hasRoots && recordCount > MAX_TOUCHED)) findRoots(changes);
  recordCount = 0;
  for (const looker of lookers) looker(changes);
  const gap = began > attendsUntil ? LONGEST_LOOK_GAP_MS : GAP_PER_LOOK * (performance.now() - began);
  restsUntil = performance.now() + Math.min(LONGEST_LOOK_GAP_MS, gap);
}

/** @param {Event} event */
const noteTarget = event => noteTouched(event.composedPath()[0]);

export function watchChanges() {
  const observeDocument = () => {
    documentObserver.observe(document, OBSERVED);
    openChanges().trees.add(document);
  };
  // The parser's own additions are many, and one look at the end covers them.
  onWindow('DOMContentLoaded', observeDocument);
  onHook('documentOpened', observeDocument);
  if (document.readyState !== 'loading') observeDocument();
  // A style sheet can show and hide a message with no change to the document.
  const RESTYLINGS = ['transitionend', 'animationstart', 'animationend', 'toggle'];
  for (const type of RESTYLINGS) onWindow(type, noteTarget);
  onShadowRoot(root => RESTYLINGS.forEach(type => root.addEventListener(type, noteTarget, true)));
  onHook('rootAttached', () => {
    hasRoots = mayHaveNewRoots = true;
    openChanges();
  });
}
