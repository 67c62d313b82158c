// A host that knows only the service's address: the official client, with oidc-provider as the identity provider.

import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { test } from 'node:test';
import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import Provider from 'oidc-provider';

const { TABYARD_URL: base, ISSUER: issuer, SITE_URL: site } = process.env;
const redirectUrl = `${issuer}/back-to-the-host`;

async function startProvider(t) {
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
  const scope = 'browser:use browser:evaluate';
  const getResourceServerInfo = (_, audience) => ({
    scope,
    audience,
    accessTokenFormat: 'jwt',
    jwt: { sign: { alg: 'PS256' } },
  });
  const features = { registration: { enabled: true }, resourceIndicators: { getResourceServerInfo } };
  const provider = new Provider(issuer, { jwks: { keys: [key] }, scopes: ['openid', ...scope.split(' ')], features });
  const server = provider.listen(new URL(issuer).port, '127.0.0.1');
  t.after(() => server.close().closeAllConnections());
  await once(server, 'listening');
}

/** Fills in the provider's own sign-in and consent forms, and returns the code for the host. */
async function signInAs(login, url) {
  const cookies = new Map();
  const visit = async (to, body) => {
    const headers = { cookie: [...cookies.values()].join('; ') };
    const reply = await fetch(to, { method: body ? 'POST' : 'GET', body, headers, redirect: 'manual' });
    for (const cookie of reply.headers.getSetCookie()) cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
    if (reply.headers.has('location')) return new URL(reply.headers.get('location'), to);
    const [, prompt] = /name="prompt" value="(\w+)"/.exec(await reply.text());
    return visit(to, new URLSearchParams({ prompt, login, password: 'any' }));
  };
  while (!url.href.startsWith(redirectUrl)) url = await visit(url);
  assert.ok(url.searchParams.has('code'), url.href);
  return url.searchParams.get('code');
}

test('a 401 leads the host through registration and sign-in to its first page', async t => {
  assert.equal((await fetch(`${base}/readyz`)).status, 503);
  await startProvider(t);
  while (!(await fetch(`${base}/readyz`)).ok) await new Promise(resume => setTimeout(resume, 100));
  const challenge = (await fetch(`${base}/mcp`, { method: 'POST' })).headers.get('www-authenticate');
  assert.equal(challenge, `Bearer resource_metadata="${base}/.well-known/oauth-protected-resource"`);

  const kept = {};
  const authProvider = {
    redirectUrl,
    clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: 'none' },
    clientInformation: () => kept.client,
    saveClientInformation: client => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: tokens => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: verifier => void (kept.verifier = verifier),
    redirectToAuthorization: url => void (kept.url = url),
  };
  const transport = () => new StreamableHTTPClientTransport(new URL(`${base}/mcp?set=core`), { authProvider });
  const [first, client] = [transport(), new Client({ name: 'test', version: '1' })];
  await assert.rejects(client.connect(first), UnauthorizedError);
  await first.finishAuth(await signInAs('ada', kept.url));

  await client.connect(transport());
  t.after(() => client.close());
  const call = async (name, input) => (await client.callTool({ name, arguments: input })).content[0].text;
  const [, session_id] = /^session_id: (\S+)$/m.exec(await call('browser_open', { url: site }));
  assert.match(await call('browser_evaluate', { session_id, expression: 'document.body.innerText' }), /Hello/);
  assert.equal(kept.url.searchParams.get('resource'), `${base}/mcp?set=core`);
  // The client asks its user for the scope that is missing.
  await assert.rejects(call('browser_storage_state', { session_id }));
  assert.equal(kept.url.searchParams.get('scope'), 'browser:evaluate browser:storage browser:use');
});
