import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fixture } from '../support/application.js';

/** @type {import('../support/application.js').Application} */
export default {
  packages: { from: 'pypi', pinned: ['nicegui==4.2.0'] },

  start: ({ installed, port, serve }) =>
    serve(join(installed, 'bin/python'), [fixture('booking.py')], { env: { PORT: String(port) } }),

  async task(agent, { url }) {
    await agent.open(url);
    await agent.watchFor(/Guest/);
    await agent.act(
      { action: 'fill', element: 'Guest', value: 'Ada' },
      { action: 'select', element: 'Room', value: 'Suite' },
      { action: 'select', element: 'Meals', value: ['Breakfast', 'Dinner'] },
      { action: 'fill', element: 'Nights', value: '9' },
      { action: 'click', element: 'Sea' },
      { action: 'check', element: 'Late arrival' },
      { action: 'click', element: '17 April 2031' },
      { action: 'check', element: 'Select row', within: 'Parking' },
      { action: 'click', element: 'Notes' },
    );
    await agent.type(/^textbox .*multiline/, 'A quiet room');
    await agent.moment('form');
    await agent.act({ action: 'click', element: 'Book' }, { action: 'click', element: 'Yes, book' });
    agent.expect('the toast is reported', /Booking saved/);
  },

  variants: { Ada: 'Noor', quiet: 'sunny' },

  async check({ data }, told) {
    assert.deepEqual(JSON.parse(await readFile(join(data, 'booking.json'), 'utf8')), {
      guest: told('Ada'),
      room: 'Suite',
      meals: ['Breakfast', 'Dinner'],
      nights: 9,
      view: 'Sea',
      late: true,
      notes: told('A quiet room'),
      day: '2031-04-17',
      extras: ['Parking'],
    });
  },
};
