import { geometricMean, mapValues } from '../support/statistics.js';
import { sampleSnapshots } from './steps.js';
import { atLeast, atMost, latencyRow, peerFigures, ratioToLowestPeer } from './verdicts.js';

/**
 * @typedef {object} PageResult
 * @property {string} page
 * @property {import("../types.js").Summary} time
 * @property {number} characters
 * @property {number} wordsKeptPercent
 * @property {string[]} someWordsLost
 */
/** @typedef {Record<string, PageResult[]>} Results */
/** @typedef {import("../types.js").Row} Row */

/** @type {import("../types.js").Measure<PageResult[]>} */
export const snapshot = {
  name: 'snapshot',
  limitMinutes: 10,
  async run(driver, { site, effort }) {
    const results = [];
    for (const page of site.snapshotPages.slice(0, effort.snapshotPages)) {
      const session = await driver.open(site.url(page));
      const { time, text } = await sampleSnapshots(session, effort.snapshots);
      const visible = await visibleText(session);
      await session.close();
      results.push({ page, time, characters: text.length, ...compareWords(visible, text) });
    }
    return results;
  },
  rows: results => [...timeRows(results), ...sizeRows(results), wordsKeptRow(results)],
};

/**
 * Without what the page marks `aria-hidden`, such as adverts. In slices, because a driver may cut a long result.
 * @param {import("../types.js").Session} session
 */
async function visibleText(session) {
  await session.evaluate(`document.querySelectorAll("[aria-hidden=true]").forEach((it) => it.remove()) ?? true`);
  const sliceLength = 10_000;
  const length = Number(await session.evaluate('document.body.innerText.length'));
  let text = '';
  for (let start = 0; start < length; start += sliceLength) {
    const slice = `document.body.innerText.slice(${start}, ${start + sliceLength})`;
    text += await session.evaluate(`${slice}.toWellFormed()`);
  }
  return text;
}

/**
 * @param {string} visible
 * @param {string} snapshotText
 */
function compareWords(visible, snapshotText) {
  const words = [...new Set(visible.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu))];
  if (words.length === 0) throw new Error('the page shows no text');
  const haystack = snapshotText.toLowerCase();
  const lost = words.filter(word => !haystack.includes(word));
  const wordsKeptPercent = 100 * (1 - lost.length / words.length);
  if (wordsKeptPercent < 50) throw new Error("the snapshot lacks most of the page's words");
  return { wordsKeptPercent, someWordsLost: lost.slice(0, 30) };
}

/**
 * Each page's results, by driver.
 * @param {Results} results
 */
function byPage(results) {
  return Object.values(results)[0].map(({ page }, index) => ({
    page,
    drivers: mapValues(results, pages => pages[index]),
  }));
}

/**
 * Compares with whichever peer is best on each page.
 * @param {Results} results
 * @param {(result: PageResult) => number} pick
 */
function overPages(results, pick) {
  const ratios = byPage(results).map(({ drivers }) => ratioToLowestPeer(mapValues(drivers, pick)));
  return { figures: mapValues(results, pages => geometricMean(pages.map(pick))), ratio: geometricMean(ratios) };
}

/** @type {(results: Results) => Row[]} */
function timeRows(results) {
  const { figures, ratio } = overPages(results, ({ time }) => time.median);
  return [
    {
      label: 'Whole snapshot, geometric mean',
      unit: 'ms',
      figures,
      p95: overPages(results, ({ time }) => time.p95).figures,
      verdict: atMost(ratio, 0.3, 'fastest peer'),
      chart: 'lower',
    },
    ...byPage(results).map(({ page, drivers }) => {
      const times = mapValues(drivers, ({ time }) => time);
      return latencyRow(`↳ ${page}`, times);
    }),
  ];
}

/** @type {(results: Results) => Row[]} */
function sizeRows(results) {
  const { figures, ratio } = overPages(results, ({ characters }) => characters);
  return [
    {
      label: 'Snapshot size, geometric mean',
      unit: 'characters',
      figures,
      verdict: atMost(ratio, 0.5, 'smallest peer'),
      chart: 'lower',
    },
    ...byPage(results).map(({ page, drivers }) => ({
      label: `↳ ${page}`,
      unit: 'characters',
      figures: mapValues(drivers, ({ characters }) => characters),
    })),
  ];
}

/**
 * The bar is the peers, not 100%: `innerText` joins the words of neighbouring boxes.
 * @type {(results: Results) => Row}
 */
function wordsKeptRow(results) {
  const figures = mapValues(results, pages => Math.min(...pages.map(p => p.wordsKeptPercent)));
  const peers = peerFigures(figures);
  const ratio = peers.length > 0 ? figures.tabyard / Math.max(...peers) : NaN;
  const verdict = atLeast(ratio, 0.99, 'best peer');
  return { label: 'Visible words kept, worst page', unit: '%', figures, verdict };
}
