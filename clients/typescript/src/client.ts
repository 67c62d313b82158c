// What is done outside a session, and opening one.

import { type FeedOptions, type ResumableEvent, follow } from './feed.js';
import { type FileSource, type UploadOptions, download, upload } from './files.js';
import type { Shape, ToolCall, ToolCallIn, ToolIn, ToolResultIn } from './model-apis.js';
import { resultFor, toolIn } from './model-apis.js';
import type * as api from './openapi.js';
import { Page } from './page.js';
import { runTool } from './run-tool.js';
import { type RequestOptions, type TabyardOptions, Transport, segment } from './transport.js';
import type { Abortable, Options, SessionFilters } from './types.js';

export type { TabyardOptions };

type OpenOptions = Options<api.OpenSessionBody, 'url'>;
type OpenedPage = Page & { readonly opened: api.OpenSessionReply };

const TEXT_PART_CHARS = 500_000;

/** A client of one service. It needs no closing. */
export class Tabyard {
  readonly url: string;
  readonly #transport: Transport;

  constructor(options: TabyardOptions = {}) {
    if (typeof options !== 'object') throw new TypeError('Give an object: new Tabyard({ url, token }).');
    this.#transport = new Transport(options);
    this.url = this.#transport.url;
  }

  /** Opens a session. With `await using`, it closes with the block. */
  async open(url: string, { signal, ...options }: OpenOptions = {}): Promise<OpenedPage> {
    const opened = await this.request<api.OpenSessionReply>('POST', '/v1/sessions', { ...options, url }, { signal });
    return new Page(this.#transport, opened.session_id, opened) as OpenedPage;
  }

  /** Opens a session, and closes it when `use` ends. */
  async withPage<Result>(
    url: string,
    use: (page: OpenedPage) => Result | Promise<Result>,
    options?: OpenOptions,
  ): Promise<Result> {
    const page = await this.open(url, options);
    let result: Result;
    try {
      result = await use(page);
    } catch (error) {
      await page[Symbol.asyncDispose]();
      throw error;
    }
    await page.close();
    return result;
  }

  /** Attaches to a session that exists, without a call. */
  page(session_id: string): Page {
    return new Page(this.#transport, session_id);
  }

  /** All that match, newest first. `limit` is the size of a page. */
  sessions({ signal, ...query }: Options<SessionFilters> = {}): AsyncGenerator<api.SessionInfo, void> {
    return this.#transport.items('/v1/sessions', 'sessions', { query, signal });
  }

  /** Reads a page or a file in one call. A 404 page is read like any other, so check `http_status`. */
  fetch(url: string, { signal, ...options }: Options<api.FetchBody, 'url'> = {}): Promise<api.FetchReply> {
    return this.request('POST', '/v1/fetch', { ...options, url }, { signal });
  }

  /** The whole text of a fetch, whatever its `http_status`. `max_chars` is the size of a part. */
  async fetchText(url: string, options: Options<api.FetchBody, 'url' | 'formats'> = {}): Promise<string> {
    let [text, offset] = ['', options.offset];
    do {
      const part = await this.fetch(url, { max_chars: TEXT_PART_CHARS, ...options, offset });
      text += part.content ?? '';
      offset = part.next_offset ?? undefined;
    } while (offset !== undefined);
    return text;
  }

  /** Stores a file. */
  upload(file: FileSource, options: UploadOptions = {}): Promise<api.Uploaded> {
    return upload(this.#transport, file, options);
  }

  /** The content at a `file_path` or a `screenshot_path`, or of a `file_id`. */
  download(pathOrId: string, { signal }: Abortable = {}): Promise<Uint8Array> {
    return download(this.#transport, pathOrId, signal);
  }

  /** Makes a task token, for a model to hold. */
  createToken({ signal, ...bounds }: Options<api.NewToken> = {}): Promise<api.CreatedToken> {
    return this.request('POST', '/v1/tokens', bounds, { signal });
  }

  /** Ends a task token, and closes its sessions. */
  async deleteToken(token_id: string): Promise<void> {
    await this.request('DELETE', `/v1/tokens/${segment(token_id)}`);
  }

  /** The writes that wait for an answer. */
  async approvals(): Promise<api.Approval[]> {
    return (await this.request<api.ApprovalList>('GET', '/v1/approvals')).approvals;
  }

  /** Lets a held write leave, or refuses it. */
  async approve(approval_id: string, approve = true, note?: string): Promise<void> {
    await this.request('POST', `/v1/approvals/${segment(approval_id)}`, { approve, note });
  }

  /** Follows the tenant's feed for ever, from an event's `cursor` or from the oldest event. */
  events(cursor?: string, options: FeedOptions = {}): AsyncGenerator<ResumableEvent, void> {
    return follow(this.#transport, cursor, options);
  }

  /** The tools that this token may use, as a model API takes them. */
  async tools<In extends Shape>(shape: In, set: 'all' | 'core' = 'all'): Promise<ToolIn[In][]> {
    const { tools } = await this.request<api.FunctionList>('GET', '/v1/tools', undefined, { query: { set } });
    return tools.map(tool => toolIn(shape, tool) as ToolIn[In]);
  }

  /** Runs a model's call, and gives the result in that API's shape. A failure is a result too. */
  runTool(call: ToolCallIn['anthropic'], options?: Abortable): Promise<ToolResultIn['anthropic']>;
  runTool(call: ToolCallIn['openai'], options?: Abortable): Promise<ToolResultIn['openai']>;
  runTool(call: ToolCallIn['openai-chat'], options?: Abortable): Promise<ToolResultIn['openai-chat']>;
  runTool(call: ToolCall, options?: Abortable): Promise<ToolResultIn[Shape]>;
  async runTool(call: ToolCall, { signal }: Abortable = {}): Promise<ToolResultIn[Shape]> {
    return resultFor(call, await runTool(this.#transport, call, signal));
  }

  /** Calls any other route, such as `/v1/usage`, and gives its JSON as it is. */
  request<Reply = unknown>(method: string, path: string, body?: object, options?: RequestOptions): Promise<Reply> {
    return this.#transport.json(method.toUpperCase(), path, body, options);
  }
}
