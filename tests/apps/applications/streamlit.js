import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { streamlitApp } from '../support/streamlit.js';

/** @type {import('../support/application.js').Application} */
export default {
  ...streamlitApp('budget.py'),

  async task(agent, { url }) {
    await agent.open(url);
    await agent.waitFor('Save plan');
    await agent.attempt(() => agent.watchFor(/Orchard.*\b127\b/));
    await agent.moment('form');

    await agent.type(/^slider "Budget/, '650');
    await agent.type('People', '4');
    await agent.type(/^spinbutton "year/, '2032');
    await agent.type(/^spinbutton "month/, '04');
    await agent.type(/^spinbutton "day/, '17');
    await agent.act({ action: 'select', element: /^combobox "City"/, value: 'Porto' });
    await agent.click('Save plan');
    await agent.waitFor('Plan saved');
    await agent.moment('saved');
  },

  variants: { 650: '300', 2032: '2033' },

  async check({ data }, told) {
    const plan = JSON.parse(await readFile(join(data, 'plan.json'), 'utf8'));
    assert.deepEqual(plan, { budget: Number(told('650')), people: 4, start: told('2032-04-17'), city: 'Porto' });
  },
};
