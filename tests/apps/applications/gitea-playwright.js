import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { api } from '../support/http.js';
import { install } from '../support/install.js';
import gitea from './gitea.js';

const [USER, PASSWORD] = String(gitea.login).split(' / ');
const RECEIPT = 'One copper kettle\n'.repeat(50_000);

/** @param {import('../support/application.js').Site} site */
async function loadPlaywright({ installed }) {
  const folder = `${installed}-client`;
  await install({ from: 'npm', pinned: ['playwright-core@1.66.1'] }, folder);
  return createRequire(`${folder}/`)('playwright-core');
}

/** @type {import('../support/application.js').Application} */
export default {
  ...gitea,
  hasNoReplay: true,

  async task(agent, site) {
    const opened = await (await agent.request('/v1/sessions', { url: 'about:blank', cdp: true })).json();
    agent.sessionId = opened.session_id;
    const browser = await (await loadPlaywright(site)).chromium.connectOverCDP(opened.cdp_url);
    const [page] = browser.contexts()[0].pages();
    await page.goto(`${site.url}/user/login`);
    await page.getByLabel('Username or Email Address').fill(USER);
    await page.getByLabel('Password').fill(PASSWORD);
    await page.getByRole('button', { name: 'Sign In', exact: true }).click();
    await page.waitForURL(`${site.url}/`);

    await page.goto(`${site.url}/${USER}/shop`);
    await page.getByRole('button', { name: 'Code' }).click();
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download ZIP').click()]);
    const archive = await (await agent.request(`/v1/files/${basename(await download.path())}`)).text();
    agent.expect('the stored download is the archive', archive.startsWith('PK') && archive.includes('shop/total.py'));

    await page.goto(`${site.url}/${USER}/shop/issues/new`);
    await page.getByPlaceholder('Title').fill('Totals ignore tax');
    await writeFile(join(site.data, 'receipt.txt'), RECEIPT);
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      page.getByText('Drop files or click here').click(),
    ]);
    await chooser.setFiles(join(site.data, 'receipt.txt'));
    await page.locator('.dz-success').waitFor();
    await browser.close();

    // A model finishes the form that the script began.
    await agent.call('snapshot');
    await agent.act({ action: 'select', element: /^combobox .*"Labels"/, value: 'bug' });
    await agent.click('Create Issue');
    await agent.watchFor(/Totals ignore tax #1/);
  },

  async check({ url }) {
    const { title, labels, assets } = await api(`${url}/api/v1/repos/${USER}/shop/issues/1`);
    assert.deepEqual([title, labels[0].name, assets[0].name], ['Totals ignore tax', 'bug', 'receipt.txt']);
    assert.equal(await (await fetch(assets[0].browser_download_url)).text(), RECEIPT);
  },
};
