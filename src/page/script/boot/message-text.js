// What a person can read of a message, line by line.

import { contentRectOf, isOnScreen } from '../dom/geometry.js';
import { normalize } from '../dom/strings.js';
import { firstChildOf, flatChildren, matchesCss, shadowRootOf } from '../dom/tree.js';
import { FAINTEST_OPACITY, boxesAround, isTuckedAway, liesOffPage } from '../model/sight.js';

const MAX_MESSAGE_CHARS = 500;
const MAX_MESSAGE_NODES = 200;
const NO_PART_OF_MESSAGE =
  'button,[role=button],select,textarea,style,script,progress,[role=progressbar],[role=timer],[aria-busy=true]';

/**
 * Whether it shows nothing of what it holds, as the boxes do that keep text for screen readers.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function hidesContent(element, style) {
  if (style.display === 'none' || Number(style.opacity) < FAINTEST_OPACITY) return true;
  return !matchesCss(element, 'html,body') && isTuckedAway(element, style);
}

/**
 * @param {Text} text
 * @param {Element} holder
 * @param {boolean} isFixed So that scrolling would not bring it into view.
 */
function isOnPage(text, holder, isFixed) {
  const rect = contentRectOf(text);
  return rect.height >= 3 && (isFixed ? isOnScreen(rect) : !liesOffPage(holder, rect));
}

/**
 * @param {Element} region
 * @returns {string[] | undefined} Nothing if it holds too much to be a message.
 */
export function messageLines(region) {
  if (!firstChildOf(shadowRootOf(region) ?? region) || innerWidth < 3 || innerHeight < 3) return [];
  let isUnderFixed = false;
  for (const outer of boxesAround(region)) {
    const style = getComputedStyle(outer);
    if (hidesContent(outer, style)) return [];
    isUnderFixed ||= style.position === 'fixed';
  }
  let [text, nodes] = ['', 0];
  /** @type {(element: Element, isFixed: boolean) => void} */
  const gather = (element, isFixed) => {
    const style = getComputedStyle(element);
    if (matchesCss(element, NO_PART_OF_MESSAGE) || hidesContent(element, style)) return;
    isFixed ||= style.position === 'fixed';
    const edge = /^(inline|contents)/.test(style.display) && !(element instanceof HTMLBRElement) ? '' : '\n';
    text += edge;
    for (const child of flatChildren(element)) {
      if (++nodes > MAX_MESSAGE_NODES) return;
      if (child instanceof Element) gather(child, isFixed);
      else if (child instanceof Text && style.visibility === 'visible') {
        text +=
          child.data.trim() && isOnPage(child, element, isFixed)
            ? child.data.slice(0, 4 * MAX_MESSAGE_CHARS).replaceAll('\n', ' ')
            : ' ';
      }
    }
    text += edge;
  };
  gather(region, isUnderFixed);
  const lines = text
    .split('\n')
    .map(normalize)
    .filter(line => /\p{L}/u.test(line));
  return nodes > MAX_MESSAGE_NODES || lines.join(' ').length > MAX_MESSAGE_CHARS ? undefined : lines;
}
