// Sends each request example of the OpenAPI document, and checks each reply against its schema.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import Ajv from 'ajv/dist/2020.js';
import { base, rest, token } from './support.js';

const api = await (await fetch(`${base}/openapi.json`)).json();
const operations = Object.entries(api.paths).flatMap(([path, item]) =>
  Object.entries(item).map(([method, operation]) => ({ path, method: method.toUpperCase(), ...operation })),
);
const resolve = (part) => (part?.$ref ? part.$ref.split('/').slice(1).reduce((within, key) => within[key], api) : part);
const bodyOf = (operation) => operation.requestBody?.content['application/json'];
const exampleOf = (operation) => bodyOf(operation)?.example ?? resolve(bodyOf(operation)?.schema)?.example;

// Closing the objects makes a field that the document lacks a failure too.
const components = structuredClone(api.components);
for (const schema of Object.values(components.schemas)) if (schema.properties) schema.additionalProperties = false;
const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema({ components }, 'api');

function assertFits(schema, value, what) {
  const validate = schema.$ref ? ajv.getSchema(`api${schema.$ref}`) : ajv.compile(schema);
  assert.ok(validate(value), `${what}: ${JSON.stringify(validate.errors)} in ${JSON.stringify(value).slice(0, 2000)}`);
}

const unsent = new Set(operations.filter(bodyOf).map((operation) => operation.operationId));
const parameters = { name: 'browser_open', tenant: 'example' };

/** Swagger UI is slow to start on a busy machine. */
function patienceFor(operation) {
  const takes = (name) => operation.operationId === 'call_tool' || resolve(bodyOf(operation).schema).properties[name];
  return Object.fromEntries(['timeout_ms', 'settle_ms'].filter(takes).map((name) => [name, 60_000]));
}

async function send(id, changes = {}, wantsSuccess = true) {
  const operation = operations.find((it) => it.operationId === id);
  const body = bodyOf(operation) && { ...exampleOf(operation), ...patienceFor(operation), ...changes };
  if (body) assertFits(bodyOf(operation).schema, body, `the example of ${id}`);
  const response = await fetch(base + operation.path.replace(/\{(\w+)\}/g, (_, name) => parameters[name]), {
    method: operation.method,
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  const reply = await response.json();
  assert.equal(reply.success, wantsSuccess, `${id}: ${reply.detail ?? JSON.stringify(reply.results)}`);
  assertFits(resolve(operation.responses[response.status]).content[response.headers.get('content-type')].schema, reply, id);
  unsent.delete(id);
  return reply;
}

test('every route and every error code is explained', () => {
  assert.deepEqual(operations.filter((it) => !it.summary || !it.description).map((it) => it.operationId), []);
  for (const { content, description } of Object.values(api.components.responses)) {
    const { schema, example } = content['application/problem+json'];
    assertFits(schema, example, description);
  }
  const explained = Object.values(api.components.responses).flatMap(({ description }) => description.match(/(?<=^- `)\w+(?=`: \S)/gm));
  assert.deepEqual(explained.toSorted(), api.components.schemas.ErrorCode.enum.toSorted());
});

test('every example works on the page that open_session shows', async () => {
  parameters.session_id = (await send('open_session')).session_id;
  const call = (tool, input) => rest('POST', `/v1/sessions/${parameters.session_id}/${tool}`, input);

  for (const id of ['snapshot', 'type', 'act']) await send(id);
  await call('navigate', { history: 'reload', timeout_ms: 60_000 });
  await send('click');
  await send('click', { element: 'el_1', timeout_ms: 100 }, false);
  await call('evaluate', { expression: 'confirm("Sure?")' });
  await send('dialog');
  for (const id of ['watch', 'network']) await send(id);

  // No example can know the ids of a session.
  await call('evaluate', { expression: 'document.body.innerHTML = "<a href=/readyz>Ready</a>"' });
  const page = await send('read');
  await send('follow_link', { element: page.links[0].id, document_id: page.document_id, expected_url: page.url });
  await send('read_file', { file_id: (await send('pdf')).file_id });
  for (const id of ['navigate', 'open_tab', 'select_tab', 'close_tab']) await send(id);
  await call('select_tab', { tab_id: 'tab_2' });
  await rest('DELETE', `/v1/sessions/${(await send('call_tool')).session_id}`);
  for (const id of unsent) await send(id);

  const takesKnownIds = ({ path }) => !/\{(file_id|screenshot_id)\}/.test(path);
  for (const { operationId } of operations.filter((it) => it.method === 'GET').filter(takesKnownIds)) await send(operationId);
  await send('close_session');
  await send('snapshot', {}, false);
});
