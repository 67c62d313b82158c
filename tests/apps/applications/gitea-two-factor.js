import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { api } from '../support/http.js';
import gitea from './gitea.js';

const [USER, PASSWORD] = String(gitea.login).split(' / ');
const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

/** @param {string} key The code that an authenticator app would show for it now. */
function currentCode(key) {
  const bits = [...key].map(letter => BASE32.indexOf(letter).toString(2).padStart(5, '0')).join('');
  const step = Buffer.alloc(8);
  step.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 30_000)));
  const hash = createHmac('sha1', Buffer.from((bits.match(/.{8}/g) ?? []).map(byte => parseInt(byte, 2))))
    .update(step)
    .digest();
  return String((hash.readUInt32BE(hash[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
}

/**
 * Turns two-factor login on, with no browser.
 * @param {string} url
 * @returns {Promise<string>} The key.
 */
async function enrol(url) {
  const cookies = new Map();
  /** @type {(path: string, form?: Record<string, string>) => Promise<string>} */
  async function send(path, form) {
    const body = form && new URLSearchParams({ ...form, _csrf: cookies.get('_csrf') ?? '' });
    const headers = { cookie: [...cookies].map(pair => pair.join('=')).join('; ') };
    const response = await fetch(url + path, { method: form ? 'POST' : 'GET', body, headers, redirect: 'manual' });
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split('=')[0], cookie.split(/[=;]/)[1]);
    return response.text();
  }
  await send('/user/login', { user_name: USER, password: PASSWORD });
  const enrolment = '/user/settings/security/two_factor/enroll';
  const [key] =
    /\b[A-Z2-7]{64}\b/.exec((await send(enrolment)).replace(/base64,[^"]*/g, '')) ?? assert.fail('Gitea showed no key');
  await send(enrolment, { passcode: currentCode(key) });
  return key;
}

/** @type {import('../support/application.js').Application} */
export default {
  ...gitea,

  async prepare(agent, { url }) {
    const secret = { origins: [url], fields: { user: USER, password: PASSWORD }, totp: await enrol(url) };
    assert.ok((await agent.request('/v1/secrets/gitea', secret, '*/*', 'PUT')).ok);
  },

  async task(agent, { url }) {
    await agent.open(`${url}/user/login`, { secrets: ['gitea'] });
    await agent.call('type', { element: 'Username or Email Address', secret: 'gitea.user' });
    await agent.call('type', { element: 'Password', secret: 'gitea.password', press_enter: true });
    await agent.call('type', { element: 'Passcode', secret: 'gitea.totp' });
    await agent.moment('code');
    await agent.click('button "Verify"');
    await agent.click(/"Create…"/);
    await agent.click('New Organization');
    await agent.type('Organization Name', 'teapots');
    await agent.click('Create Organization');
    const told = agent.transcript.join('\n');
    agent.expect('no reply holds a value', !told.includes(PASSWORD) && !/\b(ada|[A-Z2-7]{64})\b/.test(told));
  },

  variants: { teapots: 'saucers' },

  async check({ url }, told) {
    assert.equal((await api(`${url}/api/v1/orgs/${told('teapots')}`)).name, told('teapots'));
  },
};
