// What the dashboard says of runs that failed, are parked, or that a person has moved on.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { alertSaying, pointAt, signIn, snapshotShows, visit, watch } from './dashboard.js';
import { base, openSession, rest, site } from './support.js';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const lists = (page, bots) =>
  page.waitForFunction(
    wanted => [...document.querySelectorAll('.all a > :last-child')].map(it => it.textContent).join() === wanted,
    bots.map(bot => `${bot} · marks`).join(),
  );
const addressEnds = (page, end) =>
  page.waitForFunction(it => document.querySelector('.live [name=url]').value.endsWith(it), end);
const results = page =>
  page.locator('.timeline tbody tr').evaluateAll(rows =>
    rows.map(row => {
      const badge = row.querySelector('.badge');
      return [row.querySelector('code').textContent, badge.textContent, ...[...badge.classList].slice(1)].join(' ');
    }),
  );

test('failed and parked runs are marked, and can be filtered', async t => {
  const open = bot => openSession(t, '/troubles', { thread_id: 'marks', bot_id: bot });
  const [good, failed, parked] = [await open('good'), await open('failed'), await open('parked')];
  await good.call('snapshot');
  await failed.call('click', { element: 'Save' });
  await failed.call('click', { element: 'Broken' });
  await rest('DELETE', failed.path);
  await parked.call('park');
  const page = await visit(t, '/ui?thread_id=marks');
  await signIn(page);
  await lists(page, ['parked', 'failed', 'good']);
  const marks = await page
    .locator('.all a')
    .evaluateAll(rows => rows.map(row => row.querySelector('.marks')?.innerText));
  assert.deepEqual(marks, ['Parked', '2 failed steps', undefined]);

  await page.getByRole('radio', { name: 'Parked' }).check();
  await lists(page, ['parked']);
  await page.getByRole('checkbox', { name: 'Failed' }).check();
  await page.getByText('No session matches').waitFor();
  await page.getByRole('radio', { name: 'All' }).check();
  await page.reload();
  await lists(page, ['failed']);

  await page.locator('.all a').click();
  await page.getByRole('region', { name: 'Step 3 of 4' }).locator('.cause', { hasText: 'HTTP 500' }).waitFor();
  await page.locator('header .failures', { hasText: '2 failed steps' }).waitFor();
  assert.deepEqual(await results(page), [
    'open ok good',
    'click write_failed bad',
    'click HTTP 500 bad',
    'close ok good',
  ]);
  await button(page, 'Previous step').click();
  await page.locator('.account .cause', { hasText: `POST ${site}/status?code=503: 503` }).waitFor();
});

test("a person's click on a dead or failing link is not called ok", async t => {
  const session = await openSession(t, '/troubles');
  const page = await watch(t, session);
  for (const [link, path, result] of [
    ['#dead', '/drop', 'navigation_failed'],
    ['#broken', '=500', 'HTTP 500'],
  ]) {
    await page.mouse.click(...(await pointAt(page, session, link)));
    await page.locator('.timeline .badge', { hasText: result }).waitFor();
    // The timeline can have the failure before the tab has the error page, and before the view shows that.
    await addressEnds(page, path);
    await button(page, 'Back').click();
    await addressEnds(page, '/troubles');
  }
  const shown = await results(page);
  assert.deepEqual(
    shown.filter(row => row.endsWith('bad')),
    ['load navigation_failed bad', 'load HTTP 500 bad'],
  );
  assert.ok(shown.includes('input sent'), shown.join());
});

test('a popup that opens after a request is followed, and the session takes its title and URL', async t => {
  const session = await openSession(t, '/troubles');
  const page = await watch(t, session);
  await page.mouse.click(...(await pointAt(page, session, '#pay')));
  await snapshotShows(page, 'textbox "User"');
  assert.equal(await page.getByLabel('Address').inputValue(), `${site}/index.html`);
  await page.getByRole('heading', { level: 1, name: 'Sign in · Kettle' }).waitFor();
  await page.locator('[aria-current=page]', { hasText: /Sign in · Kettle.*index\.html/ }).waitFor();
  assert.equal((await session.call('snapshot')).tab_id, 'tab_2');

  await button(page, 'Troubles').click();
  await snapshotShows(page, 'link "Dead"');
  await button(page, 'Make active').click();
  await page.getByRole('heading', { level: 1, name: 'Troubles' }).waitFor();
});

test("a parked session's panels say so, until it wakes", async t => {
  const session = await openSession(t, '/troubles');
  await session.call('park');
  const page = await visit(t, `/ui#/sessions/${session.id}`);
  await signIn(page);
  for (const name of ['Console', 'Network', 'Snapshot']) {
    await page.getByRole('tab', { name }).click();
    await page.getByRole('tabpanel', { name }).getByText('The session is parked').waitFor();
  }
  await session.call('snapshot');
  await snapshotShows(page, 'link "Dead"');
  await session.call('park');
  await page.locator('#snapshot').getByText('The session is parked').waitFor();
  assert.equal(await page.locator('#snapshot pre').textContent(), '');
});

test("Hand back is whole on a phone's screen, at the dashboard and by a link", async t => {
  const session = await openSession(t, '/index.html', { viewport_width: 390, viewport_height: 844 });
  await session.call('ask_human', { message: 'Please sign in. A code will come by text message.', wait_ms: 0 });
  const link = (await session.call('share', { control: true })).url.replace(base, '');
  for (const viewport of [
    { width: 320, height: 568 },
    { width: 390, height: 664 },
  ]) {
    const options = { viewport, isMobile: true, hasTouch: true };
    for (const page of [await watch(t, session, options), await visit(t, link, options)]) {
      await page.waitForFunction(() => document.querySelector('.screen')?.naturalWidth > 0);
      const { x, y, width, height } = await button(page, 'Hand back').boundingBox();
      assert.ok(x >= 0 && y >= 0 && x + width <= viewport.width && y + height <= viewport.height, `it is at ${x},${y}`);
      await page.close();
    }
  }
});

test('the script of a closed session can be downloaded, and replays', async t => {
  const session = await openSession(t, '/index.html');
  await session.call('type', { element: 'User', text: 'Ada' });
  await rest('DELETE', session.path);
  const page = await visit(t, `/ui#/sessions/${session.id}`);
  await signIn(page);
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download script').click()]);
  assert.equal(download.suggestedFilename(), `script-${session.id}.json`);
  const script = JSON.parse(await readFile(await download.path(), 'utf8'));
  assert.deepEqual(script, await rest('GET', `${session.path}/script`));
  const replay = await openSession(t, '/index.html');
  const { snapshot } = await replay.call('act', { commands: script.commands, variables: { user: 'Grace' } });
  assert.match(snapshot, /value="Grace"/);
});

test('a blank or malformed URL is refused for what it is', async t => {
  const page = await watch(t, await openSession(t, '/index.html'));
  const causes = Object.entries({ '  ': 'The URL is empty', 'two words': 'has a space', 'localhost:x': 'has a port' });
  for (const field of ['Address', 'URL']) {
    if (field === 'URL') await button(page, 'New session').click();
    for (const [text, cause] of causes) {
      await page.getByLabel(field, { exact: true }).fill(text);
      await page.keyboard.press('Enter');
      await alertSaying(page, cause).waitFor();
    }
  }
});
