// The dashboard's sign-in, list, forms and timeline.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { alertSaying, signIn, snapshotShows, visit } from './dashboard.js';
import { openSession, otherToken, rest, site, token } from './support.js';

test('signing in says why a token is refused, and shows only that tenant', async t => {
  const session = await openSession(t, '/index.html');
  const page = await visit(t, '/ui/');
  await signIn(page, 'hunter2');
  await alertSaying(page, 'not a JWT').waitFor();
  await signIn(page, `${token}x`);
  await alertSaying(page, /token/i).waitFor();

  await signIn(page, ` "Authorization: Bearer ${otherToken}" `);
  await page.getByText('No sessions yet').waitFor();
  await page.evaluate(id => (location.hash = `#/sessions/${id}`), session.id);
  await alertSaying(page, 'no such session').waitFor();
  await page.getByRole('button', { name: 'Sign out' }).click();
  assert.equal(await page.evaluate(() => sessionStorage.length + localStorage.length + document.cookie.length), 0);

  await signIn(page);
  await page.getByLabel('Usage').getByText('1 of 25').waitFor();
  await page.reload();
  await page.getByRole('link', { name: 'Sign in · Kettle' }).waitFor();

  await page.route('**/v1/**', route => route.abort());
  await alertSaying(page, 'does not answer').waitFor();
  await page.unrouteAll();
  await alertSaying(page, 'does not answer').waitFor({ state: 'hidden' });

  await page.evaluate(stale => sessionStorage.setItem('tabyard-token', stale), `${token}x`);
  await page.reload();
  await page.getByLabel('Token').waitFor();
});

test('the list is filtered by status, thread and bot', async t => {
  await openSession(t, '/index.html', { thread_id: 'returns', bot_id: 'clerk' });
  await openSession(t, '/index.html', { thread_id: 'returns', bot_id: 'auditor' });
  await rest('DELETE', (await openSession(t, '/index.html', { thread_id: 'stock & more', bot_id: 'clerk' })).path);
  const page = await visit(t);
  await signIn(page);
  const lists = owners =>
    page.waitForFunction(
      wanted => [...document.querySelectorAll('.sessions a > :last-child')].map(it => it.textContent).join() === wanted,
      owners,
    );

  await page.getByRole('searchbox', { name: 'Bot' }).fill(' clerk ');
  await lists('clerk · stock & more,clerk · returns');
  await page.getByRole('radio', { name: 'Open' }).check();
  await lists('clerk · returns');
  await page.getByRole('searchbox', { name: 'Thread' }).fill('stock & more');
  await page.getByText('No session matches').waitFor();
  await page.getByRole('radio', { name: 'Closed' }).check();
  await lists('clerk · stock & more');
  await page.reload();
  await lists('clerk · stock & more');
});

test('rows stay where they are under the pointer, and a keyboard can skip them', async t => {
  await openSession(t, '/index.html', { thread_id: 'steady', bot_id: 'first' });
  const page = await visit(t, '/ui?thread_id=steady');
  await signIn(page);
  const rows = page.locator('.sessions .all a');
  await rows.hover();
  await openSession(t, '/index.html', { thread_id: 'steady', bot_id: 'second' });
  await page.getByText('1 new').waitFor();
  assert.equal(await rows.count(), 1);
  await page.mouse.move(800, 400);
  await rows.first().getByText('second').waitFor();

  await page.reload();
  await rows.first().waitFor();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  assert.equal(await page.evaluate(() => document.activeElement.localName), 'main');
});

test('by keyboard alone one opens, types, clicks and closes, and the timeline stays', async t => {
  const page = await visit(t);
  const { keyboard } = page;
  async function tabTo(role, name) {
    const control = page.getByRole(role, { name, exact: true });
    for (let presses = 0; !(await control.evaluate(it => it === document.activeElement)); presses++) {
      assert.ok(presses < 80, `Tab never reaches ${name}`);
      await keyboard.press('Tab');
    }
  }
  const press = name => tabTo('button', name).then(() => keyboard.press('Enter'));
  const enter = (name, text) => tabTo('textbox', name).then(() => keyboard.insertText(text));

  await signIn(page);
  await press('New session');
  await keyboard.insertText('ftp://127.0.0.1/');
  await keyboard.press('Enter');
  await page.getByRole('dialog').getByRole('alert').filter({ hasText: 'http' }).waitFor();
  await keyboard.press('Control+a');
  await keyboard.insertText(`${site}/index.html`);
  await keyboard.press('Enter');
  await snapshotShows(page, 'textbox "User"');

  await enter('Element', 'User');
  await enter('Text', 'clerk');
  await keyboard.press('Enter');
  await snapshotShows(page, 'value="clerk"');
  await keyboard.press('Enter');
  await press('Use keyboard');
  await keyboard.press('Tab');
  await keyboard.type('wrong');
  await keyboard.press('Escape');
  await snapshotShows(page, 'value=hidden');
  await enter('Element', 'Sign in');
  await keyboard.press('Enter');
  await snapshotShows(page, 'Wrong password');
  await keyboard.press('Control+a');
  await keyboard.insertText('el_9999');
  await keyboard.press('Enter');
  await alertSaying(page, 'el_9999').waitFor();

  await tabTo('tab', 'Snapshot');
  await keyboard.press('ArrowLeft');
  await page.getByRole('tabpanel', { name: 'Network' }).getByText(`GET ${site}/shop.css`).waitFor();
  await press('Save a screenshot');
  await page.getByRole('button', { name: 'Screenshot at' }).waitFor();
  await press('Close session');
  await press('Keep it open');
  await press('Close session');
  await press('Close it');
  await page.locator('.status', { hasText: 'Closed' }).waitFor();

  await page.reload();
  await page.getByRole('cell', { name: 'close', exact: true }).waitFor();
  const tools = await page.locator('.timeline td code').allTextContents();
  assert.deepEqual(
    tools.filter(tool => !['input', 'take_control'].includes(tool)),
    ['open', 'type', 'click', 'click', 'screenshot', 'close'],
  );
  assert.match(await page.locator('.timeline tr:has(.bad)').innerText(), /click\s+\w+_\w+\s+[\d.]+ m?s/);
  await page.locator('.filmstrip .thumbnail:has(img)').press('Enter');
  await page.waitForFunction(() => document.querySelector('.lightbox[open] img')?.naturalWidth === 1280);
  assert.equal(await page.locator('.live').count(), 0);
});
