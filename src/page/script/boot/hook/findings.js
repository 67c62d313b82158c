// Reports nodes that the isolated world cannot tell from others: closed shadow roots, and what listens for presses or keys.

import {
  CustomEvent,
  Element,
  HTMLImageElement,
  Highlight,
  StaticRange,
  after,
  apply,
  construct,
  defineProperty,
  getOwnPropertyDescriptor,
  isA,
  listen,
  proxy,
  withOwnMethods,
  wrap,
} from './builtins.js';
import { sharedNode, tell } from './channel.js';
import { noteListenerType } from './frame-users.js';
import { watchInternals } from './internals.js';
import { trackImage } from './work.js';

/** @typedef {'roots' | 'clicks' | 'presses' | 'keys' | 'internals'} Finding A closed root, a node that listens for `click`, for another press event or for keys, or one whose ARIA was set from within. */

const BATCH = 500;
const PRESS_EVENTS = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'];
const KEY_EVENTS = ['keydown', 'keypress', 'keyup', 'beforeinput', 'textInput'];

const { adoptNode } = Document.prototype;
const pressEvents = withOwnMethods(new Set(PRESS_EVENTS));
const keyEvents = withOwnMethods(new Set(KEY_EVENTS));
const { highlights } = CSS;
const { set: setHighlight, delete: deleteHighlight } = /** @type {any} */ (highlights);
/** @type {Record<Finding, StaticRange[]>} */
const unreported = { roots: [], clicks: [], presses: [], keys: [], internals: [] };
/** What was set on each of the unreported `internals`, with a NUL after each. */
let settings = '';

/** Events hide the nodes of shadow trees. A highlight, there for one moment, carries any node between worlds. */
const flush = (/** @type {Finding} */ kind) => {
  const ranges = unreported[kind];
  if (ranges.length === 0) return;
  unreported[kind] = [];
  apply(adoptNode, document, [sharedNode]);
  apply(setHighlight, highlights, ['tabyard', construct(Highlight, ranges)]);
  tell(new CustomEvent(kind, { detail: kind === 'internals' ? settings : '' }));
  if (kind === 'internals') settings = '';
  apply(deleteHighlight, highlights, ['tabyard']);
};
/** @type {(kind: Finding, node: Node) => void} */
const report = (kind, node) => {
  const batch = unreported[kind];
  batch[batch.length] = new StaticRange({ startContainer: node, startOffset: 0, endContainer: node, endOffset: 0 });
  if (batch.length >= BATCH) flush(kind);
};

/** @type {(target: any, type: string) => void} */
const noteListener = (target, type) => {
  noteListenerType(type);
  if (pressEvents.has(type) && isA(target, Element)) report(type === 'click' ? 'clicks' : 'presses', target);
  else if (keyEvents.has(type)) report('keys', isA(target, Element) ? target : document);
  else if ((type === 'load' || type === 'error') && isA(target, HTMLImageElement) && !target.isConnected) {
    trackImage(target);
  }
};

export function reportFindings() {
  watchInternals((host, setting) => {
    for (let at = 0; at < setting.length; at++) settings += setting[at] === '\0' ? ' ' : setting[at];
    settings += '\0';
    report('internals', host);
  });
  wrap(
    Element.prototype,
    'attachShadow',
    after((_host, _args, root) => root.mode === 'closed' && report('roots', root)),
  );
  wrap(
    EventTarget.prototype,
    'addEventListener',
    after((target, args) => noteListener(target, args[0])),
  );
  for (const prototype of [HTMLElement.prototype, SVGElement.prototype, Document.prototype, window]) {
    for (const type of prototype === window || prototype === Document.prototype
      ? KEY_EVENTS
      : [...PRESS_EVENTS, ...KEY_EVENTS, 'load']) {
      const property = getOwnPropertyDescriptor(prototype, `on${type}`);
      const set =
        property?.set && proxy(property.set, { apply: after((target, args) => args[0] && noteListener(target, type)) });
      if (set) defineProperty(prototype, `on${type}`, { ...property, set });
    }
  }
  listen(sharedNode, 'sync', () => {
    flush('roots');
    flush('clicks');
    flush('presses');
    flush('keys');
    flush('internals');
  });
}
