// Runs a model's call, and turns whatever comes of it into text for the model.

import type { TextProblem } from './answer.js';
import { TabyardError, ownProblem } from './error.js';
import { type Outcome, type Picture, type ToolCall, readCall, takesPicture } from './model-apis.js';
import type { Transport } from './transport.js';

/** Under 5 MB also in base64. A picture that an API refuses fails every later turn of its conversation. */
const MAX_PICTURE_BYTES = 3_700_000;

export async function runTool(transport: Transport, call: ToolCall, signal?: AbortSignal): Promise<Outcome> {
  const { name, arguments: given } = readCall(call);
  if (!/^[\w-]+$/.test(name)) return failure(ownProblem('not_found', 'There is no tool of that name.', 'none'));
  const options = { headers: { accept: 'text/plain' }, signal };
  const answer = await transport.send('POST', `/v1/tools/${name}`, given || {}, options).catch(caught);
  if (answer instanceof TabyardError) return failure(answer.problem);

  const outcome = { text: answer.text, failed: answer.headers.get('tabyard-success') === 'false' };
  const path = answer.headers.get('tabyard-picture');
  if (!path?.startsWith('/') || !takesPicture(call, outcome.failed)) return outcome;
  // The action has happened, so the model must hear of it also without the picture.
  const without = (why: string) => ({ ...outcome, text: `note: The picture is left out. ${why}\n${outcome.text}` });
  const picture = await transport.send('GET', path, undefined, { signal }).catch(caught);
  if (picture instanceof TabyardError) return without(picture.detail);
  if (picture.bytes.length > MAX_PICTURE_BYTES) return without('It is too large. Take a smaller part, or a jpeg.');
  const media_type = picture.headers.get('content-type') as Picture['media_type'];
  return { ...outcome, picture: { media_type, data: Buffer.from(picture.bytes).toString('base64') } };
}

function caught(error: unknown): TabyardError {
  if (error instanceof TabyardError) return error;
  throw error;
}

function failure({ error, detail, effect, rest = '' }: TextProblem): Outcome {
  return { text: `error: ${error}\ndetail: ${detail}\neffect: ${effect}${rest}`, failed: true };
}
