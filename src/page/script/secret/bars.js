// Lays a black bar over a secret value in the page's text, as a selection is drawn: the document does not change.

import { knownTrees } from '../boot/changes.js';
import { hasSecrets, secretsIn } from '../boot/secrets.js';

const BAR_NAME = 'concealed';
const MAX_BARS = 2000;

/** @type {CSSStyleSheet | undefined} */
let barSheet;

export function barSecretText() {
  if (!hasSecrets()) return;
  const bars = new Highlight();
  for (const tree of knownTrees()) {
    const texts = Document.prototype.createTreeWalker.call(document, tree, NodeFilter.SHOW_TEXT);
    for (let node = texts.nextNode(); node && bars.size < MAX_BARS; node = texts.nextNode()) {
      for (const { index, 0: value } of secretsIn(node.nodeValue ?? '')) {
        bars.add(
          new StaticRange({
            startContainer: node,
            startOffset: index,
            endContainer: node,
            endOffset: index + value.length,
          }),
        );
      }
    }
  }
  if (bars.size === 0) return void CSS.highlights.delete(BAR_NAME);
  CSS.highlights.set(BAR_NAME, bars);
  barSheet ??= new CSSStyleSheet();
  if (barSheet.cssRules.length === 0)
    barSheet.insertRule(`::highlight(${BAR_NAME}) { color: transparent; background-color: black; text-shadow: none }`);
  for (const tree of knownTrees())
    if (!tree.adoptedStyleSheets.includes(barSheet)) tree.adoptedStyleSheets.push(barSheet);
}
