// What `boxes` adds to a snapshot: where each id is, the shapes, and colours.

import { colourNameOf, isHue } from './colours.js';
import { holdsValue } from './fields.js';
import { Placement } from './placement.js';
import { addShapes } from './shapes.js';

/** @import { State } from './control-states.js' */
/** @import { View } from './view.js' */

export class Boxes {
  /**
   * @param {View} root
   * @param {number[][]} placement
   */
  constructor(root, placement) {
    this.placement = new Placement(placement);
    const { shapes, leftOut } = addShapes(root);
    this.shapes = shapes;
    this.leftOut = leftOut;
    /** @type {Set<View>} the views that have a shape under them */
    this.holders = new Set();
    for (const { parent } of shapes.keys())
      for (let at = parent; at && !this.holders.has(at); at = at.parent) this.holders.add(at);
  }

  /**
   * @param {View} view one that has an id
   * @returns {State[]}
   */
  statesOf(view) {
    const [shape, box] = [this.shapes.get(view), this.placement.boxOf(view.el)];
    return [
      { key: 'shape', value: shape && view.control && shape.kind !== 'box' ? shape.kind : '' },
      { key: 'color', value: shape?.colour ?? this.hueOf(view) },
      { key: 'box', value: box ? `${box.x},${box.y},${box.width},${box.height}` : '' },
    ].filter(state => state.value);
  }

  /**
   * What tells "the red button" from the others.
   * @param {View} view
   */
  hueOf(view) {
    const name = view.control && !holdsValue(view) ? colourNameOf(getComputedStyle(view.el).backgroundColor) : '';
    return isHue(name) ? name : '';
  }
}
