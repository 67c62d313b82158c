import { timeClicks } from './steps.js';
import { aimRow, atMost, latencyRow } from './verdicts.js';

/** @type {import("../types.js").Measure<import("../types.js").Summary>} */
export const click = {
  name: 'click',
  run: (driver, { site, effort }) => timeClicks(driver, site.url('task'), effort.clicks),
  rows(results) {
    const row = latencyRow('Click and read', results);
    const verdict = atMost(row.figures.tabyard / row.figures.floor, 1.6, 'floor');
    return [
      { ...row, verdict, chart: 'lower' },
      aimRow(atMost(row.figures.tabyard / row.figures['agent-browser'], 1, 'agent-browser')),
    ];
  },
};
