// Waits after each move for a list to draw its rows. Most lists set timers on every scroll that change nothing, and
// waiting those out hundreds of times would take minutes, so it learns which kinds of work matter.

import { askHook } from '../boot/bridge.js';
import { nextChange, nextFrame, settle } from '../boot/settle.js';

/** @import { DrawnItems, Item } from './screen.js' */

const FRAMES_TO_DRAW = 3;
const WAIT_SLICE_MS = 400;
/** While the page is at work: for a list that looks finished, for its end, and for rows that are missing. */
const WORK_PATIENCE_MS = { finished: 1000, end: 4000, missing: 10_000 };
/** For missing rows while the page seems idle, since long timers and sockets are not seen as work. */
const IDLE_PATIENCE_MS = { blank: 1500, loading: 5000 };
const TRIES_TO_LEARN = 2;

export class Arrivals {
  /**
   * @param {() => DrawnItems} look
   * @param {() => DOMRect | undefined} windowToFill undefined where the list may have ended
   * @param {() => DOMRect} shownWindow
   */
  constructor(look, windowToFill, shownWindow) {
    this.look = look;
    this.windowToFill = windowToFill;
    this.shownWindow = shownWindow;
    this.since = Date.now();
    /** @type {Map<string, number>} for each kind of work, how often waiting for it changed nothing */
    this.idleWaits = new Map();
    /** An item with less in it is taken for a placeholder. */
    this.leastWeight = Infinity;
    this.waitsInVain = 0;
    /** Rows were given up on. */
    this.gaveUp = false;
  }

  /** @param {Item} item */
  isMissing = item => item.isLoading || item.weight < this.leastWeight;

  /** @param {DrawnItems} drawn */
  shownItems(drawn) {
    const { top, bottom } = this.shownWindow();
    return drawn.items.filter(({ rect }) => rect.bottom > top + 1 && rect.top < bottom - 1);
  }

  /**
   * Takes what is on screen as finished.
   * @param {DrawnItems} drawn
   */
  accept(drawn) {
    for (const item of this.shownItems(drawn))
      if (!item.isLoading) this.leastWeight = Math.min(this.leastWeight, item.weight);
  }

  /** @param {DrawnItems} drawn */
  lacksRows(drawn) {
    const [shown, wanted] = [this.shownItems(drawn), this.windowToFill()];
    if (shown.some(this.isMissing)) return true;
    if (!wanted) return shown.length === 0 && drawn.items.length > 0;
    return !shown.some(
      ({ rect }) => rect.bottom > wanted.top + wanted.height * 0.55 && rect.top < wanted.bottom - wanted.height * 0.15,
    );
  }

  /**
   * Call it right after the move. It pauses between slices of a long wait.
   * @param {number} movedAt
   * @param {boolean} mayBeEnd more rows may be on their way though none seem missing
   * @returns {AsyncGenerator<'waiting', DrawnItems>}
   */
  async *after(movedAt, mayBeEnd) {
    await nextFrame();
    const { owed, soonestMs } = askHook(movedAt);
    const work = `${owed} ${soonestMs}`;
    let drawn = this.look();
    for (let frame = 0; frame < FRAMES_TO_DRAW && this.lacksRows(drawn); frame++) {
      await nextFrame();
      drawn = this.look();
    }
    const isHarmless = owed === 0 || (Number.isFinite(soonestMs) && (this.idleWaits.get(work) ?? 0) >= TRIES_TO_LEARN);
    if (isHarmless && !mayBeEnd && !this.lacksRows(drawn)) return drawn;
    const later = yield* this.outwait(mayBeEnd);
    this.idleWaits.set(work, later.signature() === drawn.signature() ? (this.idleWaits.get(work) ?? 0) + 1 : -Infinity);
    return later;
  }

  /**
   * @param {boolean} mayBeEnd
   * @returns {AsyncGenerator<'waiting', DrawnItems>}
   */
  async *outwait(mayBeEnd) {
    for (let waited = 0; ; yield 'waiting') {
      const began = performance.now();
      const { quiet } = await settle({ since: this.since, limitMs: WAIT_SLICE_MS, paint: false });
      const drawn = this.look();
      const [lacksRows, isLoading] = [this.lacksRows(drawn), this.shownItems(drawn).some(item => item.isLoading)];
      let patience = quiet ? 0 : WORK_PATIENCE_MS[mayBeEnd ? 'end' : 'finished'];
      if (lacksRows && this.waitsInVain < TRIES_TO_LEARN)
        patience = quiet ? IDLE_PATIENCE_MS[isLoading ? 'loading' : 'blank'] : WORK_PATIENCE_MS.missing;
      if (waited >= patience) {
        if (lacksRows) this.waitsInVain++;
        else if (waited > 0) this.waitsInVain = 0;
        this.gaveUp ||= isLoading || (!quiet && (lacksRows || mayBeEnd));
        this.accept(drawn);
        return drawn;
      }
      if (quiet) await nextChange({ limitMs: WAIT_SLICE_MS });
      waited += performance.now() - began;
    }
  }
}
