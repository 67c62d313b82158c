import { findRef } from '../drivers/refs.js';
import { sampleLatency } from '../support/timing.js';
import { expectText } from './steps.js';
import { atMost, latencyRow } from './verdicts.js';

const PAUSE_MS = 150;
const TIMEOUT_MS = 60_000;

/** @typedef {import("../drivers/tabyard.js").Tabyard} Tabyard */
/** @typedef {import("../types.js").Summary} Summary */

/** @type {import("../types.js").Measure<{few: Summary, many: Summary}, Tabyard>} */
export const cards = {
  name: 'cards',
  drivers: ['tabyard'],
  async run(tabyard, workload) {
    return {
      few: await timeClicksById(tabyard, 'cards-1000', workload),
      many: await timeClicksById(tabyard, 'cards-10000', workload),
    };
  },
  rows({ tabyard: { few, many } }) {
    return [
      latencyRow('Click by id among 1,000 cards', { tabyard: few }),
      {
        ...latencyRow('Click by id among 10,000 cards', { tabyard: many }),
        verdict: atMost(many.median / few.median, 12, '1,000 cards'),
      },
    ];
  },
};

/**
 * Not by the session's own `click`, which insists on a whole snapshot: these replies are cut, as a caller's would be.
 * @param {Tabyard} tabyard
 * @param {string} page
 * @param {import("../types.js").Workload} workload
 */
async function timeClicksById(tabyard, page, { site, effort }) {
  const session = await tabyard.open(site.url(page));
  const body = { element: findRef(session.openingText, /\[(el_\d+)\] button "Add"/), timeout_ms: TIMEOUT_MS };
  const time = await sampleLatency({
    count: effort.cardClicks,
    pauseMs: PAUSE_MS,
    action: () => tabyard.call(`click ${page}`, 'POST', `${session.route}/click`, body),
    verify: ({ title }, index) => expectText(title, `${index + 1} of product 0`),
  });
  await session.close();
  return time;
}
