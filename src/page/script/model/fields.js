// Fields that are no form controls: a date in several parts, and a screen that reads keys itself.

import { matchesCss, parentOf, selectWithin } from '../dom/tree.js';

const MAX_SEGMENTS = 8;

/**
 * The parts of a date or time that a group holds, one spin button each.
 * @param {Element} group
 * @returns {Element[]} none for any other element
 */
export function segmentsOf(group) {
  if (!matchesCss(group, '[role=group]')) return [];
  const segments = [...selectWithin(group, '[role=spinbutton]:not(input)')];
  const isOneRow = segments.every(segment => parentOf(segment)?.closest('[role=group]') === group);
  return segments.length >= 2 && segments.length <= MAX_SEGMENTS && isOneRow ? segments : [];
}

/**
 * Whether it is a remote screen, a game or the like, which listens for keys and draws what it makes of them.
 * @param {Element} element
 */
export function takesRawKeys(element) {
  return matchesCss(
    element,
    'canvas,[role=application],[role=textbox],[role=searchbox],[tabindex]:not([role],a,button):has(> canvas)',
  );
}
