// A person at the dashboard, in a real browser.

import assert from 'node:assert/strict';
import { after } from 'node:test';
import { chromium } from 'playwright-core';
import { base, rest, token } from './support.js';

// Playwright turns off the back/forward cache, which people's browsers have. The headless shell needs it asked for.
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ['--enable-bfcache'],
  ignoreDefaultArgs: ['--disable-back-forward-cache'],
});
after(() => browser.close());

/** Every test that uses this also fails on a script error, a CSP violation, an outside request or a token in a URL. */
export async function visit(t, path = '/ui', options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on('pageerror', error => faults.push(error.stack));
  page.on('request', request => {
    const url = request.url();
    if (!url.replace('blob:', '').startsWith(`${base}/`) || url.includes(token)) faults.push(`requested ${url}`);
  });
  await page.exposeFunction('reportViolation', directive => faults.push(`violated ${directive}`));
  await page.addInitScript(() =>
    addEventListener('securitypolicyviolation', event => window.reportViolation(event.violatedDirective)),
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(base + path);
  return page;
}

export async function signIn(page, pasted = token) {
  await page.getByLabel('Token').fill(pasted);
  await page.keyboard.press('Enter');
}

/** Follows a link to a session, and waits for its first picture. */
export async function watch(t, session, options) {
  const page = await visit(t, `/ui#/sessions/${session.id}`, options);
  await signIn(page);
  await page.waitForFunction(() => document.querySelector('.screen')?.naturalWidth > 0);
  return page;
}

export const snapshotShows = (page, text) => page.locator('#snapshot pre', { hasText: text }).waitFor();

/** Where the live view shows the middle of an element of the session's page, as mouse coordinates. */
export async function pointAt(page, session, selector) {
  const expression = `(({x, y, width, height}) => [(x + width / 2) / innerWidth, (y + height / 2) / innerHeight])(
    document.querySelector(${JSON.stringify(selector)}).getBoundingClientRect())`;
  const [across, down] = (
    await rest('POST', `${session.path}/evaluate`, { expression }, token, { 'x-tabyard-person': 'ruler' })
  ).value;
  // Input is refused if it was made on a picture of an earlier page. The second picture is asked for after now.
  for (let count = 0; count < 2; count++) await page.waitForEvent('requestfinished', it => it.url().endsWith('/watch'));
  const box = await page.locator('.screen').boundingBox();
  return [box.x + across * box.width, box.y + down * box.height];
}

export const alertSaying = (page, text) => page.getByRole('alert').filter({ hasText: text });

/** Makes a share, follows its link, and waits for the first picture. */
export async function follow(t, session, share, options) {
  const page = await visit(t, (await session.call('share', share)).url.replace(base, ''), options);
  await page.waitForFunction(() => document.querySelector('.screen')?.naturalWidth > 0);
  return page;
}
