// The dashboard when a site or the service is slow, or does not answer.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { alertSaying, signIn, snapshotShows, visit, watch } from './dashboard.js';
import { openSession, otherToken, rest, site } from './support.js';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const sessionsOf = async bot => (await rest('GET', `/v1/sessions?status=open&bot_id=${bot}`)).sessions;

async function eventually(holds) {
  while (!(await holds())) await new Promise(resolve => setTimeout(resolve, 50));
}

test('Cancel undoes a slow open, and the next one goes ahead', async t => {
  const page = await visit(t);
  await signIn(page);
  async function open(path, bot) {
    await button(page, 'New session').click();
    await page.getByRole('dialog').getByLabel('Bot').fill(bot);
    await page.getByLabel('URL').fill(site + path);
    await page.keyboard.press('Enter');
    await eventually(async () => (await sessionsOf(bot)).length === 1);
  }
  await open('/hang', 'slow');
  await button(page, 'Cancel').click();
  await open('/index.html', 'quick');
  await snapshotShows(page, 'textbox "User"');
  await eventually(async () => (await sessionsOf('slow')).length === 0);
  await rest('DELETE', `/v1/sessions/${(await sessionsOf('quick'))[0].session_id}`);
});

test('a corrected Click takes the place of the first, and errors are for a person', async t => {
  const page = await watch(t, await openSession(t, '/index.html'));
  async function click(name) {
    await page.getByLabel('Element').fill(name);
    await Promise.all([page.waitForRequest('**/click'), page.keyboard.press('Enter')]);
  }
  await click('Zebra');
  await click('Sign in');
  await page.locator('.timeline tr', { hasText: /click\s*ok/ }).waitFor();
  await page.locator('.timeline tr', { hasText: /click\s*cancelled/ }).waitFor();
  await click('Zebra');
  assert.doesNotMatch(await alertSaying(page, 'Zebra').innerText(), /snapshot|timeout_ms|\bid\b/);
});

test("a late reply does not show on the next tenant's screen", async t => {
  const page = await watch(t, await openSession(t, '/index.html'));
  await page.getByLabel('Element').fill('Secret plans');
  const [request] = await Promise.all([page.waitForRequest('**/click'), page.keyboard.press('Enter')]);
  await Promise.all([
    page.waitForEvent('requestfailed', failed => failed === request),
    button(page, 'Sign out').click(),
  ]);
  await signIn(page, otherToken);
  await page.getByText('No sessions yet').waitFor();
  assert.doesNotMatch(await page.locator('body').innerText(), /Secret plans|does not answer/);
});

test('a frozen service is not called live, and no banner outlasts an outage', async t => {
  const page = await watch(t, await openSession(t, '/index.html'));
  const live = page.getByText('Live', { exact: true });
  await page.route('**/v1/**', () => {});
  await page.getByText('Waiting for tabyard').waitFor();
  assert.equal(await live.isVisible(), false);

  await page.route('**/v1/**', route => route.abort());
  await button(page, 'Reload').click();
  await page.locator('#notice', { hasText: 'does not answer' }).waitFor();
  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await live.waitFor();
  await page.waitForFunction(() => !document.body.innerText.includes('does not answer'));
});

test('sessions that a token cannot see are explained', async t => {
  const { session_id: id } = await rest('POST', '/v1/sessions', { url: '/healthz' }, process.env.INTERNAL_TOKEN);
  t.after(() => rest('DELETE', `/v1/sessions/${id}`, undefined, process.env.INTERNAL_TOKEN));
  const page = await visit(t);
  await signIn(page);
  await page.getByLabel('Usage').getByText('1 hidden without the internal scope').waitFor();
});
