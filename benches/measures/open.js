import { CLOSING_WORDS } from '../pages/generated.js';
import { sampleLatency } from '../support/timing.js';
import { expectText } from './steps.js';
import { aimRow, atMost, latencyRow, ratioToLowestPeer } from './verdicts.js';

const REFILL_PAUSE_MS = 250;

/** @type {import("../types.js").Measure<import("../types.js").Summary>} */
export const open = {
  name: 'open',
  run: (driver, { site, effort }) =>
    sampleLatency({
      count: effort.opens,
      pauseMs: REFILL_PAUSE_MS,
      action: () => driver.open(site.url('form')),
      verify(session) {
        expectText(session.openingText, CLOSING_WORDS);
        return session.close();
      },
    }),
  rows(results) {
    const row = latencyRow('Open a small page and read it', results);
    const verdict = atMost(ratioToLowestPeer(row.figures), 0.4, 'fastest peer');
    return [
      { ...row, verdict, chart: 'lower' },
      aimRow(atMost(row.figures.tabyard / row.figures.floor, 1.25, 'floor')),
    ];
  },
};
