// The dashboard's live view.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pointAt, snapshotShows, watch } from './dashboard.js';
import { openSession, site } from './support.js';

test('a person gets an agent past a login', async t => {
  const session = await openSession(t, '/orders.html');
  const page = await watch(t, session);
  await snapshotShows(page, 'textbox "User"');
  const before = await page.locator('.screen').getAttribute('src');

  await page.mouse.click(...(await pointAt(page, session, '[name=user]')));
  await page.keyboard.type('mistake');
  await page.keyboard.press('Control+a');
  await page.keyboard.type('Night shiftt');
  await page.keyboard.press('Backspace');
  await page.keyboard.insertText(' 東京');
  await page.keyboard.press('Tab');
  await page.keyboard.type('Oolong+42');
  await page.keyboard.press('Enter');

  await snapshotShows(page, 'Signed in as Night shift 東京');
  assert.notEqual(await page.locator('.screen').getAttribute('src'), before);
  assert.equal(await page.getByLabel('Address').inputValue(), `${site}/orders.html`);
  assert.match((await session.call('snapshot')).snapshot, /Copper kettle/);
  await page.getByRole('tab', { name: 'Console' }).click();
  await page.getByText('Loaded 5 orders').last().waitFor();
});

test('the mouse, dialogs, popups and the address bar reach the page', async t => {
  const session = await openSession(t, '/widgets', { viewport_width: 900, viewport_height: 600 });
  const page = await watch(t, session);
  const at = selector => pointAt(page, session, selector);

  await page.mouse.dblclick(...(await at('#pad')));
  await page.mouse.click(...(await at('#pad')), { button: 'right' });
  await snapshotShows(page, 'click click dblclick contextmenu');

  const shownWidth = async () => (await page.locator('.screen').boundingBox()).width;
  const usualWidth = await shownWidth();
  await page.getByRole('button', { name: 'Enlarge' }).click();
  assert.ok((await shownWidth()) > usualWidth * 1.2);

  const [x, y] = await at('[type=range]');
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 300, y);
  await page.mouse.up();
  await snapshotShows(page, 'Slid to 100');

  await page.mouse.click(...(await at('#ask')));
  await page.getByLabel('Answer').fill('314159');
  await page.getByRole('button', { name: 'Accept' }).click();
  await snapshotShows(page, 'Code 314159');

  await page.mouse.click(...(await at('a')));
  await snapshotShows(page, 'textbox "User"');
  await page.getByRole('button', { name: 'Widgets' }).click();
  await snapshotShows(page, 'Code 314159');
  const { tabs } = await session.call('list_tabs');
  assert.deepEqual(
    tabs.map(tab => tab.active),
    [false, true],
    'looking at a tab does not activate it',
  );

  await page.getByRole('button', { name: 'Use keyboard' }).click();
  await page.locator('.screen').hover();
  await page.mouse.wheel(0, 400);
  await snapshotShows(page, 'Scrolled to 400');

  await page.getByLabel('Address').fill(`${site}/status?code=404`);
  await page.keyboard.press('Enter');
  await snapshotShows(page, 'status 404');
  await page.getByRole('button', { name: 'Back', exact: true }).click();
  await snapshotShows(page, 'Ask');
});

test('nothing is polled for a hidden browser tab or a session that was left', async t => {
  const page = await watch(t, await openSession(t, '/index.html'));
  await page.clock.install();
  await page.evaluate(() => {
    const { fetch } = window;
    window.fetched = [];
    window.fetch = (path, options) => (window.fetched.push(path), fetch(path, options));
  });
  async function fetchedInAMinute() {
    await page.evaluate(() => (window.fetched = []));
    for (let round = 0; round < 6; round++) await page.clock.runFor(10_000);
    return page.evaluate(() => window.fetched);
  }
  const setHidden = value =>
    page.evaluate(value => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  const isWatch = path => path.endsWith('/watch');

  await setHidden(true);
  assert.deepEqual((await fetchedInAMinute()).filter(isWatch), []);
  await Promise.all([page.waitForResponse(response => isWatch(response.url())), setHidden(false)]);

  await page.getByRole('link', { name: 'tabyard' }).click();
  await page.getByText('No session selected').waitFor();
  assert.deepEqual((await fetchedInAMinute()).filter(isWatch), []);
});
