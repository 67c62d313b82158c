// A person's keys, fingers and clicks go only where they meant them.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { alertSaying, follow, pointAt, snapshotShows, watch } from './dashboard.js';
import { openSession, rest, token } from './support.js';

const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
const button = (page, name) => page.getByRole('button', { name, exact: true });
const halt = page => alertSaying(page, 'Your keys are not being sent');

async function begin(t, options) {
  const session = await openSession(t, '/hands', { viewport_width: 390, viewport_height: 450 });
  const page = await follow(t, session, { control: true }, options);
  const run = async expression =>
    (await rest('POST', `${session.path}/evaluate`, { expression }, token, { 'x-tabyard-person': 'ruler' })).value;
  // The page is in the way of a look while it asks something, or loads.
  const until = async (expression, wanted) => {
    let found;
    for (const end = Date.now() + 60_000; Date.now() < end && found !== wanted; await page.waitForTimeout(50))
      found = await run(expression).catch(String);
    assert.equal(found, wanted);
  };
  const at = selector => pointAt(page, session, selector);
  return { session, page, run, until, at, click: async selector => page.mouse.click(...(await at(selector))) };
}

test('after a reload or a lost key, no more are sent until a click, and the screen says why', async t => {
  const { page, run, until, click } = await begin(t, { viewport: { width: 390, height: 560 } });
  await click('#word');
  await page.keyboard.type('first');
  await until('word.value', 'first');
  await run('location.reload()');
  await until('word.value', '');
  await page.keyboard.type('rest');
  await halt(page).waitFor();
  const isInSight = note => {
    const { x, bottom } = note.getBoundingClientRect();
    return document.elementFromPoint(x + 10, bottom - 5) === note;
  };
  assert.equal(await halt(page).evaluate(isInSight), true);

  await click('#word');
  await halt(page).waitFor({ state: 'hidden' });
  await page.keyboard.type('a');
  await until('word.value', 'a');
  await page.route('**/input', route => route.abort());
  await page.keyboard.type('b');
  await halt(page).filter({ hasText: 'does not answer' }).waitFor();
  await page.unrouteAll();
  await page.keyboard.type('c');
  for (let frame = 0; frame < 3; frame++) await page.waitForResponse('**/watch');
  assert.equal(await halt(page).isVisible(), true);

  await click('#user');
  await page.keyboard.type('Ada');
  await until('user.value', 'Ada');
  assert.equal(await run('word.value'), 'a');
});

test("a phone's composed word stays in its field, and a finger drags and holds", async t => {
  const { page, until, at } = await begin(t, PHONE);
  const protocol = await page.context().newCDPSession(page);
  const [user, word, [x, y], hold] = [await at('#user'), await at('#word'), await at('#level'), await at('#hold')];
  await page.touchscreen.tap(...user);
  await protocol.send('Input.imeSetComposition', { text: 'ada', selectionStart: 3, selectionEnd: 3 });
  await page.touchscreen.tap(...word);
  await protocol.send('Input.insertText', { text: 'tea' });
  await until('`${user.value},${word.value}`', 'ada,tea');

  const touch = (type, x, y) => protocol.send('Input.dispatchTouchEvent', { type, touchPoints: x ? [{ x, y }] : [] });
  await touch('touchStart', x, y);
  await page.waitForTimeout(600);
  for (const by of [40, 170]) await touch('touchMove', x + by, y);
  await touch('touchEnd');
  await until('level.value', '100');
  await touch('touchStart', ...hold);
  await page.waitForTimeout(600);
  await touch('touchEnd');
  await until('log.textContent', ' Slid to 100 Held');
});

test('a dialog is answered neither by a space nor by the rest of a double click', async t => {
  const { page, until, click } = await begin(t);
  const dialog = page.getByLabel("The page's dialog");
  await click('#memo');
  await page.keyboard.type('a');
  await dialog.waitFor();
  await page.keyboard.type(' b\n');
  await button(page, 'Dismiss').click({ trial: true });
  await page.keyboard.type(' ');
  await button(page, 'Dismiss').click();
  await until('log.textContent', ' Sent false');

  await click('#twice');
  await button(page, 'Accept').click({ trial: true });
  // The second click comes just as the first has been answered.
  await button(page, 'Accept').evaluate(async accept => {
    accept.click();
    await new Promise(resolve =>
      new MutationObserver(() => accept.ariaBusy || resolve()).observe(accept, { attributes: true }),
    );
    accept.click();
  });
  await button(page, 'Dismiss').click();
  await until('log.textContent', ' Sent false First true second false');
});

test('Reload asks before it loses a draft', async t => {
  const { page, until, click } = await begin(t);
  await click('#word');
  await page.keyboard.type('draft');
  for (const [answer, value] of [
    ['Dismiss', 'draft'],
    ['Accept', ''],
  ]) {
    await until('word.value', 'draft');
    await button(page, 'Reload').click();
    await page.getByText('Leave this page?').waitFor();
    await button(page, answer).click();
    await until('word.value', value);
    await page.getByText('Leave this page?').waitFor({ state: 'hidden' });
  }
});

test("a link's holder answers a request for HTTP authentication", async t => {
  const session = await openSession(t, '/staff');
  const page = await follow(t, session, { control: true });
  await page.getByLabel('User name').fill('ada');
  await page.getByLabel('Password').fill('Sencha+1');
  await button(page, 'Sign in').click();
  await page.getByText('did not accept that').waitFor();
  await page.getByLabel('Password').fill('Oolong+42');
  await button(page, 'Sign in').click();
  await button(page, 'Sign in').waitFor({ state: 'hidden' });
  assert.match((await session.call('snapshot')).snapshot, /Staff room/);
  assert.doesNotMatch(JSON.stringify(await rest('GET', `${session.path}/timeline`)), /Oolong|Sencha/);
});

test('a Type that finishes leaves the next text alone', async t => {
  const page = await watch(t, await openSession(t, '/hands'));
  let openGate;
  const gate = new Promise(resolve => (openGate = resolve));
  await page.route('**/type', route => gate.then(() => route.continue()));
  await page.getByLabel('Element').fill('User');
  const text = page.getByLabel('Text', { exact: true });
  await text.fill('Ada');
  await text.press('Enter');
  await text.fill('next');
  openGate();
  await snapshotShows(page, 'value="Ada"');
  await page.locator('[name=type]:not([aria-busy])').waitFor();
  assert.equal(await text.inputValue(), 'next');
});
