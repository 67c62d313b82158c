import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { after, beforeEach, test } from 'node:test';
import { Tabyard } from '../src/index.js';
import { ownWaitMs } from '../src/waits.js';
import { all, errorOf } from './support/checks.js';
import { type Fault, dropReply, faultyProxy, refuse, site } from './support/servers.js';

const { url, faults, keys } = await faultyProxy();
const { url: origin, posts } = await site();
const client = new Tabyard({ url, retries: 2 });
const page = await client.open(`${origin}/desk.html`);
const soon = { 'retry-after': '0' };

after(() => page.close());
beforeEach(() => void (faults.length = keys.length = posts.length = 0));

test('a click whose reply is lost reaches the site once', async () => {
  faults.push(dropReply, dropReply);
  assert.equal((await page.click('Pay')).target?.name, 'Pay');
  assert.deepEqual([posts, keys], [['/pay'], Array(3).fill(keys[0])]);
  await page.click('Pay');
  assert.ok(posts.length === 2 && keys[0] && keys[3] !== keys[0]);
});

test("so does a model's", async () => {
  faults.push(dropReply, refuse(429, 'quota_exceeded', 'none', soon));
  const input = { session_id: page.session_id, element: 'Pay' };
  assert.equal((await client.runTool({ type: 'tool_use', id: 'a', name: 'browser_click', input })).is_error, false);
  assert.deepEqual(posts, ['/pay']);
});

test('an open whose reply is lost makes one session', async () => {
  faults.push(dropReply);
  await using opened = await client.open(`${origin}/desk.html`, { thread_id: page.session_id });
  const sessions = await all(client.sessions({ thread_id: page.session_id }));
  assert.deepEqual(
    sessions.map(session => session.session_id),
    [opened.session_id],
  );
});

test('a repeat waits for the first attempt, past the timeout by as long as the call asks', async () => {
  faults.push(({ pass, response }) => {
    response.destroy();
    return pass();
  });
  const hasty = new Tabyard({ url, retries: 1, timeoutMs: 1 }).page(page.session_id);
  await hasty.act([
    { action: 'wait', ms: 1500 },
    { action: 'click', element: 'Pay' },
  ]);
  assert.deepEqual(posts, ['/pay']);
  assert.equal(ownWaitMs('{"wait_ms": "9000", "timeout_ms": 1000}'), 10_000);
  assert.equal(ownWaitMs({ commands: Array(5000).fill({}) }), 312_000);
});

test('only a refusal that will pass is repeated', async () => {
  faults.push(refuse(503, 'at_capacity', 'none', soon), ({ response }) => response.writeHead(502).end('Bad Gateway'));
  await page.click('Pay');
  const final: Fault[] = [
    refuse(429, 'quota_exceeded'),
    refuse(503, 'database_unavailable', 'started', soon),
    refuse(502, 'connection_failed', 'started'),
    refuse(504, 'timeout'),
    // The wait would pass the deadline.
    refuse(429, 'quota_exceeded', 'none', { 'retry-after': '3600' }),
    refuse(429, 'quota_exceeded', 'none', { 'retry-after': new Date(Date.now() + 3_600_000).toUTCString() }),
  ];
  for (const fault of final) {
    faults.push(fault);
    await errorOf(page.click('Pay'));
  }
  assert.deepEqual([posts, keys.length], [['/pay'], 3 + final.length]);
});

test('a request with no key is repeated only if it is idempotent', async () => {
  faults.push(dropReply, dropReply, dropReply);
  const { code, effect } = await errorOf(client.upload(Buffer.from('x'), { name: 'x.txt' }));
  await errorOf(client.createToken({ ttl_s: 60 }));
  assert.deepEqual([code, effect, keys.length], ['connection_failed', 'started', 2]);
  await client.approvals();
  assert.equal(keys.length, 4);
  faults.push(dropReply);
  await errorOf(new Tabyard({ url, token: 'share_x' }).page(page.session_id).click('Pay'));
  assert.equal(keys.length, 5);
});

test('the effect is none only if no attempt can have arrived', async () => {
  faults.push(dropReply, refuse(429, 'quota_exceeded'));
  assert.equal((await errorOf(page.click('Pay'))).effect, 'started');

  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const nobody = new Tabyard({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, retries: 1 });
  await once(server.close(), 'close');
  const { code, effect, status } = await errorOf(nobody.open(origin));
  assert.deepEqual([code, effect, status], ['connection_failed', 'none', 0]);
  const { content } = await nobody.runTool({ type: 'tool_use', id: 'a', name: 'browser_open', input: {} });
  assert.match(content as string, /^error: connection_failed/);
});

test('a reply that never ends meets the deadline', async () => {
  faults.push(({ response }) => response.write('{'));
  const error = await errorOf(new Tabyard({ url, timeoutMs: 300 }).page(page.session_id).look());
  assert.deepEqual([error.code, error.effect], ['connection_failed', 'started']);
});

test("a failed close does not hide the block's error", async t => {
  const warn = t.mock.method(process, 'emitWarning', () => {});
  const opens: Fault = ({ response }) => response.end(JSON.stringify(page.opened));
  const fails = refuse(500, 'internal_error');
  faults.push(opens, fails, opens, fails, fails);
  await assert.rejects(
    client.withPage(origin, () => Promise.reject(new Error('Mine'))),
    /Mine/,
  );
  assert.equal((await errorOf(client.withPage(origin, () => 1))).code, 'internal_error');
  await assert.rejects(async () => {
    await using attached = client.page(page.session_id);
    throw new Error(`Mine in ${attached.session_id}`);
  }, /Mine/);
  assert.equal(warn.mock.callCount(), 2);
});
