// The dashboard after Back and a reload.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { signIn, visit, watch } from './dashboard.js';
import { base, eventually, openSession, otherToken, rest } from './support.js';

const PHONE = { viewport: { width: 390, height: 664 }, isMobile: true, hasTouch: true };
const button = (page, name) => page.getByRole('button', { name, exact: true });

for (const [who, next, expected] of [
  ['nobody', undefined, /Sign in/],
  ['another tenant', otherToken, /no such session/],
]) {
  test(`Back brings nothing of a tenant that has signed out, when ${who} has signed in since`, async t => {
    const session = await openSession(t, '/index.html', { bot_id: 'private-clerk' });
    const page = await watch(t, session);
    // Playwright loses track of a page that comes from the cache.
    const protocol = await page.context().newCDPSession(page);
    const ask = async expression => (await protocol.send('Runtime.evaluate', { expression })).result.value;
    await page.evaluate(() =>
      addEventListener('pageshow', () => (window.firstShown = document.body.innerText), { capture: true }),
    );
    await page.evaluate(address => (location.href = address), `${base}/ui?status=open`);
    await page.waitForURL('**/ui?status=open');
    await button(page, 'Sign out').click();
    if (next) await signIn(page, next).then(() => page.getByText('No sessions yet').waitFor());

    await ask('history.back()');
    const text = () => ask('location.hash && document.body.innerText').catch(() => '');
    await eventually(async () => {
      const shown = (await text()) ?? '';
      assert.doesNotMatch(shown, /private-clerk/);
      return expected.test(shown);
    });
    const firstShown = await ask('window.firstShown');
    assert.equal(typeof firstShown, 'string', 'the page came from the back/forward cache');
    assert.doesNotMatch(firstShown + (await text()) + (await ask('document.title')), /private-clerk|Kettle/);
  });
}

test('Back after a filter change shows what the address names, and Close says which session it closes', async t => {
  const first = await openSession(t, '/index.html', { thread_id: 'pair', bot_id: 'first' });
  const second = await openSession(t, '/index.html', { thread_id: 'pair', bot_id: 'second' });
  const page = await watch(t, first);
  await page.getByRole('link', { name: 'second · pair' }).click();
  await page.getByRole('searchbox', { name: 'Bot' }).pressSequentially('second');
  await page.getByRole('link', { name: 'first · pair' }).waitFor({ state: 'hidden' });
  await page.getByRole('radio', { name: 'Open' }).check();

  await page.goBack();
  assert.equal(page.url(), `${base}/ui?bot_id=second#/sessions/${second.id}`);
  await page.goBack();
  assert.equal(page.url(), `${base}/ui#/sessions/${second.id}`);
  await page.goBack();
  assert.equal(page.url(), `${base}/ui#/sessions/${first.id}`);
  await page.locator('.facts', { hasText: first.id }).waitFor();
  await page.locator('[aria-current=page]', { hasText: 'first · pair' }).waitFor();
  assert.equal(await page.getByRole('searchbox', { name: 'Bot' }).inputValue(), '');

  await button(page, 'Close session').click();
  await page.goForward();
  await page.locator('.facts', { hasText: second.id }).waitFor();
  assert.equal(await page.getByRole('dialog').count(), 0, 'a confirmation goes with its session');
  await page.goForward();
  assert.equal(await page.getByRole('searchbox', { name: 'Bot' }).inputValue(), 'second');
  await button(page, 'Close session').click();
  const asked = await page.getByRole('dialog', { name: 'Close “Sign in · Kettle' }).innerText();
  assert.match(asked, new RegExp(`${second.id}\\s+Bot\\s+second`));
  await button(page, 'Close it').click();
  await page.locator('.status', { hasText: 'Closed' }).waitFor();
  const statuses = await Promise.all([first, second].map(async ({ path }) => (await rest('GET', path)).status));
  assert.deepEqual(statuses, ['open', 'closed']);
});

for (const [screen, options] of Object.entries({ desktop: {}, phone: PHONE })) {
  test(`the list keeps its place on a ${screen} after Back, a reload and new sessions`, async t => {
    const page = await visit(t, '/ui?thread_id=many', options);
    const rows = page.locator('.sessions .all a');
    await signIn(page);
    await button(page, 'Show more').click();
    const row = page.getByRole('link', { name: 'bot-30 · many' });
    await row.evaluate(it => it.scrollIntoView({ block: 'center' }));
    const { y } = await row.boundingBox();
    async function assertInPlace(when) {
      await row.waitFor();
      const now = await row.boundingBox();
      assert.ok(Math.abs(now.y - y) <= 1, `${when}, it is at ${now.y} and not at ${y}`);
    }

    await row.click();
    await page.locator('.facts', { hasText: 'bot-30' }).waitFor();
    await page.goBack();
    await assertInPlace('after Back');
    await page.reload();
    await assertInPlace('after a reload');

    await row.click();
    await page.reload();
    await page.locator('.facts', { hasText: 'bot-30' }).waitFor();
    await page.getByRole('link', { name: screen === 'phone' ? 'All sessions' : 'tabyard' }).click();
    await assertInPlace('after a reload at the session');

    await openSession(t, '/index.html', { thread_id: 'many', bot_id: `new-on-${screen}` });
    await rows.getByText(`new-on-${screen}`).waitFor();
    await assertInPlace('under a new session');
  });
}
