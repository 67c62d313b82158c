// Calls that read tables, and that scroll through a list. The service asks for one step after another, because it
// judges each, keeps the time and turns the wheel.

import { inScope, onElement } from '../boot/call.js';
import { nextFrame } from '../boot/settle.js';
import { lineOfRow } from '../model/tables.js';
import { searchLines } from '../render/search.js';
import { readTables } from './excerpt.js';
import { gatheringFor } from './gathering.js';
import { findLists } from './lists.js';
import { Sweep } from './sweep.js';

/** @import { Handlers } from '../boot/call.js' */
/** @import { View } from '../model/view.js' */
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

/** @satisfies {Partial<Handlers>} */
export const sweepCalls = {
  readTables: inScope(({ range }, scope) => readTables(range, scope)),
  findLists: inScope((_, scope) => findLists(scope)),
  beginSearch: onElement(list => {
    const sweep = new Sweep(list);
    sweeping = { sweep, steps: linesAtEachStop(sweep), putBack: sweep.notePlace(), owners: [] };
  }),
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
  beginShowing({ line, cell }) {
    const owner = sweeping?.owners[line];
    if (!sweeping || !owner) return;
    sweeping.steps = sweeping.sweep.bringIntoView(((cell !== null && lineOfRow(owner)?.cells[cell]) || owner).el);
    sweeping.putBack = () => {};
  },
  nextStep: () => sweeping?.steps.next().then(step => step.value ?? 'done') ?? 'done',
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
