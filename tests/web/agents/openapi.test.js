// Sends each request example of the OpenAPI document, and checks each reply against its schema.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import Ajv from 'ajv/dist/2020.js';
import { base, eventually, rest, token } from './support.js';

const api = await (await fetch(`${base}/openapi.json`)).json();
const operations = Object.entries(api.paths).flatMap(([path, item]) =>
  Object.entries(item).map(([method, operation]) => ({ path, method: method.toUpperCase(), ...operation })),
);
const resolve = part =>
  part?.$ref
    ? part.$ref
        .split('/')
        .slice(1)
        .reduce((within, key) => within[key], api)
    : part;
const bodyOf = operation => operation.requestBody?.content['application/json'];
const exampleOf = operation =>
  bodyOf(operation)?.example ??
  bodyOf(operation)?.examples?.[operation.operationId].value ??
  resolve(bodyOf(operation)?.schema)?.example;

// Closing the objects makes a field that the document lacks a failure too.
const components = structuredClone(api.components);
for (const schema of Object.values(components.schemas)) if (schema.properties) schema.additionalProperties = false;
const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema({ components }, 'api');

function assertFits(schema, value, what) {
  const validate = schema.$ref ? ajv.getSchema(`api${schema.$ref}`) : ajv.compile(schema);
  assert.ok(validate(value), `${what}: ${JSON.stringify(validate.errors)} in ${JSON.stringify(value).slice(0, 2000)}`);
}

const parameters = { name: 'browser_open', tenant: 'example' };

/** For a busy machine. */
function patienceFor(operation) {
  const takes = name => operation.operationId === 'call_tool' || resolve(bodyOf(operation).schema).properties[name];
  return Object.fromEntries(['timeout_ms', 'settle_ms'].filter(takes).map(name => [name, 60_000]));
}

async function send(id, changes = {}, wantsSuccess = true) {
  const operation = operations.find(it => it.operationId === id);
  const body = bodyOf(operation) && { ...exampleOf(operation), ...patienceFor(operation), ...changes };
  if (body) assertFits(bodyOf(operation).schema, body, `the example of ${id}`);
  const response = await fetch(base + operation.path.replace(/\{(\w+)\}/g, (_, name) => parameters[name]), {
    method: operation.method,
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  const reply = await response.json();
  assert.equal(reply.success, wantsSuccess, `${id}: ${reply.detail ?? JSON.stringify(reply.results)}`);
  assertFits(
    resolve(operation.responses[response.status]).content[response.headers.get('content-type')].schema,
    reply,
    id,
  );
  return reply;
}

async function heldWrite() {
  const { session_id: id } = await rest('POST', '/v1/sessions', { url: '/healthz', writes: 'ask', timeout_ms: 60_000 });
  const expression = "void fetch('/healthz', { method: 'POST' })";
  await rest('POST', `/v1/sessions/${id}/evaluate`, { expression, settle_ms: 0 });
  const held = async () => (await rest('GET', '/v1/approvals')).approvals[0]?.approval_id;
  await eventually(held);
  return held();
}

test('every route and every error code is explained', () => {
  assert.deepEqual(
    operations.filter(it => !it.summary || !it.description).map(it => it.operationId),
    [],
  );
  for (const { content, description } of Object.values(api.components.responses)) {
    const { schema, example } = content['application/problem+json'];
    assertFits(schema, example, description);
  }
  const explained = Object.values(api.components.responses).flatMap(({ description }) =>
    description.match(/(?<=^- `)\w+(?=`: \S)/gm),
  );
  assert.deepEqual(explained.toSorted(), api.components.schemas.ErrorCode.enum.toSorted());
});

test('the examples work in the order of the page, on one session', async () => {
  const tags = api.tags.map(tag => tag.name);
  const inPageOrder = operations.toSorted((a, b) => tags.indexOf(a.tags[0]) - tags.indexOf(b.tags[0]));
  const replies = {};
  parameters.approval_id = await heldWrite();
  // No example can know these ids, so a reader takes them from the replies above.
  const copied = {
    follow_link: () => ({ element: replies.read.links[0].id, document_id: replies.read.document_id }),
    read_file: () => ({ file_id: replies.pdf.file_id }),
    // The example's host is nobody's, so the events go to this service.
    put_webhook: () => ({ url: '/healthz' }),
  };
  for (const { operationId: id } of inPageOrder.filter(it => bodyOf(it) || it.operationId === 'park_session')) {
    replies[id] = await send(id, copied[id]?.());
    parameters.session_id ??= replies[id].session_id;
  }
  assert.match(replies.dialog.snapshot, /Ordered for Ada in Brazil/);

  const [upload] = bodyOf(operations.find(it => it.operationId === 'act')).examples.upload.value.commands;
  assert.match(
    (await send('act', { commands: [{ ...upload, file_ids: [replies.pdf.file_id] }] })).snapshot,
    /Receipt.*\.pdf/,
  );
  await send('click', { element: 'el_1', timeout_ms: 100 }, false);
  await rest('DELETE', `/v1/sessions/${replies.call_tool.session_id}`);

  const takesKnownIds = ({ path }) => !/\{(file_id|screenshot_id)\}/.test(path);
  for (const { operationId } of operations.filter(it => it.method === 'GET').filter(takesKnownIds))
    await send(operationId);
  for (const id of ['delete_secret', 'delete_webhook', 'end_shares', 'close_session']) await send(id);
  await send('snapshot', {}, false);
});
