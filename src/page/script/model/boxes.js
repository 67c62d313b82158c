// What `boxes` adds to a snapshot: where each id is, the shapes, and colours.

import { Palette, isHue } from './colours.js';
import { holdsValue } from './names.js';
import { Placement } from './placement.js';
import { addShapes } from './shapes.js';

/** @import { View } from './view.js' */

export class Boxes {
  /**
   * @param {View} root
   * @param {number[][]} placement
   */
  constructor(root, placement) {
    this.placement = new Placement(placement);
    this.palette = new Palette();
    const { shapes, leftOut } = addShapes(root, this.palette);
    this.shapes = shapes;
    this.remark = leftOut > 0 ? `[... ${leftOut} more shapes; use scope or scroll]` : '';
    /** @type {Set<View>} the views that have a shape under them */
    this.holders = new Set();
    for (const { parent } of shapes.keys())
      for (let at = parent; at && !this.holders.has(at); at = at.parent) this.holders.add(at);
  }

  /**
   * @param {View} view one that has an id
   * @returns {string} each state with a space before it
   */
  statesOf(view) {
    const [shape, box] = [this.shapes.get(view), this.placement.boxOf(view.el)];
    const kind = shape && view.control && shape.kind !== 'box' ? ` shape=${shape.kind}` : '';
    const colour = shape?.colour ?? this.hueOf(view);
    return `${kind}${colour && ` color=${colour}`}${box ? ` box=${box.x},${box.y},${box.width},${box.height}` : ''}`;
  }

  /**
   * What tells "the red button" from the others.
   * @param {View} view
   */
  hueOf(view) {
    const name =
      view.control && !holdsValue(view) ? this.palette.nameOf(getComputedStyle(view.el).backgroundColor) : '';
    return isHue(name) ? name : '';
  }
}
