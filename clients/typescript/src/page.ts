/// <reference lib="esnext.disposable" preserve="true" />
// What is done in a session.

import { TabyardError, batchError } from './error.js';
import { type FileSource, type UploadOptions, download, upload } from './files.js';
import type * as api from './openapi.js';
import { type Transport, segment } from './transport.js';
import type { Abortable, BodyOf, Options, ReplyOf, ToolName } from './types.js';

type ActOptions = Options<api.ActBody, 'commands'>;
type AnyBody = Abortable & Partial<Pick<api.ActBody, 'snapshot_mode' | 'continue_on_error'>>;

/** A session. An `element` is an id such as `el_7`, or visible text. */
export class Page implements AsyncDisposable {
  readonly session_id: string;
  /** The reply of the open. Undefined for a session that was attached to. */
  readonly opened: api.OpenSessionReply | undefined;
  /** The latest that a reply or an error carried. After `snapshot_mode: 'diff'` it holds only the changes. */
  snapshot: string;
  readonly #transport: Transport;
  readonly #path: string;

  /** Get one from a client's `open`, `withPage` or `page`. */
  constructor(transport: Transport, session_id: string, opened?: api.OpenSessionReply) {
    this.session_id = session_id;
    this.opened = opened;
    this.snapshot = opened?.snapshot ?? '';
    this.#transport = transport;
    this.#path = `/v1/sessions/${segment(session_id)}`;
  }

  /** It succeeds also when the site refuses what the click sent, so read `writes`. */
  click(element: string, options?: Options<api.ClickBody, 'element'>): Promise<api.ClickReply> {
    return this.call('click', { ...options, element });
  }

  /** Types `text`, or a stored `secret`. */
  type(element: string, text?: string, options?: Options<api.TypeBody, 'element' | 'text'>): Promise<api.TypeReply> {
    return this.call('type', { ...options, element, text });
  }

  /** Runs a batch. If a command fails, it throws an error with the `results`, unless `continue_on_error`. */
  act(commands: api.Command[], options?: ActOptions): Promise<api.ActReply> {
    return this.call('act', { ...options, commands });
  }

  /** Stores a file, and hands it to a file input, a button that asks for one, or a drop zone. */
  async upload(element: string, file: FileSource, options: UploadOptions & ActOptions = {}): Promise<api.ActReply> {
    const { name, ...rest } = options;
    const { file_id } = await upload(this.#transport, file, { name, signal: rest.signal });
    return this.act([{ action: 'upload', element, file_ids: [file_id] }], rest);
  }

  dialog(accept: boolean, options?: Options<api.DialogBody, 'accept'>): Promise<api.DialogReply> {
    return this.call('dialog', { ...options, accept });
  }

  /** Goes to `url`, or takes a step in the `history`. */
  navigate(url?: string, options?: Options<api.NavigateBody, 'url'>): Promise<api.NavigateReply> {
    return this.call('navigate', { ...options, url });
  }

  followLink(element: string, options: Options<api.FollowLinkBody, 'element'>): Promise<api.FollowLinkReply> {
    return this.call('follow_link', { ...options, element });
  }

  /** Takes a new snapshot. */
  look(options?: Options<api.SnapshotBody>): Promise<api.SnapshotReply> {
    return this.call('snapshot', options);
  }

  /** Searches the page for `text`, or for a `regex`. */
  find(text?: string, options?: Options<api.FindBody, 'text'>): Promise<api.FindReply> {
    return this.call('find', { ...options, text });
  }

  read(options?: Options<api.ReadBody>): Promise<api.ReadReply> {
    return this.call('read', options);
  }

  readFile(file_id: string, options?: Options<api.ReadFileBody, 'file_id'>): Promise<api.ReadFileReply> {
    return this.call('read_file', { ...options, file_id });
  }

  /** The picture itself. `call('screenshot')` gives the reply, with its `note` and `events`. */
  async screenshot(options?: Options<api.ScreenshotBody, 'inline'>): Promise<Uint8Array> {
    return download(this.#transport, (await this.call('screenshot', options)).screenshot_path, options?.signal);
  }

  /** The PDF itself. `call('pdf')` gives the reply, with its `note` and `events`. */
  async pdf(options?: Options<api.PdfBody>): Promise<Uint8Array> {
    return download(this.#transport, (await this.call('pdf', options)).file_path, options?.signal);
  }

  openTab(url: string, options?: Options<api.OpenTabBody, 'url'>): Promise<api.OpenTabReply> {
    return this.call('open_tab', { ...options, url });
  }

  listTabs(options?: Options<api.ListTabsBody>): Promise<api.ListTabsReply> {
    return this.call('list_tabs', options);
  }

  selectTab(tab_id: string, options?: Options<api.SelectTabBody, 'tab_id'>): Promise<api.SelectTabReply> {
    return this.call('select_tab', { ...options, tab_id });
  }

  closeTab(tab_id?: string, options?: Options<api.CloseTabBody, 'tab_id'>): Promise<api.CloseTabReply> {
    return this.call('close_tab', { ...options, tab_id });
  }

  console(options?: Options<api.ConsoleBody>): Promise<api.ConsoleReply> {
    return this.call('console', options);
  }

  network(options?: Options<api.NetworkBody>): Promise<api.NetworkReply> {
    return this.call('network', options);
  }

  evaluate(expression: string, options?: Options<api.EvaluateBody, 'expression'>): Promise<api.EvaluateReply> {
    return this.call('evaluate', { ...options, expression });
  }

  storageState(options?: Options<api.StorageStateBody>): Promise<api.StorageStateReply> {
    return this.call('storage_state', options);
  }

  askHuman(message: string, options?: Options<api.AskHumanBody, 'message'>): Promise<api.AskHumanReply> {
    return this.call('ask_human', { ...options, message });
  }

  /** Runs any tool by its name. */
  call<Name extends ToolName>(tool: Name, body?: BodyOf<Name> & Abortable): Promise<ReplyOf<Name>>;
  async call(tool: string, { signal, ...body }: AnyBody = {}): Promise<unknown> {
    let reply: api.ActReply;
    try {
      reply = await this.#transport.json('POST', `${this.#path}/${segment(tool)}`, body, { signal });
    } catch (error) {
      if (error instanceof TabyardError) this.#keepSnapshot(error.page?.snapshot, body);
      throw error;
    }
    this.#keepSnapshot(reply.snapshot, body);
    if (tool === 'act' && !reply.success && !body.continue_on_error) throw batchError(reply);
    return reply;
  }

  /** The whole timeline, also after the session's end. `limit` is the size of a page. */
  steps({ signal, limit }: Abortable & { limit?: number } = {}): AsyncGenerator<api.Step, void> {
    return this.#transport.items(`${this.#path}/timeline`, 'steps', { query: { limit }, signal });
  }

  /** Gives up the browser until the next call. The end of a block closes a parked session too. */
  park(): Promise<api.Parked> {
    return this.#transport.json('POST', `${this.#path}/park`);
  }

  /** Closing a session that has ended is no error. Undefined if the service no longer knows it. */
  async close(): Promise<api.Closed | undefined> {
    try {
      return await this.#transport.json('DELETE', this.#path);
    } catch (error) {
      if (error instanceof TabyardError && ['session_closed', 'session_not_found'].includes(error.code)) return;
      throw error;
    }
  }

  /** A failed close is only a warning here: this is not told whether the block threw, and would hide its error. */
  async [Symbol.asyncDispose](): Promise<void> {
    try {
      await this.close();
    } catch (error) {
      process.emitWarning(`Session ${this.session_id} could not be closed: ${String(error)}`, 'TabyardWarning');
    }
  }

  #keepSnapshot(snapshot: string | null | undefined, body: AnyBody): void {
    // An empty one is that of a blank page, unless none was asked for.
    if (snapshot || (snapshot === '' && body.snapshot_mode !== 'none')) this.snapshot = snapshot;
  }
}
