// Has a released binary fill an empty database, and keeps the dump with what it then answered. See README.md.

import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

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
  response.setHeader('content-type', 'text/html');
  if (pathname.endsWith('.html')) return response.end(readFileSync(join(folder, 'pages', pathname)));
  response.end(`<title>Shop</title>
    <button onclick="localStorage.theme = 'dark'; sessionStorage.step = '${pathname}'">Remember</button>`);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const site = `http://127.0.0.1:${server.address().port}`;

const service = spawn(binary, ['serve'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
const [url] = String(await once(service.stdout, 'data')).match(/http:\S+/);
const token = (...args) => printed(binary, 'token', '--tenant', ...args).trim();
const [acme, operator] = [token('acme', '--scope', 'secrets', '--scope', 'cdp'), token('operator', '--scope', 'admin')];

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

const sessionPath = opened => `/v1/sessions/${opened.session_id}`;
const open = async body => sessionPath(await call('POST', '/v1/sessions', body));
const remember = (session, headers) => call('POST', `${session}/click`, { element: 'Remember' }, headers);
const act = (session, ...commands) => call('POST', `${session}/act`, { commands });
const small = { viewport_width: 320, viewport_height: 240 };

/** A session with many settings, parked with a half-filled form in one of its two tabs. */
async function park() {
  const session = await open({
    url: `${site}/form.html?user=cy`,
    idle_timeout_s: 604_800,
    http_credentials: { username: 'reader', password: 'open-sesame' },
    headers: { [site]: { 'X-Api-Key': 'a key' } },
    user_agent: 'Shopper/2',
    locale: 'de-DE',
    timezone: 'Europe/Berlin',
    color_scheme: 'dark',
    geolocation: { latitude: 52.5, longitude: 13.4 },
    device_scale_factor: 2,
    has_touch: true,
    block: ['image'],
    allowed_domains: ['127.0.0.1'],
    ...small,
  });
  await act(
    session,
    { action: 'click', element: 'Keep draft' },
    { action: 'waitfor', text: 'Draft kept' },
    { action: 'fill', element: 'Name', value: 'Ada Lovelace' },
    { action: 'fill', element: 'Note', value: 'Ring twice\nThen wait' },
    { action: 'select', element: 'Size', value: 'Large' },
    { action: 'check', element: 'Gift wrap', checked: true },
    { action: 'check', element: 'Newsletter', checked: false },
    { action: 'check', element: 'Courier', checked: true },
    { action: 'fill', element: 'Amount', within: 'Oolong', value: '4' },
  );
  await call('POST', `${session}/open_tab`, { url: `${site}/settings.html` });
  await call('POST', `${session}/park`);
  return session;
}

/** A closed session with a full record, whose script needs each kind of exact target. */
async function record() {
  const session = await open({ url: `${site}/orders.html`, record: 'full', secrets: ['shop'], ...small });
  await call('POST', `${session}/type`, { element: 'Customer', text: 'Grace Hopper' });
  const { snapshot } = await call('POST', `${session}/click`, { element: 'Add' });
  const idOf = (name, index) => [...snapshot.matchAll(new RegExp(`(el_\\d+)\\] button "${name}"`, 'g'))][index][1];
  await act(
    session,
    { action: 'click', element: 'Bill', within: 'Grace Hopper' },
    { action: 'click', element: idOf('Refund', 1) },
    { action: 'click', element: idOf('Remind', 2) },
    { action: 'click', element: 'Buy', within: 'Green tea' },
    { action: 'click', element: idOf('Star', 1) },
    { action: 'click', selector: '[data-testid=archive]' },
    { action: 'click', element: 'Show totals' },
    { action: 'select', element: 'Currency', value: 'Yen' },
    { action: 'check', element: 'Urgent', checked: true },
    { action: 'drag', element: 'Parcel', target: '#dock' },
    { action: 'fill', element: 'Password', secret: 'shop.password' },
  );
  await call('DELETE', session);
  return session;
}

/** A session with a secret, whose agent waits for a person. */
async function askForHelp() {
  const session = await open({ url: `${site}/login.html`, secrets: ['shop'], ...small });
  await call('POST', `${session}/ask_human`, { message: 'Please sign in' });
  const { token } = await call('POST', `${session}/share`, { control: true });
  return { helped_session: session, share_token: token };
}

async function fill() {
  const labels = { thread_id: 'a thread', bot_id: 'a bot' };
  const closed = await open({ url: `${site}/?user=ann`, profile: 'shop', ...labels, ...small });
  await remember(closed);
  await send('POST', `${closed}/click`, { element: 'Absent', timeout_ms: 0 });
  const { screenshot_path } = await call('POST', `${closed}/screenshot`, {});
  await call('DELETE', closed);

  const form = new FormData();
  form.set('file', new File(['item,price\ntea,3\n'], 'prices.csv', { type: 'text/csv' }));
  const { file_path } = await call('POST', '/v1/files', form);
  const quota = { max_sessions: 7, max_parked_sessions: 3, rate: 5000, max_stored_bytes: 9_000_000 };
  await call('PUT', '/v1/admin/tenants/acme/quota', quota, { authorization: `Bearer ${operator}` });

  const left = await open({ url: `${site}/first?user=bob`, timezone: 'Asia/Tokyo', ...small });
  await remember(left);
  await call('POST', `${left}/open_tab`, { url: `${site}/second` });
  await call('POST', `${left}/select_tab`, { tab_id: 'tab_2' });
  const clicked = await remember(left, { 'idempotency-key': 'once' });

  const fields = { user: 'ada.lovelace', password: 'Oolong+42' };
  await call('PUT', '/v1/secrets/shop', { origins: [site], fields, totp: 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ' });
  const [parked, recorded, help] = [await park(), await record(), await askForHelp()];
  const connectable = await call('POST', '/v1/sessions', { url: `${site}/login.html`, cdp: true, ...small });
  // Lets the sessions come to rest, so that the listing says what the database keeps.
  await sleep(2000);

  const answers = {};
  const timelines = [closed, left, parked, recorded, help.helped_session].map(session => `${session}/timeline`);
  const sessions = ['/v1/sessions', closed, parked, `${recorded}/script`];
  for (const path of [...sessions, ...timelines, '/v1/profiles', '/v1/secrets', '/v1/usage']) {
    answers[path] = await call('GET', path);
  }
  const pictures = answers[`${recorded}/timeline`].steps.flatMap(step => step.screenshot_path ?? []);
  const files = {};
  for (const path of [screenshot_path, file_path, ...pictures]) {
    const reply = await send('GET', path);
    const sha256 = createHash('sha256')
      .update(Buffer.from(await reply.arrayBuffer()))
      .digest('hex');
    const [type, disposition] = ['content-type', 'content-disposition'].map(name => reply.headers.get(name));
    files[path] = { sha256, type, disposition };
  }
  const named = { open_session: left, parked_session: parked, recorded_session: recorded, ...help };
  return {
    written_at: new Date(),
    site,
    ...named,
    cdp_path: new URL(connectable.cdp_url).pathname,
    clicked,
    answers,
    files,
  };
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
