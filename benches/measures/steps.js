// What measures do to a session, each with its proof that the work was done.
import { CLOSING_WORDS } from '../pages/generated.js';
import { sampleLatency } from '../support/timing.js';

/** @typedef {import("../types.js").Session} Session */

const CLICK_PAUSE_MS = 50;
const SNAPSHOT_PAUSE_MS = 150;

/**
 * @param {string} text
 * @param {string} expected
 */
export function expectText(text, expected) {
  if (!text.includes(expected)) throw new Error(`"${expected}" is not in: ${text.slice(0, 400)}`);
}

/**
 * Opens one of the small generated pages.
 * @template {Session} Opened
 * @param {{open: (url: string) => Promise<Opened>}} driver
 * @param {string} url
 */
export async function openChecked(driver, url) {
  const session = await driver.open(url);
  expectText(session.openingText, CLOSING_WORDS);
  return session;
}

/**
 * @param {Session} session On the task page, with an empty basket.
 * @param {number} count
 */
export function sampleClicks(session, count, pauseMs = CLICK_PAUSE_MS) {
  return sampleLatency({
    count,
    pauseMs,
    action: () => session.click('Add item'),
    verify: (text, index) => expectText(text, `Basket holds ${index + 1} items`),
  });
}

/**
 * The same in a session of its own.
 * @param {{open: (url: string) => Promise<Session>}} driver
 * @param {string} url
 * @param {number} count
 * @param {number} [pauseMs]
 */
export async function timeClicks(driver, url, count, pauseMs) {
  const session = await openChecked(driver, url);
  const time = await sampleClicks(session, count, pauseMs);
  await session.close();
  return time;
}

/**
 * Changes the page before each snapshot, so that a cached one fails.
 * @param {Session} session
 * @param {number} count
 */
export async function sampleSnapshots(session, count) {
  const revision = (/** @type {number} */ index) => `Revision ${index} of this page`;
  let text = '';
  const time = await sampleLatency({
    count,
    pauseMs: SNAPSHOT_PAUSE_MS,
    prepare: index => session.evaluate(showBanner(revision(index))),
    action: session.snapshot,
    verify: (snapshot, index) => expectText((text = snapshot), revision(index)),
  });
  return { time, text };
}

/**
 * Resolves after the change is painted, so that its layout is not charged to the snapshot.
 * @param {string} text
 */
function showBanner(text) {
  return `(async () => {
    const banner = document.getElementById("bench-banner") ?? document.createElement("p");
    banner.id = "bench-banner";
    banner.style.cssText = "position: fixed; top: 0; right: 0; z-index: 2147483647";
    banner.textContent = ${JSON.stringify(text)};
    if (!banner.isConnected) document.body.prepend(banner);
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return true;
  })()`;
}
