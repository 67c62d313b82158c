// Where the document's text nodes hold secret values. Markup may split a value, so each tree's text is searched as one.

import { knownTrees } from '../boot/changes.js';
import { NODE_BREAK, hasSecrets, secretsIn } from '../boot/secrets.js';
import { selfAndAncestors } from '../dom/tree.js';

/** @typedef {{node: Text, start: number, end: number}} Piece The part of a value that is in one node. */

const MAX_PLACES = 2000;

/** @returns {Piece[][]} Each value that is there, as its pieces. */
export function secretPlaces() {
  return hasSecrets() ? knownTrees().flatMap(placesIn).slice(0, MAX_PLACES) : [];
}

/** @param {Node} tree */
function placesIn(tree) {
  const walker = Document.prototype.createTreeWalker.call(document, tree, NodeFilter.SHOW_TEXT);
  /** @type {{node: Text, offset: number}[]} */
  const nodes = [];
  let text = '';
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    nodes.push({ node: /** @type {Text} */ (node), offset: text.length });
    text += node.nodeValue + NODE_BREAK;
  }
  const found = secretsIn(text).slice(0, MAX_PLACES);
  let first = 0;
  return found
    .sort((a, b) => a.index - b.index)
    .map(({ index, 0: value }) => {
      const [end, pieces] = [index + value.length, /** @type {Piece[]} */ ([])];
      while (nodes[first + 1]?.offset <= index) first++;
      for (let at = first; nodes[at]?.offset < end; at++) {
        const { node, offset } = nodes[at];
        pieces.push({ node, start: Math.max(0, index - offset), end: Math.min(node.length, end - offset) });
      }
      return pieces;
    });
}

/**
 * The redacted text of each node that has a part of a value. A link or a line break between the parts would keep them
 * apart in what is read. Parts in different blocks, such as cells, are not one value.
 * @returns {Map<Text, string>}
 */
export function withoutSplitSecrets() {
  const split = secretPlaces().filter(
    pieces => pieces.length > 1 && pieces.every(({ node }) => blockOf(node) === blockOf(pieces[0].node)),
  );
  /** @type {Map<Text, string>} */
  const texts = new Map();
  // From the end, so that the offsets of a node's earlier pieces still hold.
  for (const pieces of split.reverse()) {
    for (const [at, { node, start, end }] of pieces.entries()) {
      const text = texts.get(node) ?? node.data;
      texts.set(node, text.slice(0, start) + (at === 0 ? '[redacted]' : '') + text.slice(end));
    }
  }
  return texts;
}

/** @param {Text} node */
function blockOf({ parentElement }) {
  const around = parentElement ? [...selfAndAncestors(parentElement)] : [];
  return around.find(el => !/^(inline|contents)/.test(getComputedStyle(el).display));
}
