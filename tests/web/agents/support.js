// What the scripts in this folder share. The Rust tests in tests/integration/agents start them.

export const { TABYARD_URL: base, TABYARD_TOKEN: token, OTHER_TOKEN: otherToken, SITE_URL: site } = process.env;

/** A REST call that must succeed. */
export async function rest(method, path, body, bearer = token, moreHeaders = {}) {
  const headers = { authorization: `Bearer ${bearer}`, 'content-type': 'application/json', ...moreHeaders };
  const reply = await (await fetch(base + path, { method, headers, body: JSON.stringify(body) })).json();
  if (!reply.success) throw new Error(`${method} ${path}: ${JSON.stringify(reply)}`);
  return reply;
}

/** Opens a page of the site as an agent would, and closes the session when the test ends. */
export async function openSession(t, page, options = {}) {
  const { session_id: id } = await rest('POST', '/v1/sessions', { url: site + page, ...options });
  const path = `/v1/sessions/${id}`;
  t.after(() => rest('DELETE', path));
  return { id, path, call: (tool, input = {}) => rest('POST', `${path}/${tool}`, input) };
}

/** Returns once `holds` is true. */
export async function eventually(holds) {
  for (const deadline = Date.now() + 60_000; !(await holds()); await new Promise(resolve => setTimeout(resolve, 50)))
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${holds}`);
}
