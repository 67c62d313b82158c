// Which lines of a snapshot are on screen.

import { rectOfView } from '../model/lookups.js';
import { closestView } from '../model/view.js';

/** @import { View } from '../model/view.js' */

/**
 * @param {View[]} owners one for each line
 * @returns {[number, number][]} the first and last line of each range
 */
export function rangesOnScreen(owners) {
  const blocks = owners.map(owner => closestView(owner, at => at.block || at.role === 'iframe') ?? owner);
  /** @type {Map<View, {first: number, count: number, rect: DOMRect}>} */
  const extents = new Map();
  blocks.forEach((block, line) => {
    const extent = extents.get(block);
    if (extent) extent.count = line - extent.first + 1;
    else extents.set(block, { first: line, count: 1, rect: rectOfView(block) });
  });
  const [width, height] = [innerWidth, innerHeight];
  /** @type {[number, number][]} */
  const ranges = [];
  blocks.forEach((block, line) => {
    const { first, count, rect } = /** @type {{first: number, count: number, rect: DOMRect}} */ (extents.get(block));
    // The lines of one block are taken to share its height evenly.
    const share = rect.height / count;
    const top = rect.top + share * (line - first);
    if (top >= height || top + share <= 0 || rect.right <= 0 || rect.left >= width) return;
    const pane = block.parent && closestView(block.parent, at => at.scrolls);
    const clip = pane && rectOfView(pane);
    if (clip && (top >= clip.bottom || top + share <= clip.top)) return;
    const last = ranges.at(-1);
    if (last && line - last[1] <= 2) last[1] = line;
    else ranges.push([line, line]);
  });
  return ranges;
}
