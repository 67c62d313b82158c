// Writes a storage state after a visit, or visits pages with one: node storage-state.js BROWSER write|read FILE URL...

import { chromium } from 'playwright-core';

const [executablePath, command, path, ...urls] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath,
  args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'],
});
const context = await browser.newContext(command === 'read' ? { storageState: path } : {});
const page = await context.newPage();
for (const url of urls) {
  await page.goto(url);
  await page.locator('h1:not(:empty)').waitFor();
  console.log((await page.locator('h1, p').allTextContents()).join(' '));
}
if (command === 'write') {
  await page.evaluate(() => {
    localStorage.theme = 'dunkel ☾';
    document.cookie = 'lasting=1; Max-Age=3600; SameSite=Strict; Path=/account';
  });
  const secure = { value: '1', path: '/', secure: true };
  await context.addCookies([
    { ...secure, name: '__Host-token', domain: 'shop.test' },
    { ...secure, name: 'wide', domain: '.shop.test', sameSite: 'None' },
    { ...secure, name: 'partitioned', domain: 'widget.test', sameSite: 'None', partitionKey: 'https://shop.test' },
    { ...secure, name: 'empty', domain: 'shop.test', value: '' },
  ]);
  await context.storageState({ path, indexedDB: true });
}
await browser.close();
