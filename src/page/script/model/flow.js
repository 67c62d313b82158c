// How an element lays out its content: on a line of its own or beside others, and whether it scrolls.

import { extentOf } from '../dom/geometry.js';

/** @import { View } from './view.js' */

/**
 * @param {View} view
 * @param {string} display
 * @param {CSSStyleDeclaration} style
 */
export function setFlow(view, display, style) {
  const { parent, tag } = view;
  view.keepsLines = tag === 'pre' || (parent !== null && parent.keepsLines);
  if (display === 'inline') {
    if (tag === 'br') view.block = view.multiline = true;
    view.boxed = tag === 'text' || tag === 'svg' || tag === 'img';
  } else if (display === 'contents') {
    view.sideBySide = parent !== null && parent.sideBySide;
  } else if (display === 'block math') {
    view.boxed = view.block = true;
  } else if (display !== 'math' && !display.startsWith('ruby')) {
    view.boxed = true;
    view.block = !display.startsWith('inline');
    view.arranges = display.endsWith('flex') || display.endsWith('grid');
    view.sideBySide = display === 'table-row' || (display.endsWith('flex') && style.flexDirection.startsWith('row'));
  }
}

/**
 * @param {Element} el
 * @param {string} overflow
 */
export function hasScrollableOverflow(el, overflow) {
  if (!overflow.includes('auto') && !overflow.includes('scroll')) return false;
  return (
    extentOf(el, 'scrollHeight') > extentOf(el, 'clientHeight') + 4 ||
    extentOf(el, 'scrollWidth') > extentOf(el, 'clientWidth') + 4
  );
}
