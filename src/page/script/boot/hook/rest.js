// A resting page is hidden, which is how the browser is made to stop drawing it. This keeps the page from seeing that.
// A page that is being left is told the opposite.

import { after, apply, defineProperty, getOwnPropertyDescriptor, listen, proxy, wrap } from './builtins.js';
import { announce, sharedNode } from './channel.js';
import { standInForFrames } from './frames.js';

/** @import { Wrapper } from './builtins.js' */

const documents = Document.prototype;
/** @type {[string, unknown, unknown][]} Each with its value when visible, and when hidden. */
const VISIBILITY = [
  ['hidden', false, true],
  ['webkitHidden', false, true],
  ['visibilityState', 'visible', 'hidden'],
  ['webkitVisibilityState', 'visible', 'hidden'],
];

let hasLeft = false;
let isResting = false;
let hadFocus = false;
let isDisguised = false;

/** Done at the first rest, which many documents never have. */
const disguise = () => {
  isDisguised = true;
  /** @type {(pretend: () => unknown) => Wrapper} */
  const whileResting = pretend => (original, self, args) =>
    isResting && self === document ? pretend() : apply(original, self, args);
  for (let at = 0; at < VISIBILITY.length; at++) {
    const { 0: name, 1: visible, 2: hidden } = VISIBILITY[at];
    const property = getOwnPropertyDescriptor(documents, name);
    if (property?.get)
      defineProperty(documents, name, {
        ...property,
        get: proxy(property.get, { apply: whileResting(() => (hasLeft ? hidden : visible)) }),
      });
  }
  wrap(
    documents,
    'hasFocus',
    whileResting(() => hadFocus),
  );
  // It may be over before the service next looks for animations.
  const noteAnimation = after(() => isResting && announce('animated'));
  wrap(Element.prototype, 'animate', noteAnimation);
  wrap(Animation.prototype, 'play', noteAnimation);
};

/** @type {(state: string) => void} */
const enterState = state => {
  isResting = state !== 'awake';
  hasLeft = state === 'left';
  hadFocus = state === 'focused';
  if (isResting && !isDisguised) disguise();
  standInForFrames(isResting);
};

export function hideRests() {
  listen(sharedNode, 'rest', ({ detail }) => enterState(detail));
  if (document.hidden) enterState(window === top ? 'focused' : 'unfocused');
}
