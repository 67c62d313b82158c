export { Tabyard, type TabyardOptions } from './client.js';
export { TabyardError } from './error.js';
export type { FeedOptions, ResumableEvent } from './feed.js';
export type { FileSource } from './files.js';
export type { Shape, ToolCall, ToolIn, ToolResultIn } from './model-apis.js';
export type * from './openapi.js';
export { Page } from './page.js';
export type { BodyOf, Options, ReplyOf, ToolName } from './types.js';
