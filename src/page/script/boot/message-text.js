// What a person can read of a message, line by line.

import { rectOf } from '../dom/geometry.js';
import { normalize } from '../dom/strings.js';
import { firstChildOf, matchesCss, nextSiblingOf, selfAndAncestors, shadowRootOf } from '../dom/tree.js';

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
  if (style.display === 'none' || Number(style.opacity) < 0.05 || style.clipPath === 'inset(50%)') return true;
  if (/^rect\(([01]px,? ?){4}\)$/.test(style.clip)) return true;
  if (style.overflow === 'visible' || style.display === 'contents' || matchesCss(element, 'html,body')) return false;
  const { width, height } = rectOf(element);
  return width < 3 || height < 3;
}

/**
 * @param {Text} text
 * @param {boolean} isFixed So that scrolling would not bring it into view.
 */
function isOnPage(text, isFixed) {
  const range = new Range();
  range.selectNodeContents(text);
  const { left, right, top, bottom, height } = range.getBoundingClientRect();
  if (height < 3 || right <= 0 || left >= innerWidth) return false;
  return isFixed ? bottom > 0 && top < innerHeight : bottom + scrollY > 0;
}

/**
 * @param {Element} region
 * @returns {string[] | undefined} Nothing if it holds too much to be a message.
 */
export function messageLines(region) {
  if (!firstChildOf(shadowRootOf(region) ?? region) || innerWidth < 3 || innerHeight < 3) return [];
  let isUnderFixed = false;
  for (const outer of selfAndAncestors(region).drop(1)) {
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
          child.data.trim() && isOnPage(child, isFixed)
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

/** @param {Element} element */
function* flatChildren(element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (assigned.length > 0) return yield* assigned;
  for (let child = firstChildOf(shadowRootOf(element) ?? element); child; child = nextSiblingOf(child)) yield child;
}
