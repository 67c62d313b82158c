// Signs in to the example shop and refunds an order. docs/agents.md says how to generate the types and run this.

import createClient from 'openapi-fetch';
import type { components, paths } from './tabyard.js';

function ok<Reply>({ data, error }: { data?: Reply; error?: components['schemas']['Problem'] }): Reply {
  if (!data) throw new Error(`${error?.error}: ${error?.detail}`);
  return data;
}

const api = createClient<paths>({
  baseUrl: process.env.TABYARD_URL ?? 'http://127.0.0.1:8080',
  headers: { authorization: `Bearer ${process.env.TABYARD_TOKEN}` },
});
const { session_id } = ok(await api.POST('/v1/sessions', { body: { url: process.argv[2] } }));
const params = { path: { session_id } };
try {
  ok(await api.POST('/v1/sessions/{session_id}/type', { params, body: { element: 'User', text: 'clerk' } }));
  ok(await api.POST('/v1/sessions/{session_id}/type', { params, body: { element: 'Password', text: 'Oolong+42' } }));
  const orders = ok(await api.POST('/v1/sessions/{session_id}/click', { params, body: { element: 'Sign in' } }));

  // Every row has a Refund button, so this one is named by its id.
  const refund = /Copper kettle.*\[(el_\d+)\]/.exec(orders.snapshot)![1];
  console.log(ok(await api.POST('/v1/sessions/{session_id}/click', { params, body: { element: refund } })).snapshot);
} finally {
  ok(await api.DELETE('/v1/sessions/{session_id}', { params }));
}

const { steps } = ok(await api.GET('/v1/sessions/{session_id}/timeline', { params }));
console.log(...steps.map((step) => step.tool));
