import assert from 'node:assert/strict';
import { savedByPage, servePage } from '../support/widget-page.js';

const PAN_PX = 500;
/** At zoom 10, the world is 256 × 2¹⁰ pixels wide. */
const DEGREES_PER_PX = 360 / 2 ** 18;

/** @type {import('../support/application.js').Application} */
export default {
  packages: { from: 'npm', pinned: ['leaflet@1.9.4'] },

  start: site => servePage(site, 'leaflet.html'),

  async task(agent, { url }) {
    await agent.open(url);
    await agent.call('act', { commands: [{ action: 'drag', at: [700, 400], to: [700 - PAN_PX, 400] }], boxes: true });
    await agent.moment('panned');
    await agent.act({ action: 'click', at: agent.middle(/color=red/) });
    agent.expect('the click was on a shape, and was saved', /path[^]*Saved the depot/);
  },

  async check(site) {
    const [{ centre }, { depot }] = await savedByPage(site);
    const isNear = (/** @type {number} */ a, /** @type {number} */ b) => Math.abs(a - b) < 2 * DEGREES_PER_PX;
    assert.ok(isNear(centre.lat, 50) && isNear(centre.lng, 8 + PAN_PX * DEGREES_PER_PX), JSON.stringify(centre));
    assert.ok(isNear(depot.lat, 49.9) && isNear(depot.lng, 8.9), JSON.stringify(depot));
  },
};
