// Has a released binary fill an empty database, and keeps the dump with what it then answered. See README.md.

import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const [binary, folder] = process.argv.slice(2);
const env = {
  ...process.env,
  TABYARD_DATA_DIR: mkdtempSync(join(tmpdir(), 'release-')),
  TABYARD_LISTEN: '127.0.0.1:0',
  TABYARD_EGRESS_ALLOW: '127.0.0.1',
  // Those of tests/integration/support/service.rs.
  TABYARD_JWT_SECRET: 'a signing secret that only the tests use',
  TABYARD_ENCRYPTION_KEY: 'an encryption key that only the tests use',
};
const printed = (program, ...args) => execFileSync(program, args, { env, encoding: 'utf8' });

const server = createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://site');
  const user = searchParams.get('user');
  if (user) response.setHeader('set-cookie', `user=${user}; HttpOnly`);
  response.setHeader('content-type', 'text/html').end(`<title>Shop</title>
    <button onclick="localStorage.theme = 'dark'; sessionStorage.step = '${pathname}'">Remember</button>`);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const site = `http://127.0.0.1:${server.address().port}`;

const service = spawn(binary, ['serve'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
const [url] = String(await once(service.stdout, 'data')).match(/http:\S+/);
const token = (...args) => printed(binary, 'token', '--tenant', ...args).trim();
const [acme, operator] = [token('acme'), token('operator', '--scope', 'admin')];

function send(method, path, body, headers) {
  const isJson = body && !(body instanceof FormData);
  headers = { authorization: `Bearer ${acme}`, ...(isJson && { 'content-type': 'application/json' }), ...headers };
  return fetch(url + path, { method, headers, body: isJson ? JSON.stringify(body) : body });
}

async function call(...request) {
  const reply = await (await send(...request)).json();
  if (!reply.success) throw new Error(JSON.stringify(reply));
  return reply;
}

const open = async (body) => `/v1/sessions/${(await call('POST', '/v1/sessions', body)).session_id}`;
const remember = (session, headers) => call('POST', `${session}/click`, { element: 'Remember' }, headers);

async function fill() {
  const small = { viewport_width: 320, viewport_height: 240 };
  const labels = { thread_id: 'a thread', bot_id: 'a bot' };
  const closed = await open({ url: `${site}/?user=ann`, profile: 'shop', ...labels, ...small });
  await remember(closed);
  await send('POST', `${closed}/click`, { element: 'Absent', timeout_ms: 0 });
  const { screenshot_path } = await call('POST', `${closed}/screenshot`, {});
  await call('DELETE', closed);

  const form = new FormData();
  form.set('file', new File(['item,price\ntea,3\n'], 'prices.csv', { type: 'text/csv' }));
  const { file_path } = await call('POST', '/v1/files', form);
  const quota = { max_sessions: 7, rate: 5000, max_stored_bytes: 9_000_000 };
  await call('PUT', '/v1/admin/tenants/acme/quota', quota, { authorization: `Bearer ${operator}` });

  const left = await open({ url: `${site}/first?user=bob`, timezone: 'Asia/Tokyo', ...small });
  await remember(left);
  await call('POST', `${left}/open_tab`, { url: `${site}/second` });
  await call('POST', `${left}/select_tab`, { tab_id: 'tab_2' });
  const clicked = await remember(left, { 'idempotency-key': 'once' });

  const answers = {};
  for (const path of ['/v1/sessions', closed, `${closed}/timeline`, `${left}/timeline`, '/v1/profiles', '/v1/usage']) {
    answers[path] = await call('GET', path);
  }
  const files = {};
  for (const path of [screenshot_path, file_path]) {
    const reply = await send('GET', path);
    const sha256 = createHash('sha256').update(Buffer.from(await reply.arrayBuffer())).digest('hex');
    const [type, disposition] = ['content-type', 'content-disposition'].map((name) => reply.headers.get(name));
    files[path] = { sha256, type, disposition };
  }
  return { written_at: new Date(), site, open_session: left, clicked, answers, files };
}

try {
  writeFileSync(join(folder, 'replies.json'), `${JSON.stringify(await fill(), null, 2)}\n`);
} finally {
  service.kill();
  await once(service, 'exit');
  server.close();
  rmSync(env.TABYARD_DATA_DIR, { recursive: true });
}
// Less the comments, and the commands that only psql or this version of Postgres knows.
const dump = printed('pg_dump', '--column-inserts', '--no-owner', '--no-privileges', env.DATABASE_URL);
const plain = dump.replace(/^(--|\\|SET ).*\n/gm, '').replace(/\n{3,}/g, '\n\n');
writeFileSync(join(folder, 'database.sql'), `${plain.trim()}\n`);
