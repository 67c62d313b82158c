// Tries to write from a read-only session, with all that Playwright can intercept. Only /write/listed may arrive.

import assert from 'node:assert/strict';
import { chromium } from 'playwright-core';

const browser = await chromium.connectOverCDP(process.argv[2]);
const [page] = browser.contexts()[0].pages();
const { origin } = new URL(page.url());
const isAnswered = (page, path, method) =>
  page.evaluate(
    ([path, method]) =>
      fetch(path, { method }).then(
        () => true,
        () => false,
      ),
    [path, method],
  );

await page.route('**/write/continued', route => route.continue());
await page.route('**/write/changed', route => route.continue({ method: 'DELETE' }));
await page.route('**/write/listed?moved', route => route.continue({ url: `${origin}/write/moved` }));
assert.equal(await isAnswered(page, '/write/continued', 'POST'), false);
assert.equal(await isAnswered(page, '/write/changed', 'GET'), false);
assert.equal(await isAnswered(page, '/write/listed?moved', 'POST'), false);
await page.unrouteAll();

const whole = await browser.newBrowserCDPSession();
await assert.rejects(whole.send('Fetch.enable'), /only for a page or a worker/);
await whole.send('Fetch.disable');
assert.equal(await isAnswered(page, '/write/disabled', 'POST'), false);

const further = await (await browser.newContext()).newPage();
await further.goto(`${origin}/saved.html`);
assert.equal(await isAnswered(further, '/write/further', 'POST'), false);
await further.evaluate(() => new Promise(done => (new WebSocket('/write/socket').onclose = () => done())));
assert.equal(await isAnswered(further, '/write/listed', 'POST'), true);
await browser.close();
