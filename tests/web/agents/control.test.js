// A person who takes control, at the dashboard or by a share's link.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import axe from 'axe-core';
import { follow, pointAt, signIn, snapshotShows, visit, watch } from './dashboard.js';
import { openSession, rest, site, token } from './support.js';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const clicker = (page, session) => async selector => page.mouse.click(...(await pointAt(page, session, selector)));
const until = (session, text) =>
  rest('POST', `${session.path}/find`, { text }).then(({ total }) => total || until(session, text));

test('an end user follows a link, signs in and hands back, and the agent goes on', async t => {
  const session = await openSession(t, '/orders.html', { bot_id: 'clerk' });
  const asking = session.call('ask_human', { message: 'Please sign in', wait_ms: 120_000 });
  const dashboard = await visit(t);
  await signIn(dashboard);
  await dashboard.getByRole('link', { name: 'Needs help: clerk Please sign in' }).waitFor();

  const page = await follow(t, session, { control: true });
  await page.getByText('Please sign in').waitFor();
  await clicker(page, session)('[name=user]');
  await page.keyboard.type('Ada');
  await page.keyboard.press('Tab');
  await page.keyboard.type('Oolong+42');
  await page.keyboard.press('Enter');
  await until(session, 'Signed in as Ada');
  await assert.rejects(session.call('click', { element: 'Orders' }), /human_in_control/);
  await page.evaluate(axe.source);
  assert.deepEqual(await page.evaluate(async () => (await window.axe.run()).violations.map(({ id }) => id)), []);
  await page.getByLabel('Note for the agent').fill('Signed in');
  await button(page, 'Hand back').click();
  const { status, note, snapshot } = await asking;
  assert.deepEqual([status, note, /Copper kettle/.test(snapshot)], ['done', 'Signed in', true]);
  await dashboard.getByText('Needs help').waitFor({ state: 'hidden' });

  const onlooker = await follow(t, session, {});
  await onlooker.getByText('only lets you watch').waitFor();
  await rest('DELETE', `${session.path}/share`);
  for (const guest of [page, onlooker]) await guest.getByText('This link has ended').waitFor();
});

test('lists, calendars, files, hovering and dialogs work by hand', async t => {
  const session = await openSession(t, '/checkout', { viewport_width: 900, viewport_height: 600 });
  const page = await watch(t, session);
  const click = clicker(page, session);
  const answered = () => page.locator('.overlay:visible').waitFor({ state: 'hidden' });

  await click('#country');
  await page.getByRole('option', { name: 'Brazil' }).click();
  await answered();
  await click('#day');
  await page.getByLabel('Value').fill('2031-04-05');
  await page.keyboard.press('Enter');
  await answered();
  await click('#order');
  await snapshotShows(page, 'Ordered Brazil 2031-04-05');

  await click('#file');
  await page.getByLabel('File to give').waitFor();
  await page
    .getByLabel('File to give')
    .setInputFiles({ name: 'note.txt', mimeType: 'text/plain', buffer: Buffer.from('Paid') });
  await snapshotShows(page, 'note.txt: Paid');
  await answered();

  await click('#warn');
  await page.getByText('The page says Mind the step').waitFor();
  await page.getByLabel('Answer').and(page.locator(':focus')).press('Enter');
  await snapshotShows(page, 'Named Ada');
  await button(page, 'OK').click();
  await click('#sure');
  await button(page, 'Accept').click({ trial: true });
  await page.keyboard.press('Escape');
  await snapshotShows(page, 'Sure false');

  await page.mouse.move(...(await pointAt(page, session, '#menu')));
  await snapshotShows(page, 'Opened');
});

test("a person's keys stay in their tab, and tabs can be made active and closed", async t => {
  const session = await openSession(t, '/checkout');
  const page = await watch(t, session);
  let openGate;
  const gate = new Promise(resolve => (openGate = resolve));
  await page.route('**/take_control', route => gate.then(() => route.continue()));
  await clicker(page, session)('#pin');
  await page.keyboard.type('24');
  await session.call('open_tab', { url: `${site}/checkout` });
  await session.call('select_tab', { tab_id: 'tab_2' });
  await session.call('click', { element: 'PIN' });
  await button(page, 'Make active').waitFor();
  openGate();
  await page.keyboard.type('68');
  // A person's PIN is in no snapshot.
  const question = { tab_id: 'tab_1', expression: "pin.value === '2468'" };
  const isTyped = () => rest('POST', `${session.path}/evaluate`, question, token, { 'x-tabyard-person': 'ruler' });
  while (!(await isTyped()).value) await page.waitForTimeout(50);
  assert.doesNotMatch((await session.call('snapshot')).snapshot, /"PIN" value/);

  await button(page, 'Make active').click();
  await button(page, 'Make active').waitFor({ state: 'hidden' });
  await button(page, 'Close tab_2').click();
  await button(page, 'Close tab_2').waitFor({ state: 'hidden' });
  assert.deepEqual(
    (await session.call('list_tabs')).tabs.map(tab => [tab.tab_id, tab.active]),
    [['tab_1', true]],
  );
});

test('a slow site is left to load, and a failing one can be left', async t => {
  const session = await openSession(t, '/checkout');
  const page = await watch(t, session);
  for (const [link, arrival] of [
    ['#slow', 'Arrived'],
    ['#broken', 'status 500'],
  ]) {
    await clicker(page, session)(link);
    await snapshotShows(page, arrival);
    await button(page, 'Back').click();
    await snapshotShows(page, 'Place order');
  }
  await page.getByLabel('Address').fill(`${site}/hang`);
  await page.keyboard.press('Enter');
  await page.locator('.toolbar.loading').waitFor();
  await page.getByLabel('Address').fill(`${site}/status?code=404`);
  await page.keyboard.press('Enter');
  await snapshotShows(page, 'status 404');
  assert.equal(await page.locator('#notice').innerText(), '');
});

test('a finger scrolls the page', async t => {
  const session = await openSession(t, '/checkout');
  const page = await follow(
    t,
    session,
    { control: true },
    { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true },
  );
  await button(page, 'Take control').tap();
  await page.getByText('You have control').waitFor();
  const { x, y, width, height } = await page.locator('.screen').boundingBox();
  const protocol = await page.context().newCDPSession(page);
  for (const [type, share] of [['touchStart', 0.9], ['touchMove', 0.6], ['touchMove', 0.2], ['touchEnd']]) {
    await protocol.send('Input.dispatchTouchEvent', {
      type,
      touchPoints: share ? [{ x: x + width / 2, y: y + share * height }] : [],
    });
  }
  await until(session, 'Scrolled far');
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});
