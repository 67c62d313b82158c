// The depth of each item of a tree and whether it is open, also where only its indentation and its arrow say so.

import { contentRectOf, rectOf } from '../dom/geometry.js';
import { attribute, flatChildren, textContentOf } from '../dom/tree.js';
import { isPainted } from './sight.js';
import { closestView, eachView, outermost, statedNumber } from './view.js';

/** @import { View } from './view.js' */

const TOGGLE_CLASS = /toggle|caret|chevron|arrow|twist|expand|collaps|switcher|disclosure/i;
const OPEN_CLASS = /(?:^|[\s_-])(?:open(?:ed)?|expanded)(?![a-z])/i;
const LEAST_INDENT_PX = 6;
const MAX_INDENT_PX = 64;

/** @param {View} root */
export function readTrees(root) {
  /** @type {View[]} */
  const items = [];
  eachView(
    root,
    view => view.control && view.block && /^(treeitem|clickable|listitem)$/.test(view.role) && items.push(view),
  );
  const [stated, plain] = [
    items.filter(item => item.role === 'treeitem'),
    items.filter(item => item.role !== 'treeitem'),
  ];
  for (const item of stated) item.level = statedNumber(item, 'aria-level') || nestingOf(item);
  /** @param {View} item */
  const listOf = item => item.parent && closestView(item.parent, at => at.controlCount > item.controlCount + 1);
  const flat = [...plain, ...stated.filter(item => item.level === 1 && !(statedNumber(item, 'aria-level') > 0))];
  for (const list of Map.groupBy(
    flat.filter(item => !item.multiline),
    listOf,
  ).values()) {
    if (list.length > 1 && list.every(item => item.tag === list[0].tag)) readIndents(list);
  }
}

/**
 * @param {View} item
 * @returns {number}
 */
function nestingOf(item) {
  const group = item.parent && closestView(item.parent, at => at.role === 'group' || at.role === 'tree');
  return group?.role === 'group' ? nestingOf(group) + 1 : 1;
}

/**
 * The arrow before an item's text, which may be hidden from screen readers.
 * @param {View} item
 */
function toggleOf({ el }) {
  const leading = [
    el.firstElementChild,
    el.firstElementChild?.nextElementSibling,
    el.firstElementChild?.firstElementChild,
  ];
  return leading.find(
    part =>
      part && TOGGLE_CLASS.test(attribute(part, 'class') ?? '') && !/\w/.test(textContentOf(part)) && isPainted(part),
  );
}

/** @param {View} item */
function textStartOf(item) {
  const [holder] = [item, ...outermost(item, view => view.children.some(isWords))].filter(view =>
    view.children.some(isWords),
  );
  const words = holder && [...flatChildren(holder.el)].find(node => node instanceof Text && node.data.trim());
  const { left, right } = contentRectOf(words ?? item.el);
  return getComputedStyle(item.el).direction === 'rtl' ? -right : left;
}

/** @type {(child: View | string) => boolean} */
const isWords = child => typeof child === 'string' && child.trim() !== '';

/** @param {View[]} items of one list, from the top */
function readIndents(items) {
  const toggles = items.map(toggleOf);
  const paddings = items
    .map(({ el }) => getComputedStyle(el))
    .map(style => `${style.paddingInlineStart} ${style.marginInlineStart}`);
  // Without an arrow or a padding, texts start at different places because some have an icon or they are centred.
  if (!toggles.some(Boolean) && new Set(paddings).size === 1) return;
  const starts = items.map(textStartOf);
  /** @type {number[]} where the text starts at each level that is open, from the top one */
  const open = [starts.reduce((least, start) => Math.min(least, start))];
  const levels = starts.map(start => {
    while (open[open.length - 1] - start >= LEAST_INDENT_PX) open.pop();
    const indent = start - open[open.length - 1];
    return indent > MAX_INDENT_PX && open.length > 1 ? NaN : indent >= LEAST_INDENT_PX ? open.push(start) : open.length;
  });
  const isStack = items.every((item, at) => at === 0 || rectOf(item.el).top > rectOf(items[at - 1].el).top);
  if (levels.some(Number.isNaN) || !isStack) return;
  const hasDepth = levels.includes(2);
  items.forEach((item, at) => {
    const toggle = toggles[at];
    item.level = levels[at];
    const isOpen = levels[at + 1] > levels[at] || (toggle && OPEN_CLASS.test(attribute(toggle, 'class') ?? ''));
    // In a list with one level, an arrow may mean anything.
    item.openness = isOpen ? 'expanded' : toggle && hasDepth ? 'collapsed' : '';
  });
}
