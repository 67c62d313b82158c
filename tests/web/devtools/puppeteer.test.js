// Puppeteer on a session's cdp_url.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import puppeteer from 'puppeteer-core';
import { base, fetchFile, openSession, site, sizeOf, token } from './support.js';

async function connect(t) {
  const session = await openSession(t);
  const browser = await puppeteer.connect({ browserWSEndpoint: session.url });
  t.after(() => browser.disconnect());
  return { ...session, browser };
}

const textOf = page => page.evaluate(() => document.body.innerText);
const press = (page, name) => page.locator(`::-p-aria(${name})`).click();

test('a script signs in and closes its browser, and the session goes on', async t => {
  const { browser, call } = await connect(t);
  assert.deepEqual([(await browser.pages()).length, browser.browserContexts().length], [1, 1]);
  const page = await browser.newPage();
  await page.goto(`${site}/index.html`);
  await page.type('[name=user]', 'ada');
  await Promise.all([page.waitForNavigation(), press(page, 'Sign in')]);
  assert.deepEqual(sizeOf(await page.screenshot()), [800, 600]);
  assert.ok((await page.pdf()).length > 500);
  assert.deepEqual(
    (await browser.cookies()).map(cookie => cookie.value),
    ['ada'],
  );

  const further = await browser.createBrowserContext();
  const stranger = await further.newPage();
  await stranger.goto(`${site}/me`);
  assert.equal(await textOf(stranger), 'You are nobody');
  await further.close();
  await browser.close();
  assert.match((await call('snapshot')).snapshot, /You are ada/);
});

test('frames, popups, routes, uploads and downloads', async t => {
  const { browser } = await connect(t);
  const [page] = await browser.pages();
  const frame = await page.waitForFrame(it => it.url().endsWith('frame.html'));
  await frame.locator('button').click();
  await frame.waitForSelector('::-p-text(Pressed)');

  const [popup] = await Promise.all([new Promise(done => page.once('popup', done)), press(page, 'Pop up')]);
  await popup.waitForSelector('::-p-text(You are nobody)');
  await popup.close();

  const client = await browser.target().createCDPSession();
  await client.send('Browser.setDownloadBehavior', {
    behavior: 'allow',
    downloadPath: '/nowhere',
    eventsEnabled: true,
  });
  const completed = new Promise(done =>
    client.on('Browser.downloadProgress', it => it.state === 'completed' && done(it)),
  );
  await press(page, 'Report');
  assert.equal(await fetchFile(`/v1/files/${(await completed).guid}`), 'fixture download\n');

  const body = new FormData();
  body.append('file', new Blob(['four']), 'paper.txt');
  const sent = await fetch(`${base}/v1/files`, { method: 'POST', headers: { authorization: `Bearer ${token}` }, body });
  const input = await page.$('[name=paper]');
  await assert.rejects(input.uploadFile(import.meta.filename), /POST \/v1\/files/);
  await input.uploadFile((await sent.json()).file_path);
  await Promise.all([page.waitForNavigation(), press(page, 'Send')]);
  assert.equal(await textOf(page), 'Got paper.txt with 4 bytes');

  await page.setRequestInterception(true);
  page.on('request', request => request.respond({ contentType: 'text/html', body: 'From the script' }));
  await page.goto(`${site}/made-up`);
  assert.equal(await textOf(page), 'From the script');
});
