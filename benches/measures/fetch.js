import { geometricMean, mapValues } from '../support/statistics.js';
import { sampleLatency, shareOut } from '../support/timing.js';
import { atLeast, atMost } from './verdicts.js';

const PAUSE_MS = 250;
const CLIENTS = 8;
const LEAST_CHARS = 1000;

/** @param {string} text */
function expectArticle(text) {
  if (text.length < LEAST_CHARS) throw new Error(`no article: ${text}`);
}

/** @type {import("../types.js").Measure<{fetch: number, openAndRead: number}, import("../drivers/tabyard.js").Tabyard>} */
export const fetchCost = {
  name: 'fetch-cost',
  drivers: ['tabyard'],
  async run(tabyard, { site, effort }) {
    /** @type {{fetch: number[], openAndRead: number[]}} */
    const medians = { fetch: [], openAndRead: [] };
    const trial = { count: effort.snapshots, pauseMs: PAUSE_MS };
    for (const url of site.snapshotPages.slice(0, effort.snapshotPages).map(site.url)) {
      const openAndRead = async () => {
        const session = await tabyard.open(url);
        expectArticle((await tabyard.call('read', 'POST', `${session.route}/read`, { include_content: true })).content);
        return session;
      };
      medians.openAndRead.push(
        (await sampleLatency({ ...trial, action: openAndRead, verify: it => it.close() })).median,
      );
      medians.fetch.push(
        (await sampleLatency({ ...trial, action: () => tabyard.fetch(url), verify: expectArticle })).median,
      );
    }
    return { fetch: geometricMean(medians.fetch), openAndRead: geometricMean(medians.openAndRead) };
  },
  rows: ({ tabyard: { fetch, openAndRead } }) => [
    {
      label: 'Fetch a page',
      unit: 'ms',
      figures: { tabyard: fetch },
      verdict: atMost(fetch / openAndRead, 1, 'an open and a read'),
    },
    { label: '↳ an open and a read', unit: 'ms', figures: { tabyard: openAndRead } },
  ],
};

/** @type {import("../types.js").Measure<{perSecond: number}, Required<import("../types.js").Driver>>} */
export const fetches = {
  name: 'fetches',
  drivers: ['tabyard', 'playwright-core'],
  async run(driver, { site, effort }) {
    const urls = site.snapshotPages.map(site.url);
    const startedAt = performance.now();
    await shareOut(effort.fetches, CLIENTS, async index =>
      expectArticle(await driver.fetch(urls[index % urls.length])),
    );
    return { perSecond: (1000 * effort.fetches) / (performance.now() - startedAt) };
  },
  rows(results) {
    const figures = mapValues(results, result => result.perSecond);
    const verdict = atLeast(figures.tabyard / figures['playwright-core'], 1, 'playwright-core');
    return [{ label: `Fetches, ${CLIENTS} at a time`, unit: 'per second', figures, verdict }];
  },
};
