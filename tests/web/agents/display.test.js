// How the dashboard shows long timelines, hostile text and both themes.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import axe from 'axe-core';
import { snapshotShows, watch } from './dashboard.js';
import { base, openSession } from './support.js';

test('a timeline of several pages shows each step once as it grows', async t => {
  const session = await openSession(t, '/index.html');
  const addSteps = async count => {
    while (count--) await session.call('list_tabs');
  };
  await addSteps(99);
  const page = await watch(t, session);
  await page.getByText('100 steps').waitFor();
  await addSteps(3);
  await page.getByText('103 steps').waitFor();
  assert.equal(await page.locator('.timeline tbody tr').count(), 103);
  const { y, height } = await page.locator('.timeline tbody tr').last().boundingBox();
  assert.ok(y + height <= page.viewportSize().height, 'the latest step is in view');
});

test("a page's text stays text, and stays inside a narrow window", async t => {
  const markup = '<img src=x onerror=alert(1)><b id=forged>';
  const session = await openSession(t, '/index.html', { thread_id: markup, bot_id: markup });
  const page = await watch(t, session, { viewport: { width: 375, height: 700 } });
  const expression = `{
    const text = ${JSON.stringify(markup)} + 'w'.repeat(300);
    document.title = text;
    document.body.prepend(text, Object.assign(document.createElement('button'), { textContent: text, onclick: () => confirm(text) }));
    console.error(text);
    fetch('/' + text);
    location.hash = text;
  }`;
  await session.call('evaluate', { expression });
  await session.call('snapshot');
  async function showsAsText(selector, text = markup) {
    await page.locator(selector, { hasText: text }).first().waitFor();
    assert.equal(await page.locator('#forged, [onerror]').count(), 0);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375, `${selector} widens the window`);
  }

  for (const place of ['h1', '.facts', '.browser-tabs', '#snapshot pre']) await showsAsText(place);
  await page.getByRole('tab', { name: 'Console' }).click();
  await showsAsText('#console .error');
  await page.getByRole('tab', { name: 'Network' }).click();
  await showsAsText('#network .error', 'onerror=alert(1)');
  await session.call('act', { commands: [{ action: 'click', selector: 'body > button' }] });
  await showsAsText('.page-dialog');
  await page.getByRole('link', { name: 'All sessions' }).click();
  await showsAsText('.sessions b');
});

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds no fault of accessibility or contrast in the ${colorScheme} theme`, async t => {
    const session = await openSession(t, '/index.html');
    await assert.rejects(session.call('click', { element: 'el_999' }));
    const page = await watch(t, session, { colorScheme });
    await page.locator('.timeline .failed').waitFor();
    await snapshotShows(page, 'textbox');
    await page.evaluate(axe.source);
    const faults = () =>
      page.evaluate(async () =>
        (await window.axe.run()).violations.flatMap(({ id, nodes }) => nodes.map(node => `${id}: ${node.html}`)),
      );
    assert.deepEqual(await faults(), []);
    await page.getByRole('link', { name: 'tabyard' }).click();
    await page.getByText(`${base}/mcp`).waitFor();
    assert.deepEqual(await faults(), []);
    await page.getByRole('button', { name: 'Sign out' }).click();
    assert.deepEqual(await faults(), []);
  });
}
