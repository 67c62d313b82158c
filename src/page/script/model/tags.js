// What is known of each tag, found with one look-up for each element of a walk.

import { wordSet } from '../dom/strings.js';
import { localNameOf } from '../dom/tree.js';

/**
 * @typedef {object} TagFacts
 * @property {string} tag in lower case
 * @property {boolean} undrawn
 * @property {boolean} opaque its children are fallback or data, and are not drawn as content
 * @property {boolean} textBlock it holds text rather than a panel, so it is not worth the style reads that find one closed
 * @property {boolean} shape
 * @property {boolean} custom
 * @property {boolean} host it can have a shadow root
 */

const UNDRAWN_TAGS = wordSet(
  'clippath datalist defs desc filter head lineargradient link marker mask meta metadata noscript pattern ' +
    'radialgradient script source style symbol template title track wbr',
);
const OPAQUE_TAGS = wordSet('audio embed frame iframe img input meter progress select textarea video');
const TEXT_BLOCK_TAGS = wordSet(
  'a body button dd dt h1 h2 h3 h4 h5 h6 html img input label li p select td textarea th tr',
);
const SHAPE_TAGS = wordSet('circle ellipse line path polygon polyline rect use');
const SHADOW_HOST_TAGS = wordSet(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span',
);
const MAX_KNOWN_TAGS = 2000;

/** @type {Map<string, TagFacts>} */
const factsByLocalName = new Map();

/**
 * @param {Element} el
 * @returns {TagFacts}
 */
export function tagFactsOf(el) {
  const localName = localNameOf(el);
  let facts = factsByLocalName.get(localName);
  if (facts) return facts;
  // A property key is interned, which makes every later comparison of the tag one of pointers.
  const [tag] = Object.keys({ [localName.toLowerCase()]: true });
  const custom = tag.includes('-');
  facts = {
    tag,
    custom,
    undrawn: UNDRAWN_TAGS.has(tag),
    opaque: OPAQUE_TAGS.has(tag),
    textBlock: TEXT_BLOCK_TAGS.has(tag),
    shape: SHAPE_TAGS.has(tag),
    host: custom || SHADOW_HOST_TAGS.has(tag),
  };
  if (factsByLocalName.size < MAX_KNOWN_TAGS) factsByLocalName.set(localName, facts);
  return facts;
}
