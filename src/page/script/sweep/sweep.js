// Moves a list from its first row to its last, stopping so that every row and column is drawn at some stop.

import { nextFrame } from '../boot/settle.js';
import { centreOf, extentOf, rectOf } from '../dom/geometry.js';
import { containsDeep, isInDocument, pageRoot, selfAndAncestors } from '../dom/tree.js';
import { MAX_GLIDE_FRAMES } from '../input/pointer/wheel.js';
import { Arrivals } from './arrival.js';
import {
  drawnCellsOf,
  isPinned,
  roomOf,
  scrollPaneTo,
  sidewaysPaneOf,
  upDownPaneOf,
  wheeledBoxOf,
  windowOf,
} from './panes.js';
import { DrawnItems } from './screen.js';

/** @import { Point } from '../dom/geometry.js' */

/** @typedef {'waiting' | {wheel: {at: Point, by: number}}} Pause only the service can turn the wheel */
/**
 * @typedef {object} Stop
 * @property {DrawnItems} drawn
 * @property {number} origin where the top of the list is in the viewport; a guess, if the wheel moves it
 * @property {number} reach rows that begin below this height may not be finished yet
 * @property {boolean} endsBand no more columns are to come for these rows
 */

/** The part of the window that two stops share at least, which leaves room for a header that stays. */
const SHARED_PART = 0.3;
const MAX_FAILED_LEAPS = 3;
const FAR = 1e8;
const LONG_WHEEL_TURN = 100_000;
const SHORTEST_WHEEL_TURN = 10;

export class Sweep {
  /** @param {Element} list */
  constructor(list) {
    /** A list may be drawn anew as a whole, and is then looked for in what is left around it. */
    this.roots = [...selfAndAncestors(list)];
    this.drawn = this.look();
    const sample = list === pageRoot() ? undefined : this.drawn.sample();
    const scrollsItself = upDownPaneOf(list) === list;
    this.pane = upDownPaneOf(sample && !scrollsItself ? sample.view.el : list);
    this.sidewaysPane = sample && sidewaysPaneOf(sample.view);
    const { items } = this.drawn;
    this.wheeledBox =
      sample && !scrollsItself
        ? wheeledBoxOf(sample.view.el, items[items.length - 1].rect.bottom - items[0].rect.top)
        : undefined;
    this.panes = [...new Set([...(sample ? selfAndAncestors(sample.view.el) : this.roots), this.sidewaysPane ?? list])];
    this.arrivals = new Arrivals(
      () => this.look(),
      () => (this.wheeledBox || this.isAtEnd() ? undefined : this.listWindow()),
      () => this.listWindow(),
    );
    this.arrivals.accept(this.drawn);
    this.failedLeaps = 0;
  }

  root() {
    return this.roots.find(isInDocument) ?? this.roots[0];
  }

  look() {
    return new DrawnItems(this.root());
  }

  /** The part of the viewport in which the list can be seen. */
  listWindow() {
    const shown = windowOf(this.wheeledBox ?? this.pane);
    if (this.wheeledBox || !this.pane) return shown;
    const room = roomOf(this.root(), this.pane);
    const top = Math.max(shown.top, room.top);
    return new DOMRect(shown.x, top, shown.width, Math.max(0, Math.min(shown.bottom, room.bottom) - top));
  }

  isAtEnd() {
    return !this.pane || roomOf(this.root(), this.pane).bottom <= windowOf(this.pane).bottom + 2;
  }

  /** @returns {() => void} what puts the list and the boxes around it back where they are now */
  notePlace() {
    const places = this.panes.map(pane => ({
      pane,
      left: extentOf(pane, 'scrollLeft'),
      top: extentOf(pane, 'scrollTop'),
    }));
    return () => places.forEach(({ pane, left, top }) => pane !== this.wheeledBox && scrollPaneTo(pane, { left, top }));
  }

  /** @returns {AsyncGenerator<Pause | Stop, void>} */
  async *stops() {
    // A frame that is off screen gets no animation frames, and the wheel needs a point.
    const box = this.wheeledBox ?? this.pane;
    if (box)
      Element.prototype.scrollIntoView.call(box === document.scrollingElement ? this.root() : box, {
        block: 'nearest',
        behavior: 'instant',
      });
    if (this.wheeledBox) await nextFrame();
    this.drawn = this.look();
    if (this.wheeledBox && ((yield* this.turn(-LONG_WHEEL_TURN)) || (yield* this.turn(this.listWindow().height))))
      return yield* this.wheelDown();
    this.wheeledBox = undefined;
    if (this.pane) yield* this.scrollDown(this.pane);
    else yield* this.band(0, Infinity);
  }

  /** @param {Element} pane */
  async *scrollDown(pane) {
    const room = () => roomOf(this.root(), pane);
    const start = windowOf(pane).top - extentOf(pane, 'scrollTop');
    yield* this.scrollTo(pane, room().top <= start + 1 ? -FAR : room().top - start);
    for (;;) {
      const [shown, place, isLast] = [windowOf(pane), extentOf(pane, 'scrollTop'), this.isAtEnd()];
      const middle = shown.top + shown.height * (SHARED_PART + 0.25);
      const last = this.drawn.runBelow(middle, this.arrivals.isMissing).findLast(item => item.weight > 0);
      const reach = last ? last.rect.bottom : this.arrivals.lacksRows(this.drawn) ? shown.bottom : middle;
      const drawnAbove = shown.top - this.drawn.reachAbove(shown.top);
      const furthest = place + room().bottom - shown.bottom + shown.height * SHARED_PART;
      yield* this.band(shown.top - place, isLast ? Infinity : reach);
      if (isLast) return;

      const below = place + reach - shown.top;
      // A list draws some rows above its window too, so it can be moved further, if it then still has the last row.
      if (last && drawnAbove > 2 * last.rect.height && this.failedLeaps < MAX_FAILED_LEAPS) {
        yield* this.scrollTo(pane, Math.min(below + drawnAbove - 2 * last.rect.height, furthest));
        const expected = last.rect.top - shown.top + place - extentOf(pane, 'scrollTop') + windowOf(pane).top;
        const { items } = this.drawn;
        const at = items.findIndex(
          item => item.text === last.text && Math.abs(item.rect.top - expected) < last.rect.height / 2,
        );
        const isJoined =
          at >= 0 && !items.slice(at).some(item => item.rect.top < windowOf(pane).top && this.arrivals.isMissing(item));
        if (isJoined && extentOf(pane, 'scrollTop') > place) continue;
        this.failedLeaps++;
      }
      yield* this.scrollTo(pane, Math.min(below - shown.height * SHARED_PART, furthest));
      if (extentOf(pane, 'scrollTop') !== place || this.isAtEnd()) continue;
      // The page holds the list where it is.
      this.arrivals.gaveUp = true;
      return;
    }
  }

  /**
   * @param {Element} pane
   * @param {number} top
   */
  async *scrollTo(pane, top) {
    const movedAt = Date.now();
    scrollPaneTo(pane, { top });
    if (this.sidewaysPane) scrollPaneTo(this.sidewaysPane, { left: 0 });
    this.drawn = yield* this.arrivals.after(movedAt, this.isAtEnd());
  }

  async *wheelDown() {
    while (yield* this.turn(-LONG_WHEEL_TURN));
    let [step, travelled] = [this.listWindow().height / 2, 0];
    yield* this.band(0, Infinity);
    for (;;) {
      const before = this.drawn.items.filter(item => item.weight > 0);
      if (!(yield* this.turn(step))) return;
      // The upper half holds any header, which is there whatever was skipped.
      const lower = new Set(before.slice(before.length >> 1).map(item => item.text));
      if (step < 2 * SHORTEST_WHEEL_TURN || before.length < 2 || this.drawn.items.some(item => lower.has(item.text))) {
        travelled += step;
        yield* this.band(-travelled, Infinity);
      } else {
        yield* this.turn(-step);
        step /= 2;
      }
    }
  }

  /**
   * @param {number} by
   * @returns {AsyncGenerator<Pause, boolean>} whether the list moved
   */
  async *turn(by) {
    if (this.sidewaysPane && extentOf(this.sidewaysPane, 'scrollLeft') !== 0)
      yield* this.scrollTo(this.sidewaysPane, 0);
    const [before, movedAt, shown] = [this.drawn.signature(), Date.now(), this.listWindow()];
    const [top, bottom] = [Math.max(shown.top, 0), Math.min(shown.bottom, innerHeight)];
    // A wheel that the list does not take must not scroll the page instead.
    addEventListener('wheel', keepStill, { passive: false });
    await nextFrame();
    yield { wheel: { at: { x: Math.min(centreOf(shown).x, innerWidth - 1), y: (top + bottom) / 2 }, by } };
    this.drawn = yield* this.arrivals.after(movedAt, false);
    if (this.drawn.signature() === before) this.drawn = yield* this.arrivals.after(movedAt, true);
    for (let [frame, earlier] = [0, before]; frame < MAX_GLIDE_FRAMES && this.drawn.signature() !== earlier; frame++) {
      earlier = this.drawn.signature();
      await nextFrame();
      this.drawn = this.look();
    }
    return this.drawn.signature() !== before;
  }

  /** Call it when the sweep ends or rests. */
  releaseWheel() {
    removeEventListener('wheel', keepStill);
  }

  /**
   * Stops at each stretch of columns, for the rows that are drawn now.
   * @param {number} origin
   * @param {number} reach
   * @returns {AsyncGenerator<Pause | Stop, void>}
   */
  async *band(origin, reach) {
    const pane = this.sidewaysPane;
    for (let earlier = NaN; ;) {
      const place = pane ? extentOf(pane, 'scrollLeft') : 0;
      const endsBand =
        !pane ||
        place === earlier ||
        Math.abs(place) + extentOf(pane, 'clientWidth') >= extentOf(pane, 'scrollWidth') - 2;
      yield { drawn: this.drawn, origin, reach, endsBand };
      if (endsBand) return;
      const movedAt = Date.now();
      scrollPaneTo(pane, { left: (earlier = place) + this.sidewaysStep(pane) });
      this.drawn = yield* this.arrivals.after(movedAt, false);
    }
  }

  /**
   * Brings the last drawn column to the edge of the pinned ones.
   * @param {Element} pane
   */
  sidewaysStep(pane) {
    const [shown, sample] = [windowOf(pane), this.drawn.sample()];
    const sign = getComputedStyle(pane).direction === 'rtl' ? -1 : 1;
    let [pinned, reach] = [0, 0];
    for (const { el } of sample ? drawnCellsOf(sample.view).filter(cell => containsDeep(pane, cell.el)) : []) {
      const { left, right, width } = rectOf(el);
      const start = sign > 0 ? left - shown.left : shown.right - right;
      if (isPinned(el, pane)) pinned += start < shown.width / 2 ? width : 0;
      else if (start <= Math.max(reach, shown.width) + 20) reach = Math.max(reach, start + width);
    }
    return sign * Math.max(reach - pinned - 20, shown.width / 8);
  }

  /**
   * @param {Element} element
   * @returns {AsyncGenerator<Pause, void>}
   */
  async *bringIntoView(element) {
    const [own, shown, movedAt] = [rectOf(element), this.listWindow(), Date.now()];
    if (!this.wheeledBox) {
      Element.prototype.scrollIntoView.call(element, { block: 'center', inline: 'nearest', behavior: 'instant' });
      yield* this.arrivals.after(movedAt, false);
    } else if (own.height < shown.height && (own.top < shown.top || own.bottom > shown.bottom)) {
      yield* this.turn(own.top < shown.top ? own.top - shown.top - own.height : own.bottom - shown.bottom + own.height);
    }
  }
}

/** @param {Event} event */
const keepStill = event => event.preventDefault();
