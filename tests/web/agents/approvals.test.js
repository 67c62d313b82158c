// Held writes on screen. The Rust test checks that the site got "second" and "order=7", and nothing else.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { follow, pointAt, signIn, visit } from './dashboard.js';
import { eventually, openSession, rest, site } from './support.js';

const approver = process.env.APPROVER_TOKEN;
const PHONE = { viewport: { width: 390, height: 664 }, isMobile: true, hasTouch: true };
const button = (scope, name) => scope.getByRole('button', { name, exact: true });
const cardOf = (page, text) => page.locator('.approvals li', { hasText: text });
const held = async session =>
  (await rest('GET', `/v1/approvals?session_id=${session.id}`, undefined, approver)).approvals;

/** Has the page write, and returns the write once it is held. */
async function save(session, body) {
  await session.call('evaluate', { expression: `save(${JSON.stringify(body)})` });
  const find = async () => (await held(session)).find(write => write.body === body);
  await eventually(find);
  return find();
}

/** A button that has just moved ignores a press, so this presses until one counts. */
async function answer(card, name) {
  const result = card.locator('.result');
  await eventually(async () => {
    await button(card, name).click({ force: true });
    return result.textContent();
  });
  await result.filter({ hasNotText: '…' }).waitFor();
  return result.textContent();
}

function countListings(page) {
  const count = { sent: 0 };
  page.on('request', request => (count.sent += request.url().includes('/v1/approvals') ? 1 : 0));
  return count;
}

test('an approver finds held writes, reads them as they are, and answers each', async t => {
  const session = await openSession(t, '/refunds', { writes: 'ask', bot_id: 'clerk' });
  const first = await save(session, '<b id=forged>pay \u202e001\u200b\rnothing');
  await save(session, 'second');
  const page = await visit(t, '/ui?status=closed', { permissions: ['clipboard-read', 'clipboard-write'] });
  await signIn(page, approver);
  await page.getByRole('link', { name: '2 writes to approve' }).click();
  assert.match(await page.title(), /^\(2\) /);
  const [hostile, second, third] = ['forged', 'second', 'third'].map(text => cardOf(page, text));
  assert.equal(await hostile.locator('.body').textContent(), '<b id=forged>pay U+202E001U+200B U+000Dnothing');
  assert.equal(await second.locator('.address').textContent(), `POST ${site}/keep`);
  await second.getByText(/\d+ min left/).waitFor();

  // One write ends and another comes, while a note is being typed.
  await page.locator('.timeline tbody tr').first().waitFor();
  await second.getByRole('textbox').fill('Go ahead');
  await second.getByRole('textbox').press('Enter');
  await button(second, 'Approve').hover({ force: true });
  const place = await button(second, 'Approve').boundingBox();
  await rest('POST', `/v1/approvals/${first.approval_id}`, { approve: false }, approver);
  await save(session, 'third');
  await hostile.getByText('No longer waiting').waitFor();
  await third.waitFor();
  assert.deepEqual(await button(second, 'Approve').boundingBox(), place);
  assert.equal(await second.getByRole('textbox').inputValue(), 'Go ahead');
  assert.equal((await held(session)).length, 2, 'Enter answers nothing');

  // In one task, so that no time passes between the move and the click.
  await third.evaluate(card => {
    card.style.marginTop = '50px';
    card.querySelector('.approve').click();
  });
  assert.equal(await third.locator('.result').textContent(), '', 'a button that has just moved takes no click');

  assert.match(await answer(second, 'Approve'), /^Approved/);
  assert.match(await answer(third, 'Refuse'), /^Refused/);
  await page
    .locator('.timeline tr', { hasText: 'Note: Go ahead' })
    .locator('.badge', { hasText: 'approved' })
    .waitFor();
  await page.waitForFunction(() => !document.title.startsWith('('));

  await button(page, 'Writes').click();
  await button(page, 'Copy').click();
  await page.getByText('Copied.').waitFor();
  assert.deepEqual(JSON.parse(await page.evaluate(() => navigator.clipboard.readText())), [`POST ${site}/keep`]);
});

test('a form is approved through a share on a phone, and only by those who may', async t => {
  const session = await openSession(t, '/refunds', { writes: 'ask' });
  await session.call('click', { element: 'Refund' });
  await eventually(async () => (await held(session)).length);

  const unscoped = await visit(t, `/ui#/sessions/${session.id}`);
  await signIn(unscoped);
  await unscoped.locator('.stage-note', { hasText: 'a token that has the approve scope' }).waitFor();
  const listings = countListings(unscoped);
  const watcher = await visit(t, '/ui');
  const watchersListings = countListings(watcher);
  await watcher.goto((await session.call('share', {})).url);
  await watcher.getByText('The page is waiting.').waitFor();

  const phone = await visit(t, '/ui', PHONE);
  await phone.goto((await session.call('share', { control: true })).url);
  await phone.getByText('The page waits until its form is approved or refused.').waitFor();
  await cardOf(phone, 'order: 7').waitFor();
  assert.equal(await phone.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  assert.doesNotMatch(await watcher.locator('body').innerText(), /order: 7|approv/i);
  assert.match(await answer(cardOf(phone, 'order: 7'), 'Approve'), /^Approved/);
  await phone.getByRole('button', { name: /^Sign in · Kettle/ }).waitFor();
  assert.equal((await rest('GET', session.path)).human_in_control, false);
  assert.deepEqual([listings.sent, watchersListings.sent], [0, 0]);
});

test("a person's own write is shown as held, and an answer that comes too late is not called a success", async t => {
  const session = await openSession(t, '/refunds', { writes: 'ask' });
  const page = await follow(t, session, { control: true });
  await button(page, 'Take control').click();
  await page.getByText('You have control').waitFor();
  await page.mouse.click(...(await pointAt(page, session, '#save')));
  await page.getByText('The site has not got it yet').waitFor();
  await button(page, 'Review').click();

  // Someone else refuses it while this approval is on its way.
  await page.route('**/v1/approvals/*', async route => {
    await rest('POST', new URL(route.request().url()).pathname, { approve: false }, approver);
    await route.continue();
  });
  assert.match(await answer(cardOf(page, 'draft'), 'Approve'), /too late.*refused already/);
});

test('a person in a read-only session is told that their change was not sent', async t => {
  const session = await openSession(t, '/refunds', { writes: 'deny' });
  const page = await follow(t, session, { control: true });
  await page.mouse.click(...(await pointAt(page, session, '#save')));
  await page.getByText('A change that the page tried was not sent').waitFor();
  assert.equal((await rest('GET', `${session.path}/script`)).open.writes, 'deny');
});
