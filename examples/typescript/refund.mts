// Signs in to the example shop and refunds an order. clients/typescript/README.md says how to install the client.

import { Tabyard } from 'tabyard';

const [shop = '127.0.0.1:8000'] = process.argv.slice(2);
const client = new Tabyard({ url: process.env.TABYARD_URL ?? 'http://127.0.0.1:8080' });

const session_id = await client.withPage(shop, async page => {
  await page.type('User', 'clerk');
  await page.type('Password', 'Oolong+42');
  await page.click('Sign in');
  // Every row has a Refund button, so this one is named by its row.
  console.log((await page.click('Refund', { within: 'Copper kettle' })).snapshot);
  return page.session_id;
});

const tools = [];
for await (const step of client.page(session_id).steps()) tools.push(step.tool);
console.log(...tools);
