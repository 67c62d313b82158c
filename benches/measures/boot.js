// What every document pays for the script that tabyard runs before the page's own.
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { sum, summarize } from '../support/statistics.js';
import { openChecked } from './steps.js';
import { atMost, latencyRow } from './verdicts.js';

const FRAMES = 20;
const PAUSE_MS = 150;
const ALLOWED_KB = 80;
const ALLOWED_MS = 2.2;
const FRAME_SCRIPT = 'parent.framesRun++';

/** @typedef {import("../drivers/tabyard.js").Tabyard} Tabyard */
/** @typedef {{time: import("../types.js").Summary, kilobytes?: number}} Result */

/** @type {import("../types.js").Measure<Result, import("../types.js").Driver | Tabyard>} */
export const boot = {
  name: 'boot',
  drivers: ['tabyard', 'floor'],
  async run(driver, { site, effort }) {
    const session = await openChecked(driver, site.url('form'));
    const samples = [];
    for (let round = 0; round <= effort.frameRounds; round++) {
      await sleep(PAUSE_MS);
      samples.push(Number(await session.evaluate(loadFrames(FRAMES))) / FRAMES);
    }
    await session.close();
    const time = summarize(samples.slice(1));
    return 'call' in driver ? { time, kilobytes: await weighScripts(driver, site.url('form')) } : { time };
  },
  rows({ tabyard, floor }) {
    const time = latencyRow('A new document in a frame', {
      ...(tabyard && { tabyard: tabyard.time }),
      ...(floor && { floor: floor.time }),
    });
    const kilobytes = tabyard?.kilobytes;
    if (kilobytes === undefined) return [time];
    const cost = time.figures.tabyard - time.figures.floor;
    const verdict = atMost(Math.max(cost, 0) / ALLOWED_MS, 1, `${ALLOWED_MS} ms`);
    return [
      time,
      ...(floor ? [{ label: '↳ beyond the floor', unit: 'ms', figures: { tabyard: cost }, verdict }] : []),
      {
        label: 'Script that runs before a page does',
        unit: 'KB',
        figures: { tabyard: kilobytes },
        verdict: atMost(kilobytes / ALLOWED_KB, 1, `${ALLOWED_KB} KB`),
      },
    ];
  },
};

/**
 * An expression that loads same-origin frames one after another, and gives the time that it took. They need no
 * request, so the proxy plays no part, and are hidden, so no call reads them.
 * @param {number} count
 */
function loadFrames(count) {
  return `(async () => {
    window.framesRun = 0;
    const holder = document.body.appendChild(Object.assign(document.createElement("div"), { hidden: true }));
    const startedAt = performance.now();
    for (let index = 0; index < ${count}; index++) {
      await new Promise((onload) => {
        const srcdoc = "<script>${FRAME_SCRIPT}</script>";
        holder.append(Object.assign(document.createElement("iframe"), { srcdoc, onload }));
      });
    }
    const elapsed = performance.now() - startedAt;
    holder.remove();
    if (framesRun !== ${count}) throw new Error("only " + framesRun + " frames ran their script");
    return elapsed;
  })()`;
}

/**
 * Asks the browser's debugger what a new frame has compiled, in all of its worlds, before its own script.
 * @param {Tabyard} tabyard
 * @param {string} url
 */
async function weighScripts(tabyard, url) {
  const opened = await tabyard.call('open for the debugger', 'POST', '/v1/sessions', { url, cdp: true });
  const browser = await chromium.connectOverCDP(opened.cdp_url);
  const [context] = browser.contexts();
  const devtools = await context.newCDPSession(context.pages()[0]);
  const { frameTree } = await devtools.send('Page.getFrameTree');
  await devtools.send('Debugger.enable');
  /** @type {number[]} */
  const lengths = [];
  devtools.on('Debugger.scriptParsed', ({ executionContextAuxData, length = 0 }) => {
    if (executionContextAuxData?.frameId !== frameTree.frame.id) lengths.push(length);
  });
  await devtools.send('Runtime.evaluate', { expression: loadFrames(1), awaitPromise: true });
  await browser.close();
  await tabyard.call('close', 'DELETE', `/v1/sessions/${opened.session_id}`);
  const own = lengths.indexOf(FRAME_SCRIPT.length);
  if (own < 1) throw new Error("the debugger saw no script before the frame's own");
  return sum(lengths.slice(0, own)) / 1000;
}
