// What the walk notes on its way, for another look once the whole page is known.

/** @import { Counted } from './counters.js' */
/** @import { View } from './view.js' */

export class Findings {
  /** @type {View[]} */
  labels = [];
  /** @type {View[]} controls that a label can name */
  fields = [];
  /** @type {View[]} the outermost under `aria-hidden` */
  ariaHidden = [];
  /** @type {View[]} */
  editors = [];
  /** @type {View[]} */
  canvases = [];
  /** @type {Map<View, View | undefined>} tables and grids, each with the heading before it */
  tables = new Map();
  /** @type {View[]} */
  rows = [];
  /** @type {Set<View>} */
  headerRows = new Set();
  /** @type {View[]} those with `aria-setsize` */
  setItems = [];
  /** @type {View[]} those that scroll, or place their rows by coordinates */
  panes = [];
  /** @type {View[]} those with a child that is placed by coordinates */
  boards = [];
  /** @type {Counted[]} */
  counted = [];
  /** @type {View[]} the `math` elements */
  formulas = [];
  /** @type {Set<Element>} those of them that are read where they are drawn */
  drawnFormulas = new Set();
  /** @type {View[]} the readings of `ruby` */
  readings = [];
  hasDialog = false;
}
