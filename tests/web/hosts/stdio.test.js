// `tabyard mcp`, started as a host starts it.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { base, rest, site, token } from '../agents/support.js';

const { BINARY: command, FOLDER: folder, TABYARD_CHROMIUM = '' } = process.env;
const own = {
  HOME: folder,
  TMPDIR: folder,
  TABYARD_DATA_DIR: `${folder}/data`,
  TABYARD_EGRESS_ALLOW: '127.0.0.1',
  TABYARD_CHROMIUM,
};
const remote = { TABYARD_URL: `${base}/mcp/`, TABYARD_TOKEN: token };

async function start(env, args = []) {
  const client = new Client({ name: 'test', version: '1' });
  client.onerror = assert.fail;
  const transport = new StdioClientTransport({ command, args: ['mcp', ...args], env, stderr: 'pipe' });
  transport.stderr.resume();
  await client.connect(transport);
  const ended = new Promise(done => (client.onclose = done));
  // The client's own close would kill a server that a busy machine makes slow.
  return { client, ended, pid: transport.pid, closeInput: () => transport._process.stdin.end() };
}

async function signIn(client) {
  const call = async (tool, input) => {
    const { content, isError } = await client.callTool({ name: `browser_${tool}`, arguments: input });
    assert.ok(!isError, content[0].text);
    return content;
  };
  const [, session_id] = /^session_id: (\S+)$/m.exec(
    (await call('open', { url: `${site}/index.html`, timeout_ms: 60_000 }))[0].text,
  );
  await call('type', { session_id, element: 'User', text: 'clerk' });
  assert.match(
    (await call('type', { session_id, element: 'Password', text: 'Oolong+42', press_enter: true }))[0].text,
    /Signed in as clerk/,
  );
  assert.equal((await call('screenshot', { session_id }))[1].mimeType, 'image/png');
  return session_id;
}

test('two share the background service, end with their input or on a signal, and leave their sessions there', async () => {
  const hosts = await Promise.all([start(own), start({ ...own, DATABASE_URL: 'postgres://of-another-program' })]);
  const [session_id] = await Promise.all(hosts.map(({ client }) => signIn(client)));
  hosts[0].closeInput();
  process.kill(hosts[1].pid, 'SIGTERM');
  await Promise.all(hosts.map(({ ended }) => ended));

  const { client } = await start(own);
  // The next call starts it again.
  execFileSync(command, ['stop'], { env: own });
  const { content } = await client.callTool({ name: 'browser_snapshot', arguments: { session_id } });
  assert.match(content[0].text, /Signed in as clerk/);
  await client.close();
  execFileSync(command, ['stop'], { env: own });
  assert.deepEqual(readdirSync(folder), ['data']);
  assert.ok(!execFileSync('ps', ['-eww', '-o', 'args']).includes(`${folder}/tabyard-tmp`));
});

test('with an address and a token it uses that service, and passes cancels on', async t => {
  const { client } = await start(remote, ['--set', 'core']);
  t.after(() => client.close());
  assert.equal((await client.listTools()).tools.length, 12);
  await assert.rejects(client.callTool({ name: 'browser_clack' }), { code: -32602 });
  const session_id = await signIn(client);

  const [cancel, path] = [new AbortController(), `/v1/sessions/${session_id}`];
  const click = { name: 'browser_click', arguments: { session_id, element: 'Not there', timeout_ms: 100_000 } };
  const clicking = assert.rejects(client.callTool(click, undefined, { signal: cancel.signal }));
  while ((await rest('POST', `${path}/watch`, {})).running.length === 0);
  cancel.abort();
  await clicking;
  await client.callTool({ name: 'browser_snapshot', arguments: { session_id } });
  assert.equal((await rest('GET', `${path}/timeline`)).steps.at(-2).error, 'cancelled');
  await rest('DELETE', path);
});

test('it passes a stored file on, and ends when its host closes during a call', async () => {
  const { client, ended, closeInput } = await start(remote);
  const session_id = await signIn(client);
  const [, link] = (await client.callTool({ name: 'browser_pdf', arguments: { session_id } })).content;
  const [file] = (await client.readResource({ uri: link.uri })).contents;
  assert.deepEqual(
    [link.type, file.mimeType, atob(file.blob).slice(0, 4)],
    ['resource_link', 'application/pdf', '%PDF'],
  );

  const click = { name: 'browser_click', arguments: { session_id, element: 'Not there', timeout_ms: 120_000 } };
  const [clicking, path] = [assert.rejects(client.callTool(click)), `/v1/sessions/${session_id}`];
  while ((await rest('POST', `${path}/watch`, {})).running.length === 0);
  closeInput();
  await Promise.all([ended, clicking]);
  while ((await rest('GET', `${path}/timeline`)).steps.at(-1).error !== 'cancelled');
  await rest('DELETE', path);
});

test('a wrong token or half a setting ends it at once, with the cause', () => {
  for (const [env, cause] of [
    [{ ...remote, TABYARD_TOKEN: 'x' }, /401.*JWT/],
    [{ TABYARD_URL: base }, /needs TABYARD_TOKEN/],
  ]) {
    const { status, stdout, stderr } = spawnSync(command, ['mcp'], { env, encoding: 'utf8' });
    assert.deepEqual([status, stdout], [1, '']);
    assert.match(stderr, cause);
  }
});
