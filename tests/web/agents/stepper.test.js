// What a person learns of a run that they did not see.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import axe from 'axe-core';
import { watch } from './dashboard.js';
import { openSession, rest } from './support.js';

test('a running call shows as running, and an ended run opens at its failure', async t => {
  const session = await openSession(t, '/checkout', { record: 'full' });
  const page = await watch(t, session);
  await session.call('click', { element: 'Place order' });
  const failing = assert.rejects(
    session.call('act', { commands: [{ action: 'waitfor', text: 'Thank you', timeout_ms: 3000 }] }),
  );
  await page.locator('.timeline tfoot', { hasText: /act\s*running/ }).waitFor();
  await failing;
  await rest('DELETE', session.path);

  const stepper = page.getByRole('region', { name: 'Step 3 of 4' });
  assert.match(
    await stepper.locator('.account').innerText(),
    /Agent[^]*waitfor Thank you[^]*Answer\s+\w+ · .*Thank you/,
  );
  assert.equal(await page.locator('.timeline tfoot tr').count(), 0);
  await page.getByRole('button', { name: 'Previous step' }).click();
  assert.match(await page.locator('.account').innerText(), /click button "Place order"/);
  assert.match(await page.locator('.shown').innerText(), /\] button "Place order"/);

  const { box } = (await rest('GET', `${session.path}/timeline`)).steps[1].target;
  const [mark, picture] = [await page.locator('.mark').boundingBox(), await page.locator('.picture img').boundingBox()];
  const scale = picture.width / (await page.locator('.picture img').evaluate(image => image.naturalWidth));
  assert.ok(Math.hypot(mark.x - picture.x - box.x * scale, mark.y - picture.y - box.y * scale) < 2);
  await page.evaluate(axe.source);
  assert.deepEqual(await page.evaluate(async () => (await window.axe.run()).violations.map(({ id }) => id)), []);
});
