/**
 * Stores a small text file in tabyard, and gives it to a file input or to what opens one.
 * @param {import('./agent.js').Agent} agent
 * @param {import('./agent.js').Target} element
 */
export async function uploadNote(agent, element) {
  const body = new FormData();
  body.set('file', new Blob(['Sencha, 4 tins\n'], { type: 'text/plain' }), 'order.txt');
  const { url, token } = agent.tabyard;
  const reply = await fetch(`${url}/v1/files`, { method: 'POST', headers: { Authorization: `Bearer ${token}` }, body });
  if (!reply.ok) throw new Error(`storing a file: ${reply.status} ${await reply.text()}`);
  return agent.act({ action: 'upload', element, file_ids: [(await reply.json()).file_id] });
}
