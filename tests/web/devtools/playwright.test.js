// Playwright on a session's cdp_url. The site's server is what checks that an action arrived.

import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { chromium } from 'playwright-core';
import { fetchFile, openSession, rest, site, sizeOf, until } from './support.js';

async function connect(t, options) {
  const session = await openSession(t, options);
  const browser = await chromium.connectOverCDP(session.url);
  t.after(() => browser.close());
  const [context] = browser.contexts();
  return { ...session, browser, context, page: context.pages()[0] };
}

test('a script signs in, and a model goes on there and in the next session of the profile', async t => {
  const { browser, context, call, path } = await connect(t, { profile: 'desk' });
  assert.deepEqual([browser.contexts().length, context.pages().length], [1, 1]);
  const page = await context.newPage();
  await page.setViewportSize({ width: 500, height: 400 });
  await page.goto(`${site}/index.html`);
  await page.getByLabel('User').fill('ada');
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.getByText('You are ada').waitFor();

  assert.match((await call('snapshot')).snapshot, /You are ada/);
  const watched = await call('watch');
  assert.deepEqual([watched.width, watched.height], [500, 400]);
  assert.deepEqual([sizeOf(await page.screenshot()), await page.evaluate(() => innerWidth)], [[500, 400], 500]);
  assert.ok((await page.pdf()).length > 500);
  await browser.close();

  await until(async () => (await rest('GET', `${path}/timeline`)).steps.at(-1).tool === 'disconnect');
  const seen = await call('evaluate', { expression: '[innerWidth, document.hasFocus(), document.body.innerText]' });
  assert.deepEqual(seen.value, [1280, true, 'You are ada']);
  await rest('DELETE', path);
  const next = await openSession(t, { url: `${site}/me`, profile: 'desk' });
  assert.match((await next.call('snapshot')).snapshot, /You are ada/);
});

test('frames, popups, dialogs, routes and cookies', async t => {
  const { context, page } = await connect(t);
  const frame = page.frameLocator('iframe');
  await frame.getByRole('button').click();
  await frame.getByText('Pressed').waitFor();

  await context.addInitScript(() => (window.prepared = true));
  await context.addCookies([{ name: 'user', value: 'grace', url: site }]);
  const [popup] = await Promise.all([page.waitForEvent('popup'), page.getByText('Pop up').click()]);
  await popup.getByText('You are grace').waitFor();
  assert.equal(await popup.evaluate(() => window.prepared), true);
  assert.deepEqual(
    (await context.cookies()).map(cookie => cookie.value),
    ['grace'],
  );
  await popup.close();
  await context.route('**/me', route => route.fulfill({ contentType: 'text/html', body: 'Routed popup' }), {
    times: 1,
  });
  const [routed] = await Promise.all([page.waitForEvent('popup'), page.getByText('Pop up').click()]);
  await routed.getByText('Routed popup').waitFor();

  const asked = [];
  page.on('dialog', dialog => asked.push(dialog.message()) && dialog.accept());
  await page.getByText('Ask').click();
  await page.getByText('Agreed').waitFor();
  assert.deepEqual(asked, ['Saved', 'Sure?']);

  await context.route('**/made-up', route => route.fulfill({ contentType: 'text/html', body: 'From the script' }));
  await context.route('**/moved', route => route.continue({ url: `${site}/me` }));
  assert.equal(await (await page.goto(`${site}/made-up`)).text(), 'From the script');
  assert.equal(await (await page.goto(`${site}/moved`)).text(), 'You are grace');
  await context.clearCookies();
  assert.equal(await (await page.goto(`${site}/me`)).text(), 'You are nobody');
});

test('uploads reach the server, and downloads are stored before they are complete', async t => {
  const { browser, page, call } = await connect(t);
  const folder = mkdtempSync(join(tmpdir(), 'upload-'));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'paper.txt'), 'x'.repeat(3_000_000));
  const further = await browser.newPage();
  await further.goto(`${site}/index.html`);
  for (const own of [page, further]) {
    const [download] = await Promise.all([own.waitForEvent('download'), own.getByText('Report').click()]);
    assert.equal(download.suggestedFilename(), 'report.txt');
    const id = basename(await download.path());
    assert.equal(await fetchFile(`/v1/files/${id}`), 'fixture download\n');
    assert.deepEqual(
      (await call('list_tabs')).events.map(event => event.file_id),
      [id],
    );

    await own.getByLabel('Paper').setInputFiles(join(folder, 'paper.txt'));
    await own.getByRole('button', { name: 'Send' }).click();
    await own.getByText('Got paper.txt with 3000000 bytes').waitFor();
  }
});

test("a new context has its own cookies and device, the session's headers, and ends with its client", async t => {
  const { browser, context, url, call } = await connect(t, { headers: { [site]: { 'X-Desk': '7' } }, locale: 'de-DE' });
  await context.addCookies([{ name: 'user', value: 'grace', url: site }]);
  const phone = await browser.newContext({
    viewport: { width: 390, height: 600 },
    deviceScaleFactor: 2,
    locale: 'fr-FR',
  });
  const pages = await Promise.all([phone.newPage(), phone.newPage(), phone.newPage()]);
  assert.equal(await (await pages[0].goto(`${site}/me`)).text(), 'You are nobody');
  assert.equal((await (await pages[0].goto(`${site}/headers`)).json())['x-desk'], '7');
  assert.deepEqual(await pages[0].evaluate(() => [navigator.language, devicePixelRatio]), ['fr-FR', 2]);
  assert.deepEqual(sizeOf(await pages[0].screenshot()), [780, 1200]);
  const saved = await context.storageState();
  const copy = await (await browser.newContext({ storageState: saved })).newPage();
  assert.equal(await (await copy.goto(`${site}/me`)).text(), 'You are grace');
  assert.equal((await call('list_tabs')).tabs.length, 1);
  await phone.close();
  assert.ok(pages[0].isClosed());

  const second = await chromium.connectOverCDP(url);
  assert.deepEqual(
    second.contexts().map(it => it.pages().length),
    [1],
  );
  await second.close();
  await assert.rejects(browser.newContext({ proxy: { server: site } }), /when you open the session/);
});

test("the service's own pages stay out of sight, and the session's settings outlast the client", async t => {
  const settings = { color_scheme: 'dark', has_touch: true, geolocation: { latitude: 1, longitude: 2 } };
  const { browser, context, page, call, path } = await connect(t, settings);
  const opened = [];
  context.on('page', it => opened.push(it.url()));
  await page.evaluate(() => (localStorage.mark = '1'));
  await page.goto(site.replace('127.0.0.1', 'localhost') + '/me');
  await page.evaluate(() => print());
  assert.equal((await call('storage_state')).origins.length, 1);
  assert.deepEqual(opened, []);
  await context.clearPermissions();
  await browser.close();

  await until(async () => (await rest('GET', `${path}/timeline`)).steps.at(-1).tool === 'disconnect');
  const expression = `[matchMedia('(prefers-color-scheme: dark)').matches, navigator.maxTouchPoints,
    await new Promise((done, fail) => navigator.geolocation.getCurrentPosition((at) => done(at.coords.longitude), fail))]`;
  assert.deepEqual((await call('evaluate', { expression })).value, [true, 1, 2]);
});
