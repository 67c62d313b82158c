// Reports each toast, alert and status message when it goes. The service passes on those that no reply could show.
//
// A message is text in a live region, or in a small box that floats over the page and offers next to nothing to use.

import { rectOf } from '../dom/geometry.js';
import { documentProperty, isInDocument, matchesCss, selectAll, selectWithin, selfAndAncestors } from '../dom/tree.js';
import { signalSparingly } from './bridge.js';
import { lookAtChanges, onChanges } from './changes.js';
import { onWindow } from './listeners.js';
import { messageLines } from './message-text.js';
import { withoutPasswords } from './passwords.js';

/** @import { Changes } from './changes.js' */

/** @typedef {{text: string, region: Element, cameAt: number, ticks: number}} ShownLine */

const LIVE =
  ':is([role=alert],[role=status],[aria-live=polite],[aria-live=assertive]):not([role=log],[role=timer],[role=marquee],[role=tooltip])';
const NO_TOAST =
  'input,select,textarea,iframe,nav,dialog,progress,[role=progressbar],[role*=dialog],[role^=menu],[role=listbox],[role=option],[role=tooltip],[role=navigation]';
const PROGRESS = /(…|\.\.\.)$|^\P{N}{0,30}\p{N}+([.,]\p{N}+)? ?%\P{L}*$/u;
const UNDER_WAY = /^\p{L}+ing\b|\bwait\b|\bmoment\b/iu;
const MAX_MESSAGE_REGIONS = 100;
const MAX_TOAST_LINES = 3;
const FLOATING_DEPTH = 4;
const READABLE_MS = 150;
/** A longer animation is a message's whole life, which shows it in the middle. */
const LONGEST_ENTRANCE_MS = 1000;
/** What floats and goes this soon after input was a menu or a tip, and the input closed it. */
const DISMISSAL_MS = 100;

/** @type {Map<Element, 'live' | 'floating'>} */
const messageRegions = new Map();
/**
 * By their text without its numbers, so that a clock or a counter is one line that stays.
 * @type {Map<string, ShownLine>}
 */
let shownLines = new Map();
let lastInputAt = 0;

/** @param {Element} element */
function floatingBoxAround(element) {
  const box = selfAndAncestors(element)
    .take(FLOATING_DEPTH)
    .find(outer => getComputedStyle(outer).position === 'fixed');
  if (!box || messageRegions.has(box) || matchesCss(box, `${NO_TOAST},:is(${NO_TOAST},${LIVE}) *`)) return undefined;
  const { width, height } = rectOf(box);
  const isOverlay = width * height > (innerWidth * innerHeight) / 3 && getComputedStyle(box).pointerEvents !== 'none';
  return isOverlay ? undefined : box;
}

/** @param {Changes} changes */
function findRegions({ elements, trees }) {
  for (const region of messageRegions.keys()) if (!isInDocument(region)) messageRegions.delete(region);
  for (const tree of trees)
    for (const region of [...selectAll(tree, LIVE)].slice(-MAX_MESSAGE_REGIONS)) messageRegions.set(region, 'live');
  for (const element of elements) {
    const box = isInDocument(element) && floatingBoxAround(element);
    if (box) messageRegions.set(box, 'floating');
  }
  for (const oldest of messageRegions.keys().take(Math.max(0, messageRegions.size - MAX_MESSAGE_REGIONS)))
    messageRegions.delete(oldest);
}

/** @param {Element} box */
function toastLines(box) {
  if (selectWithin(box, NO_TOAST).length > 0 || selectWithin(box, 'a[href],button').length > MAX_TOAST_LINES)
    return undefined;
  const lines = messageLines(box);
  return lines && lines.length <= MAX_TOAST_LINES ? lines : undefined;
}

/**
 * In a resting page, animations stand still, and a message that fades in would never be seen.
 * @template T
 * @param {Element} region
 * @param {() => T} read
 */
function asIfAnimated(region, read) {
  const stalled = documentProperty('hidden') ? Element.prototype.getAnimations.call(region, { subtree: true }) : [];
  const times = stalled.map(animation => animation.currentTime);
  for (const animation of stalled) {
    const end = Number(animation.effect?.getComputedTiming().endTime);
    if (animation.playState === 'running' && Number.isFinite(end))
      animation.currentTime = end > LONGEST_ENTRANCE_MS ? end / 2 : end - 1;
  }
  const result = read();
  stalled.forEach((animation, at) => (animation.currentTime = times[at] ?? 0));
  return result;
}

/** @param {Changes} changes */
function compareMessages(changes) {
  findRegions(changes);
  const earlier = shownLines;
  shownLines = new Map();
  /** @type {Set<Element>} */
  const outgrown = new Set();
  for (const [region, kind] of messageRegions) {
    const lines = asIfAnimated(region, () => (kind === 'live' ? messageLines(region) : toastLines(region)));
    if (!lines) outgrown.add(region);
    for (const text of lines ?? []) {
      const shape = text.replace(/\p{N}+/gu, '0');
      const known = earlier.get(shape) ?? { text, cameAt: changes.since, ticks: 0 };
      if (!shownLines.has(shape))
        shownLines.set(shape, { text, region, cameAt: known.cameAt, ticks: known.ticks + Number(known.text !== text) });
    }
  }
  const wasDismissed = (/** @type {ShownLine} */ line) =>
    !matchesCss(line.region, LIVE) && Math.abs(changes.since - lastInputAt) < DISMISSAL_MS;
  // Text that is still arriving has not gone.
  const hasGrown = (/** @type {ShownLine} */ line) =>
    shownLines.values().some(({ text, region }) => region === line.region && text.startsWith(line.text));
  const gone = [...earlier].filter(([shape]) => !shownLines.has(shape)).map(([, line]) => line);
  reportLines(
    gone.filter(line => !outgrown.has(line.region) && !hasGrown(line) && !wasDismissed(line)),
    changes.since,
  );
  if (shownLines.size > 0) addEventListener('pagehide', reportOnLeaving, true);
}

function reportOnLeaving() {
  lookAtChanges();
  reportLines(
    [...shownLines.values()].filter(line => matchesCss(line.region, LIVE)),
    Date.now(),
  );
  shownLines.clear();
}

/**
 * Lines that came and went together are one message.
 * @param {ShownLine[]} lines
 * @param {number} wentAt
 */
function reportLines(lines, wentAt) {
  // A toast may count down to its own end. A status whose numbers keep changing is progress.
  const isCounter = (/** @type {ShownLine} */ line) =>
    line.ticks > 1 && matchesCss(line.region, `${LIVE}:not([role=alert])`);
  const read = lines.filter(
    line => wentAt - line.cameAt >= READABLE_MS && !isCounter(line) && !PROGRESS.test(line.text),
  );
  for (const ofRegion of Map.groupBy(read, line => line.region).values()) {
    for (const [cameAt, together] of Map.groupBy(ofRegion, line => line.cameAt)) {
      signalSparingly({ type: 'notice', text: withoutPasswords(together.map(line => line.text).join(' ')), cameAt });
    }
  }
}

/**
 * Whether a message has come that tells of a result, and not of work under way.
 * @param {number} since
 */
export function showsMessageSince(since) {
  lookAtChanges();
  return shownLines
    .values()
    .some(({ text, cameAt }) => cameAt >= since && !PROGRESS.test(text) && !UNDER_WAY.test(text));
}

export function watchNotices() {
  onChanges(compareMessages);
  for (const type of ['pointerover', 'pointerup', 'keydown']) onWindow(type, () => (lastInputAt = Date.now()));
}
