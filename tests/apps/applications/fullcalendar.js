import assert from 'node:assert/strict';
import { savedByPage, servePage } from '../support/widget-page.js';

/** @type {import('../support/application.js').Application} */
export default {
  packages: { from: 'npm', pinned: ['fullcalendar@6.1.22'] },

  start: site => servePage(site, 'fullcalendar.html'),

  async task(agent, { url }) {
    await agent.open(url);
    await agent.click('Next month');
    agent.expect('an event is on the line or in the cell of its day', /\b17\b[^|\n]*Supplier visit/);
    await agent.moment('month');

    await agent.act({
      action: 'drag',
      element: 'Supplier visit',
      target: agent.element(/^(?!gridcell)\w+ "Stocktaking/),
    });
    await agent.waitFor('Saved Supplier visit');
    await agent.act(
      { action: 'click', element: 'April 15, 2031' },
      { action: 'dialog', accept: true, value: 'Tax return' },
    );
    await agent.waitFor('Saved Tax return');

    // An empty day has only its place to go by.
    await agent.call('snapshot', { boxes: true });
    await agent.act({ action: 'drag', element: 'Stocktaking', to: agent.middle(/April 11, 2031/) });
    await agent.waitFor('Saved Stocktaking');
  },

  variants: { 'Tax return': 'Audit' },

  async check(site, told) {
    assert.deepEqual(await savedByPage(site), [
      { title: 'Supplier visit', day: '2031-04-08' },
      { title: told('Tax return'), day: '2031-04-15' },
      { title: 'Stocktaking', day: '2031-04-11' },
    ]);
  },
};
