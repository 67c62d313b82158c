import assert from 'node:assert/strict';
import { savedByPage, servePage } from '../support/widget-page.js';

/** @type {import('../support/application.js').Application} */
export default {
  packages: { from: 'npm', pinned: ['ag-grid-community@36.3.0'] },

  start: site => servePage(site, 'ag-grid.html'),

  // Reminds the customer with the highest balance among those whose name has "424".
  async task(agent, { url }) {
    await agent.open(url);
    await agent.watchFor(/Customer 1\b/);
    agent.expect('the grid says how much of it is drawn', /rows=\d+-\d+\/1000[01]\b/);
    agent.expect('a pinned name is in the row of its figures', /Customer 1\b.*North.*7919/);
    await agent.moment('grid');

    await agent.click(/filter/i);
    await agent.type('Filter Value', '424');
    await agent.waitFor('Customer 4249');
    await agent.act({ action: 'keypress', key: 'Escape' });
    await agent.click('Balance');
    await agent.click('Balance');
    agent.expect('the header says how it is sorted', /Balance.*sort=descending/);
    await agent.moment('sorted');

    const [topRow] = /Customer \d+/.exec(agent.reply) ?? [''];
    await agent.click(topRow);
    await agent.click('Send reminder');
    await agent.waitFor('Reminded');
  },

  async check(site) {
    assert.deepEqual(await savedByPage(site), [{ customer: 'Customer 7424', region: 'West', balance: 9538 }]);
  },
};
