// In this process, with one browser and a context per session.
import { CHROMIUM_FLAGS, cleanEnvironment, IS_ROOT, VIEWPORT } from '../support/chromium.js';
import { findPeerRef } from './refs.js';

/**
 * @param {import("../types.js").DriverSetup} setup
 * @returns {Promise<import("../types.js").Driver>}
 */
export async function startPlaywrightCore({ chromium, scratch }) {
  const playwright = await import('playwright-core');
  const browser = await playwright.chromium.launch({
    executablePath: chromium,
    args: CHROMIUM_FLAGS,
    chromiumSandbox: !IS_ROOT,
    env: cleanEnvironment(scratch),
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  });
  return {
    async open(url) {
      const context = await browser.newContext({ viewport: VIEWPORT });
      const page = await context.newPage();
      await page.goto(url, { waitUntil: 'domcontentloaded' });
      let latest = '';
      const snapshot = async () => (latest = await page.ariaSnapshot({ mode: 'ai' }));
      /** @type {(role: string, name: string) => import("playwright-core").Locator} */
      const locate = (role, name) => page.locator(`aria-ref=${findPeerRef(latest, role, name)}`);
      return {
        openingText: await snapshot(),
        snapshot,
        click: button => locate('button', button).click().then(snapshot),
        type: (field, text) => locate('textbox', field).fill(text).then(snapshot),
        evaluate: expression => page.evaluate(expression),
        close: () => context.close(),
      };
    },
    async fetch(url) {
      const context = await browser.newContext({ viewport: VIEWPORT });
      const page = await context.newPage();
      await page.goto(url);
      const text = await page.innerText('body');
      await context.close();
      return text;
    },
    stop: () => browser.close(),
  };
}
