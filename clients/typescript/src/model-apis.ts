// Tools, calls and results in the shapes of the model APIs. Their SDKs take these types as they are.

import type { Function as ListedTool } from './openapi.js';

/** "openai" is the Responses API. */
export type Shape = 'anthropic' | 'openai' | 'openai-chat';

type Schema = { type: 'object'; [keyword: string]: unknown };
type OpenAIFunction = { name: string; description: string; parameters: Schema; strict: false };

export interface ToolIn {
  anthropic: { name: string; description: string; input_schema: Schema };
  openai: { type: 'function' } & OpenAIFunction;
  'openai-chat': { type: 'function'; function: OpenAIFunction };
}

export interface ToolCallIn {
  anthropic: { type: 'tool_use'; id: string; name: string; input: unknown };
  openai: { type: 'function_call'; call_id: string; name: string; arguments: string };
  'openai-chat': { type: 'function'; id: string; function: { name: string; arguments: string } };
}
export type ToolCall = ToolCallIn[Shape];

export interface Picture {
  media_type: 'image/png' | 'image/jpeg' | 'image/webp';
  /** Base64. */
  data: string;
}

export interface ToolResultIn {
  anthropic: {
    type: 'tool_result';
    tool_use_id: string;
    is_error: boolean;
    content: string | [{ type: 'text'; text: string }, { type: 'image'; source: { type: 'base64' } & Picture }];
  };
  openai: {
    type: 'function_call_output';
    call_id: string;
    output: string | [{ type: 'input_text'; text: string }, { type: 'input_image'; image_url: string; detail: 'auto' }];
  };
  'openai-chat': { role: 'tool'; tool_call_id: string; content: string };
}

export interface Outcome {
  text: string;
  failed: boolean;
  picture?: Picture;
}

export function toolIn(shape: Shape, { name, description, input_schema }: ListedTool): ToolIn[Shape] {
  const schema = input_schema as Schema;
  // Strict mode would need every field to be required.
  const definition: OpenAIFunction = { name, description, parameters: schema, strict: false };
  if (shape === 'anthropic') return { name, description, input_schema: schema };
  if (shape === 'openai') return { type: 'function', ...definition };
  if (shape === 'openai-chat') return { type: 'function', function: definition };
  throw new TypeError('The shape is "anthropic", "openai" or "openai-chat".');
}

export function readCall(call: ToolCall): { name: string; arguments: unknown } {
  if (call.type === 'tool_use') return { name: call.name, arguments: call.input };
  if (call.type === 'function_call') return call;
  if (call.type === 'function') return call.function;
  throw new TypeError("Give a tool_use block, a function_call item, or one of a chat message's tool_calls.");
}

/** Anthropic's API refuses a picture in an error, and a chat's tool message holds only text. */
export function takesPicture(call: ToolCall, failed: boolean): boolean {
  return call.type === 'function_call' || (call.type === 'tool_use' && !failed);
}

export function resultFor(call: ToolCall, { text, failed, picture }: Outcome): ToolResultIn[Shape] {
  if (call.type === 'function') return { role: 'tool', tool_call_id: call.id, content: text };
  if (call.type === 'tool_use') {
    const result = { type: 'tool_result', tool_use_id: call.id, is_error: failed } as const;
    if (!picture) return { ...result, content: text };
    const image = { type: 'image', source: { type: 'base64', ...picture } } as const;
    return { ...result, content: [{ type: 'text', text }, image] };
  }
  const result = { type: 'function_call_output', call_id: call.call_id } as const;
  if (!picture) return { ...result, output: text };
  const image_url = `data:${picture.media_type};base64,${picture.data}`;
  const image = { type: 'input_image', image_url, detail: 'auto' } as const;
  return { ...result, output: [{ type: 'input_text', text }, image] };
}
