// What the scripts in this folder share. The Rust tests in tests/integration/devtools start them.

import { base, rest, site, token } from '../agents/support.js';

export { base, rest, site, token };

/** Opens a session for DevTools clients, whose address leads through the other node, and closes it when the test ends. */
export async function openSession(t, options = {}) {
  const body = {
    url: `${site}/index.html`,
    cdp: true,
    browser_id: process.env.BROWSER_ID,
    timeout_ms: 60_000,
    ...options,
  };
  const opened = await rest('POST', '/v1/sessions', body);
  const path = `/v1/sessions/${opened.session_id}`;
  t.after(() => rest('DELETE', path));
  const url = opened.cdp_url.replace(new URL(base).host, new URL(process.env.SECOND_NODE_URL ?? base).host);
  return { url, path, call: (tool, input = {}) => rest('POST', `${path}/${tool}`, input) };
}

export const fetchFile = async path =>
  (await fetch(base + path, { headers: { authorization: `Bearer ${token}` } })).text();

export async function until(holds) {
  while (!(await holds())) await new Promise(resume => setTimeout(resume, 25));
}

/** The width and height of a PNG. */
export const sizeOf = png => [16, 20].map(at => Buffer.from(png).readUInt32BE(at));
