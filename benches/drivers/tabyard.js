// Over HTTP with keep-alive, with auth, Postgres and the proxy on.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findRef } from './refs.js';
import { PhaseLog } from './server-timing.js';
import { startService } from './tabyard-service.js';

/** @typedef {Awaited<ReturnType<typeof startTabyard>>} Tabyard */
/** @typedef {(label: string, method: string, route: string, body?: object) => Promise<any>} Call */

const FULL_STATE = { snapshot_mode: 'full', timeout_ms: 60_000 };
const WHOLE_PAGE = { ...FULL_STATE, max_chars: 2_000_000, include_refs: false };
const MOST_TRIES = 30;

/** @param {import("../support/http.js").Reply} reply */
export const isOverload = reply => reply.status === 503 && JSON.parse(reply.text).error === 'at_capacity';

/** @param {import("../types.js").DriverSetup} setup */
export async function startTabyard(setup) {
  const service = await startService(setup);
  const phases = new PhaseLog();

  /** @param {string} tenant */
  function asTenant(tenant) {
    const headers = { authorization: `Bearer ${service.issueToken(tenant)}` };
    /** @type {(method: string, route: string, body?: object) => Promise<import("../support/http.js").Reply>} */
    const send = (method, route, body) => service.request(method, route, headers, body);
    /** @type {Call} A refusal for overload is waited out, as a caller would, and that time counts. */
    const call = async (label, method, route, body) => {
      let reply = await send(method, route, body);
      for (let tries = 1; isOverload(reply) && tries < MOST_TRIES; tries++) {
        await sleep(1000 * Number(reply.headers['retry-after']));
        reply = await send(method, route, body);
      }
      const json = reply.status < 300 ? JSON.parse(reply.text) : undefined;
      if (!json?.success) throw new Error(`${label}: ${reply.status} ${reply.text.slice(0, 300)}`);
      phases.record(label, String(reply.headers['server-timing'] ?? ''));
      return json;
    };
    const fetch = async (/** @type {string} */ url) =>
      String((await call('fetch', 'POST', '/v1/fetch', { url, timeout_ms: 60_000 })).content);
    return { call, send, fetch, open: (/** @type {string} */ url, options = {}) => openSession(call, url, options) };
  }

  return { ...asTenant('bench'), asTenant, service, stop: service.stop, takePhases: () => phases.take() };
}

/**
 * @param {Call} call
 * @param {string} url
 * @param {object} options Further fields of the open.
 * @returns {Promise<import("../types.js").Session & {route: string}>}
 */
async function openSession(call, url, options) {
  const page = path.basename(url, '.html');
  const opened = await call(`open ${page}`, 'POST', '/v1/sessions', { url, ...FULL_STATE, ...options });
  const route = `/v1/sessions/${opened.session_id}`;
  let latest = opened.snapshot;
  /** @type {(tool: string, body: object) => Promise<any>} */
  const use = (tool, body) => call(`${tool} ${page}`, 'POST', `${route}/${tool}`, body);
  /** @type {(tool: string, body: object) => Promise<string>} */
  const act = async (tool, body) => {
    const state = await use(tool, { ...FULL_STATE, ...body });
    if (state.truncated) throw new Error(`${tool} on ${page} was truncated`);
    if (state.settled === false) throw new Error(`${tool} on ${page} did not settle`);
    return (latest = state.snapshot);
  };
  /** @type {(role: string, name: string) => string} */
  const locate = (role, name) => findRef(latest, new RegExp(`\\[(el_\\d+)\\] ${role} "${name}"`));
  return {
    route,
    openingText: latest,
    snapshot: () => act('snapshot', WHOLE_PAGE),
    click: button => act('click', { element: locate('button', button) }),
    type: (field, text) => act('type', { element: locate('textbox', field), text }),
    evaluate: async expression => (await use('evaluate', { expression })).value,
    async close() {
      const { status } = await call('close', 'DELETE', route);
      if (status !== 'closed') throw new Error(`close left the session ${status}`);
    },
  };
}
