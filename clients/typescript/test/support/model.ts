// A scripted model on loopback, behind the SDK's own tool runner.

import Anthropic from '@anthropic-ai/sdk';
import type * as sdk from '@anthropic-ai/sdk/resources/beta';
import assert from 'node:assert/strict';
import type { TabyardToolset } from '../../src/anthropic/index.js';
import { serve } from './servers.js';

export interface Result {
  failed: boolean;
  text: string;
  picture?: Buffer;
  state?: sdk.BetaBrowserStateBlockParam;
}

export interface Model {
  /** The first request's entry for the toolset. */
  entry: sdk.BetaBrowserToolset20260801;
  /** Makes one call, and gives what the next request says of it. */
  use: (name: string, input?: object) => Promise<Result>;
  ok: (name: string, input?: object) => Promise<Result>;
  /** Gives the error's text. */
  fails: (name: string, input?: object) => Promise<string>;
}

type Request = sdk.MessageCreateParams;

/** Runs one conversation, in which `script` plays the model. */
export async function converse(toolset: TabyardToolset, script: (model: Model) => Promise<void>): Promise<void> {
  let answer: (content: object[], stop_reason: string) => void;
  let onRequest: (request: Request) => void;
  const baseURL = await serve((_, response, body) => {
    answer = (content, stop_reason) => {
      const message = { id: 'msg_1', type: 'message', role: 'assistant', content, stop_reason, usage: {} };
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(message));
    };
    onRequest(JSON.parse(body.toString()) as Request);
  });
  const anthropic = new Anthropic({ baseURL, apiKey: 'unused', maxRetries: 0 });
  const messages = [{ role: 'user' as const, content: 'Go.' }];
  const run = anthropic.beta.messages
    .toolRunner({ model: 'scripted', max_tokens: 100, tools: [toolset], messages })
    .runUntilDone();
  const nextRequest = () =>
    new Promise<Request>((resolve, reject) => {
      onRequest = resolve;
      run.catch(reject);
    });

  let calls = 0;
  const use: Model['use'] = async (name, input = {}) => {
    answer([{ type: 'tool_use', id: `toolu_${++calls}`, toolset_name: 'browser', name, input }], 'tool_use');
    return resultIn(await nextRequest());
  };
  const expecting = async (failed: boolean, name: string, input?: object) => {
    const result = await use(name, input);
    assert.equal(result.failed, failed, `${name} ${JSON.stringify(input)}: ${result.text}`);
    return result;
  };
  const entry = (await nextRequest()).tools![0] as sdk.BetaBrowserToolset20260801;
  try {
    await script({
      entry,
      use,
      ok: (name, input) => expecting(false, name, input),
      fails: async (name, input) => (await expecting(true, name, input)).text,
    });
  } finally {
    answer!([{ type: 'text', text: 'Done.' }], 'end_turn');
    await run;
  }
}

function resultIn({ messages }: Request): Result {
  const [{ is_error, content = [] }] = messages.at(-1)!.content as [sdk.BetaToolResultBlockParam];
  const blocks = typeof content === 'string' ? [{ type: 'text' as const, text: content }] : content;
  const source = blocks.find(block => block.type === 'image')?.source;
  return {
    failed: is_error ?? false,
    text: blocks.flatMap(block => (block.type === 'text' ? block.text : [])).join('\n'),
    picture: source?.type === 'base64' ? Buffer.from(source.data, 'base64') : undefined,
    state: blocks.find(block => block.type === 'browser_state'),
  };
}
