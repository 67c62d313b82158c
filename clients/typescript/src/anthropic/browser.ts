// A session as the toolset has it: every call goes through here, so that nothing that a reply says is lost.

import { type BetaBrowserState, ToolError } from '@anthropic-ai/sdk/helpers/beta/toolsets';
import type { BetaBrowserStateChange, BetaBrowserStateTabEntry } from '@anthropic-ai/sdk/resources/beta';
import { randomUUID } from 'node:crypto';
import { TabyardError } from '../error.js';
import type { Command, Event, TabSummary } from '../openapi.js';
import type { Page } from '../page.js';
import type { Abortable, BodyOf, ReplyOf, ToolName } from '../types.js';
import { OpenDialog } from './dialogs.js';
import { shortened } from './outline.js';
import { fromPage, fromService, fromUrl } from './refs.js';
import { type AnyReply, failureText, remarksOn } from './remarks.js';

/** Which tab a call is for, if not the active one. */
export type Where = Abortable & { tab_id?: string };

const MAX_REMARK_CHARS = 2000;

export class Browser {
  readonly #page: Page;
  readonly #remarks = new Set<string>();
  readonly #changes: BetaBrowserStateChange[] = [];
  readonly #dialogs = new Map<string, OpenDialog>();
  #tabs: TabSummary[] = [];

  constructor(page: Page) {
    this.#page = page;
  }

  async call<Name extends ToolName>(tool: Name, body: BodyOf<Name> & Where): Promise<ReplyOf<Name>> {
    try {
      const reply = await this.#page.call(tool, body);
      this.#notice(reply as AnyReply);
      return reply;
    } catch (error) {
      if (!(error instanceof TabyardError)) throw error;
      this.#notice({ ...error.page, results: error.results, writes: error.writes });
      if (error.code === 'dialog_open' && !error.page) await this.#learnOfDialog(body);
      throw new ToolError(fromService(failureText(error)));
    }
  }

  async act(commands: Command[], where: Where): Promise<void> {
    const tab_id = where.tab_id ?? this.#tabs.find(tab => tab.active)?.tab_id ?? '';
    const dialog = this.#dialogs.get(tab_id);
    const batch = dialog?.through(commands) ?? commands;
    if (batch.length === 0) return this.remark('The text is kept for the prompt dialog. The key Enter sends it.');
    const answer = batch[0]?.action === 'dialog' ? batch[0] : undefined;
    if (answer) this.#dialogs.delete(tab_id);
    await this.call('act', { ...where, ...(answer && { tab_id }), commands: batch, snapshot_mode: 'none' });
    if (answer) this.remark(`The dialog was ${answer.accept ? 'accepted' : 'dismissed'}.`);
  }

  /** It never throws, since the SDK would end the run. */
  async state(signal: AbortSignal | undefined): Promise<BetaBrowserState> {
    try {
      this.#tabs = (await this.call('list_tabs', { signal })).tabs;
    } catch (error) {
      this.remark(`The list of tabs may be out of date. ${error instanceof Error ? error.message : String(error)}`);
    }
    return { tabs: this.#tabs.map(tabEntry), state_changes: this.#changes.splice(0) };
  }

  remark(text: string): void {
    this.#remarks.add(shortened(fromService(text), MAX_REMARK_CHARS));
  }

  takeRemarks(): string[] {
    const remarks = [...this.#remarks];
    this.#remarks.clear();
    return remarks;
  }

  #notice(reply: AnyReply & { tabs?: TabSummary[] }): void {
    for (const remark of remarksOn(reply)) this.remark(remark);
    this.#changes.push(...(reply.events ?? []).flatMap(changesFor));
    this.#tabs = reply.tabs ?? this.#tabs;
    if (!reply.tab_id) return;
    const known = this.#dialogs.get(reply.tab_id)?.dialog;
    if (!reply.dialog) this.#dialogs.delete(reply.tab_id);
    else if (known?.message !== reply.dialog.message) this.#dialogs.set(reply.tab_id, new OpenDialog(reply.dialog));
  }

  /** It may have opened between two calls, and the refusal does not hold it. */
  async #learnOfDialog({ tab_id, signal }: Where): Promise<void> {
    this.#notice(await this.#page.look({ tab_id, signal, snapshot_mode: 'none' }).catch(() => ({})));
  }
}

export function tabEntry({ tab_id, url, title, active }: TabSummary): BetaBrowserStateTabEntry {
  return { tab_id, url: fromUrl(url), title: fromPage(title), active };
}

/** The service does not say where a download came from, so its `url` is the stored file's path. */
function changesFor({ type, tab_id, file_id, file_path, size, detail }: Event): BetaBrowserStateChange[] {
  if (type === 'tab_opened' && tab_id) return [{ type, tab_id }];
  if (type === 'download' && file_id && file_path) {
    return [{ type: 'download_completed', download_id: file_id, url: file_path, size_bytes: size }];
  }
  if (type !== 'download_failed') return [];
  return [{ type, download_id: randomUUID(), url: 'about:blank', error: fromService(detail ?? '') }];
}
