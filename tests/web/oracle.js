// Prints what Chromium itself makes of each page: node oracle.js BROWSER URL...

import { chromium } from 'playwright-core';

const [executablePath, ...urls] = process.argv.slice(2);
const CONTROLS = new Set(
  'button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem'.split(
    ' ',
  ),
);

const browser = await chromium.launch({
  executablePath,
  args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
});
const pages = [];
for (const url of urls) {
  const page = await browser.newPage();
  await page.goto(url, { waitUntil: 'networkidle' });
  // Some apps draw themselves well after their last request.
  await page.waitForSelector('a[href], button, input', { state: 'attached' });
  const { nodes } = await (await page.context().newCDPSession(page)).send('Accessibility.getFullAXTree');
  const byId = new Map(nodes.map(node => [node.nodeId, node]));
  const [controls, texts] = [[], []];
  (function visit({ ignored, role, name, childIds = [] }) {
    // A drop-down's options are written as a state of it, and a date input is one field.
    if (/^(MenuListPopup|Date|DateTime|InputTime)$/.test(role?.value)) return;
    if (!ignored && CONTROLS.has(role?.value)) controls.push([role.value, name?.value ?? '']);
    if (!ignored && role?.value === 'StaticText') texts.push(name.value);
    childIds.filter(id => byId.has(id)).forEach(id => visit(byId.get(id)));
  })(nodes[0]);
  pages.push({ controls, texts });
  await page.close();
}
await browser.close();
console.log(JSON.stringify(pages));
