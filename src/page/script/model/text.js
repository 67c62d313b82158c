// What text a view holds. Names are another question, which the accname specification answers: see `names.js`.

import { isPassword } from '../boot/passwords.js';
import { keepLayout, normalize } from '../dom/strings.js';
import { attribute } from '../dom/tree.js';
import { fieldValue } from './states.js';
import { startsLine } from './view.js';

/** @import { View } from './view.js' */

/**
 * What to write in the place of a view's own text. True leaves it out, and false or undefined keeps it.
 * @typedef {(view: View) => string | boolean | undefined} StandIn
 */

/**
 * The drawn text, not yet tidied, with a line break around each block.
 * @param {View} view
 * @param {StandIn} [standIn]
 */
export const drawnText = (view, standIn) => joinText(view, standIn, false);

/**
 * The drawn text as one tidy line.
 * @param {View} view
 * @param {StandIn} [standIn]
 */
export const plainText = (view, standIn) => normalize(joinText(view, standIn, false));

/**
 * The drawn text in tidy lines, where boxes that stand side by side share a line.
 * @param {View} view
 * @param {StandIn} [standIn]
 */
export const textLines = (view, standIn) => joinText(view, standIn, true).split('\n').map(normalize).filter(Boolean);

/**
 * @param {View} view
 * @param {StandIn | undefined} standIn
 * @param {boolean} byLine only the line breaks that a person sees count
 * @returns {string}
 */
function joinText(view, standIn, byLine) {
  let text = '';
  for (const child of view.children) {
    if (typeof child === 'string') {
      text += byLine && !view.keepsLines ? child.replaceAll('\n', ' ') : child;
      continue;
    }
    const given = standIn?.(child);
    const inner = typeof given === 'string' ? given : given ? '' : joinText(child, standIn, byLine);
    if (given === true) text += ' ';
    else if (child.tag === 'br') text += '\n';
    else if (byLine ? startsLine(child) : child.block)
      text += `${text === '' || text.endsWith('\n') ? '' : '\n'}${inner}\n`;
    // Animated text has a box for each letter.
    else text += child.block || (child.boxed && child.textLength !== 1) ? ` ${inner} ` : inner;
  }
  return text;
}

/**
 * What a field holds, tidied; '' for a password.
 * @param {View} view
 */
export function displayedValue(view) {
  const { el, tag, role } = view;
  if (isPassword(el)) return '';
  if (view.drawn) return keepLayout(view.drawn.text);
  if (tag === 'input' || tag === 'textarea' || tag === 'select' || role === 'textbox' || role === 'searchbox') {
    return keepLayout(fieldValue(el));
  }
  const stated = attribute(el, 'aria-valuetext') ?? attribute(el, 'aria-valuenow');
  if (stated !== null || role === 'slider') return normalize(stated ?? '');
  if (role !== 'listbox') return plainText(view, inner => inner.control);
  return '';
}
