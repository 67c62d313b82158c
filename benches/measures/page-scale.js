import { CLOSING_WORDS } from '../pages/generated.js';
import { mapValues } from '../support/statistics.js';
import { expectText, sampleSnapshots } from './steps.js';
import { atMost, latencyRow } from './verdicts.js';

/** @typedef {import("../types.js").Summary} Summary */

/** @type {import("../types.js").Measure<{small: Summary, large: Summary}>} */
export const pageScale = {
  name: 'page-scale',
  // The target involves no peer, and they would spend minutes here.
  drivers: ['tabyard', 'floor'],
  async run(driver, { site, effort }) {
    const timePage = async (/** @type {string} */ page) => {
      const session = await driver.open(site.url(page));
      const { time, text } = await sampleSnapshots(session, effort.snapshots);
      expectText(text, CLOSING_WORDS);
      await session.close();
      return time;
    };
    return { small: await timePage('elements-10000'), large: await timePage('elements-100000') };
  },
  rows(results) {
    const smallTimes = mapValues(results, result => result.small);
    const largeTimes = mapValues(results, result => result.large);
    const small = latencyRow('Snapshot of 10,000 elements', smallTimes);
    const large = latencyRow('Snapshot of 100,000 elements', largeTimes);
    const verdict = atMost(large.figures.tabyard / small.figures.tabyard, 12, '10,000 elements');
    return [small, { ...large, verdict }];
  },
};
