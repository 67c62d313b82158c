/**
 * Calls an application's own API. With a body, the default is a POST.
 * @param {string} url
 * @param {{ method?: string, body?: unknown, basic?: string }} [options] `basic` is `user:password`.
 * @returns {Promise<any>}
 */
export async function api(url, { body, method = body ? 'POST' : 'GET', basic } = {}) {
  const headers = new Headers({ Accept: 'application/json', 'Content-Type': 'application/json' });
  if (basic) headers.set('Authorization', `Basic ${btoa(basic)}`);
  const reply = await fetch(url, { method, headers, body: JSON.stringify(body), signal: AbortSignal.timeout(30_000) });
  const text = await reply.text();
  if (!reply.ok) throw new Error(`${method} ${url}: ${reply.status} ${text.slice(0, 300)}`);
  return text && JSON.parse(text);
}
