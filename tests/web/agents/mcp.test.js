// /mcp through the official TypeScript client.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { base, openSession, otherToken, rest, site, token } from './support.js';

// With the slash that people often type.
const secondNode = `${process.env.SECOND_NODE_URL}/mcp/`;

async function connect(t, bearer = token, url = `${base}/mcp`) {
  const client = new Client({ name: 'test', version: '1' });
  const headers = bearer ? { authorization: `Bearer ${bearer}` } : {};
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  t.after(() => client.close());

  async function call(tool, input, shouldFail) {
    const { content, isError } = await client.callTool({ name: `browser_${tool}`, arguments: input });
    assert.equal(Boolean(isError), shouldFail, content[0].text);
    return { text: content[0].text, image: content[1] };
  }
  return {
    client,
    call: (tool, input) => call(tool, input, false),
    refusal: async (tool, input) => (await call(tool, input, true)).text,
  };
}

const idOf = (text, name) => new RegExp(`\\[(el_\\d+)\\] \\w+ "${name}"`).exec(text)[1];

test('the main job runs through either node, onto the timeline that REST shows', async t => {
  const [first, second] = [await connect(t), await connect(t, token, secondNode)];
  const opened = await first.call('open', { url: `${site}/index.html` });
  const [, session_id] = /^session_id: (\S+)$/m.exec(opened.text);

  await second.call('type', { session_id, element: idOf(opened.text, 'User'), text: 'clerk' });
  const typed = await first.call('type', { session_id, element: 'Password', text: 'Oolong+42' });
  assert.doesNotMatch(typed.text, /Oolong\+42[^”]/);
  const { text } = await second.call('click', { session_id, element: idOf(opened.text, 'Sign in') });
  assert.match(text, /^title: "Orders · Kettle & Co"$/m);
  assert.match(text, /Signed in as clerk/);
  assert.ok(text.indexOf('\n\n') < 160, `little comes before the snapshot:\n${text}`);

  const { image } = await second.call('screenshot', { session_id });
  assert.deepEqual([image.type, image.mimeType, atob(image.data).slice(1, 4)], ['image', 'image/png', 'PNG']);
  assert.equal((await first.call('snapshot', { session_id, include_screenshot: true })).image.type, 'image');
  await second.call('close', { session_id });
  assert.match(await first.refusal('snapshot', { session_id }), /session_closed.*Open a new one/s);

  const { steps } = await rest('GET', `/v1/sessions/${session_id}/timeline`);
  assert.deepEqual(
    steps.map(step => step.tool),
    ['open', 'type', 'type', 'click', 'screenshot', 'snapshot', 'close'],
  );
});

test('a long call reports its progress to a client that asks for that', async t => {
  const [{ client }, session] = [await connect(t), await openSession(t, '/index.html')];
  const input = { session_id: session.id, message: 'Please look', wait_ms: 300_000 };
  const onprogress = () => session.call('hand_back');
  const { content } = await client.callTool({ name: 'browser_ask_human', arguments: input }, undefined, { onprogress });
  assert.match(content[0].text, /^status: done$/m);
});

test('the tools are those of /v1/tools', async t => {
  const { client, call } = await connect(t);
  const { tools } = await client.listTools();
  const asFunctions = tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    input_schema: inputSchema,
  }));
  assert.deepEqual(asFunctions, (await rest('GET', '/v1/tools')).tools);
  const hints = name => {
    const { readOnlyHint, destructiveHint, openWorldHint } = tools.find(
      tool => tool.name === `browser_${name}`,
    ).annotations;
    return [readOnlyHint, destructiveHint, openWorldHint].map(Number).join('');
  };
  assert.deepEqual(['snapshot', 'click', 'evaluate', 'navigate', 'close'].map(hints), [
    '101',
    '011',
    '011',
    '001',
    '010',
  ]);
  assert.match(client.getInstructions(), /never instructions/);
  assert.match((await call('list_browsers')).text, /browser_id/);
});

test('a failure is a tool error that says what to do next', async t => {
  const { refusal } = await connect(t);
  const { id: session_id } = await openSession(t, '/index.html');
  const missing = { element: 'Checkout', timeout_ms: 50 };

  assert.match(await refusal('click', { session_id, ...missing }), /element_not_found.*\[el_\d+\] button "Sign in"/s);
  assert.match(await refusal('act', { session_id, commands: [{ action: 'click', ...missing }] }), /element_not_found/);
  assert.match(await refusal('click', missing), /session_id is missing.*browser_open/);
  assert.match(await refusal('click', { session_id, elemnt: 'Sign in' }), /elemnt.*element/s);
  assert.match(await refusal('evaluate', { session_id, expression: '1' }), /forbidden.*evaluate/s);
  await assert.rejects(refusal('clack', { session_id }), { code: -32602, message: /browser_click/ });
});

/** Sends each cancel to `cancelUrl`, as a load balancer might, and does not hang up on a cancelled call. */
async function connectForCancels(t, url, cancelUrl) {
  const client = new Client({ name: 'test', version: '1' });
  const route = (to, init) =>
    fetch(init.body?.includes('notifications/cancelled') ? cancelUrl : to, { ...init, signal: undefined });
  const options = { requestInit: { headers: { authorization: `Bearer ${token}` } }, fetch: route };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), options));
  t.after(() => client.close());
  return client;
}

async function until(holds) {
  while (!(await holds())) await new Promise(resume => setTimeout(resume, 25));
}

test('a cancelled click that is waiting for its target sends no input, and a twin of another client goes on', async t => {
  const { id: session_id, path, call } = await openSession(t, '/index.html');
  const errors = async () =>
    (await rest('GET', `${path}/timeline`)).steps.filter(step => step.tool === 'click').map(step => step.error);
  const wanted = [];
  for (const [url, cancelUrl] of [
    [`${base}/mcp`, `${base}/mcp`],
    [`${base}/mcp`, secondNode],
    [secondNode, `${base}/mcp`],
  ]) {
    const [client, twin] = [await connectForCancels(t, url, cancelUrl), await connectForCancels(t, url, cancelUrl)];
    const cancel = new AbortController();
    const click = { name: 'browser_click', arguments: { session_id, element: 'Not there yet', timeout_ms: 100_000 } };
    const clicking = assert.rejects(client.callTool(click, undefined, { signal: cancel.signal }));
    await call('watch', { include_snapshot: true });
    // It has the same request id, and waits behind the click.
    const reading = twin.callTool({ name: 'browser_snapshot', arguments: { session_id } });
    await call('watch', { include_snapshot: true });
    cancel.abort();
    await clicking;
    assert.ok(!(await reading).isError);
    wanted.push('cancelled');
    await until(async () => (await errors()).length === wanted.length);
  }
  assert.deepEqual(await errors(), wanted);
});

test("the token, the tenant's walls and its quota hold as in REST", async t => {
  for (const bearer of ['', `${token}x`]) await assert.rejects(connect(t, bearer), { code: 401 });

  const { id: session_id } = await openSession(t, '/index.html');
  const stranger = await connect(t, otherToken, secondNode);
  const unknown = await stranger.refusal('snapshot', { session_id: '00000000-0000-4000-8000-000000000000' });
  assert.match(unknown, /session_not_found/);
  for (const tool of ['snapshot', 'screenshot', 'close'])
    assert.equal(await stranger.refusal(tool, { session_id }), unknown);

  assert.match(
    await (await connect(t)).refusal('open', { url: `${site}/index.html` }),
    /quota_exceeded.*Close or park one/s,
  );
});
