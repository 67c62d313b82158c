// Calls that read tables, and that scroll through a list. The service asks for one step after another, because it
// judges each, keeps the time and turns the wheel.

import { inScope, onElement } from '../boot/call.js';
import { nextFrame } from '../boot/settle.js';
import { dataCellsOf } from '../model/cells.js';
import { searchLines } from '../render/search.js';
import { readTables } from './excerpt.js';
import { gatheringFor } from './gathering.js';
import { findLists } from './lists.js';
import { Sweep } from './sweep.js';

/** @import { Call, ElementCall, ScopedCall } from '../boot/call.js' */
/** @import { View } from '../model/view.js' */
/** @import { RowRange } from './excerpt.js' */
/** @import { DrawnItems } from './screen.js' */
/** @import { Pause } from './sweep.js' */

/** @typedef {Pause | {lines: ReturnType<typeof searchLines>['lines']}} SweepStep */

/**
 * The document's one sweep that is under way.
 * @type {{sweep: Sweep, steps: AsyncGenerator<SweepStep, void>, putBack: () => void, owners: View[],
 *   excerpt?: () => ReturnType<ReturnType<typeof gatheringFor>['excerpt']>} | undefined}
 */
let sweeping;

/**
 * What is drawn already comes first.
 * @param {Sweep} sweep
 * @returns {AsyncGenerator<SweepStep, void>}
 */
async function* linesAtEachStop(sweep) {
  /** @param {DrawnItems} drawn */
  const linesOf = drawn => {
    const { lines, owners } = searchLines(drawn.page);
    if (sweeping) sweeping.owners = owners;
    return { lines };
  };
  yield linesOf(sweep.drawn);
  for await (const stop of sweep.stops()) yield stop !== 'waiting' && 'drawn' in stop ? linesOf(stop.drawn) : stop;
}

export const sweepCalls = {
  /** @type {ScopedCall<{range: RowRange}, ReturnType<typeof readTables>>} */
  readTables: inScope(({ range }, scope) => readTables(range, scope)),
  /** @type {ScopedCall<{}, ReturnType<typeof findLists>>} */
  findLists: inScope((_, scope) => findLists(scope)),
  /** @type {ElementCall<{}, void>} */
  beginSearch: onElement(list => {
    const sweep = new Sweep(list);
    sweeping = { sweep, steps: linesAtEachStop(sweep), putBack: sweep.notePlace(), owners: [] };
  }),
  /** @type {ElementCall<{range: RowRange, lastAction: number}, void>} */
  beginGathering: onElement((table, { range, lastAction }) => {
    const gathering = gatheringFor(table, range, lastAction);
    const { sweep } = gathering;
    sweeping = {
      sweep,
      steps: gathering.goOn(range),
      putBack: sweep.notePlace(),
      owners: [],
      excerpt: () => gathering.excerpt(range),
    };
  }),
  /** @type {Call<{line: number, cell: number | null}, void>} */
  beginShowing({ line, cell }) {
    const owner = sweeping?.owners[line];
    if (!sweeping || !owner) return;
    sweeping.steps = sweeping.sweep.bringIntoView(((cell !== null && dataCellsOf(owner)[cell]) || owner).el);
    sweeping.putBack = () => {};
  },
  /** @type {Call<{}, SweepStep | 'done'>} */
  nextStep: () => sweeping?.steps.next().then(step => step.value ?? 'done') ?? 'done',
  /** @type {Call<{}, {table: object | null, gaveUp: boolean}>} */
  endSweep() {
    const ended = sweeping;
    sweeping = undefined;
    ended?.sweep.releaseWheel();
    ended?.putBack();
    return nextFrame().then(() => ({
      table: ended?.excerpt?.() ?? null,
      gaveUp: ended?.sweep.arrivals.gaveUp ?? true,
    }));
  },
};
