// The members of Claude's browser toolset, on a session.

import {
  BetaAbstractBrowserToolset20260801,
  type BetaBrowserNavigateResult,
  type BetaBrowserToolsetOptions,
  type BetaScreenshotResult,
  type BetaToolRunContext,
  type BetaToolsetCallContext as Context,
  type BetaToolsetContent,
  ToolError,
} from '@anthropic-ai/sdk/helpers/beta/toolsets';
import type * as sdk from '@anthropic-ai/sdk/resources/beta';
import type { Command, HistoryStep, SnapshotBody, SnapshotReply } from '../openapi.js';
import type { Page } from '../page.js';
import { Browser, type Where, tabEntry } from './browser.js';
import { find } from './find.js';
import * as inputs from './inputs.js';
import { Press } from './press.js';
import { MAX_CHARS, type Viewport, readPage } from './read-page.js';
import { fromPage, fromUrl, idOf } from './refs.js';

export type TabyardToolsetOptions = Omit<BetaBrowserToolsetOptions, 'browserState'>;

type InTab = { tab_id?: string | null };
type Tab = sdk.BetaBrowserStateTabEntry;

const HISTORY: HistoryStep[] = ['back', 'forward', 'reload'];
/** The API takes nothing but the browser's state as their result. */
const TAB_MEMBERS = ['new_tab', 'list_tabs', 'switch_tab', 'close_tab'];
const DEFAULT_DEPTH = 15;
const MAX_SNAPSHOT_CHARS = 2_000_000;
const NOT_SENT_YET =
  'The page has got nothing yet: left_mouse_up sends the press with its release, as a click or a drag.';

/** Give it to the SDK's tool runner among the `tools`. The page stays yours to close. */
export class TabyardToolset extends BetaAbstractBrowserToolset20260801 {
  readonly #browser: Browser;
  #press: Press | undefined;
  #viewport: Viewport | undefined;

  constructor(page: Page, options: TabyardToolsetOptions = {}) {
    const browser = new Browser(page);
    super({ ...options, browserState: context => browser.state(context.signal ?? undefined) });
    this.#browser = browser;
  }

  /**
   * Adds the remarks to a result, once the SDK's pipeline has run. A member could not: a navigation and a picture have
   * no place for words, and events also come with the list of tabs, which is read after it.
   */
  override async run(context: BetaToolRunContext, toolUse: sdk.BetaToolUseBlock): Promise<BetaToolsetContent> {
    const remarks = () => this.#browser.takeRemarks().map(text => ({ type: 'text' as const, text }));
    try {
      const content = await super.run(context, toolUse);
      return TAB_MEMBERS.includes(toolUse.name) ? content : content.toSpliced(-1, 0, ...remarks());
    } catch (error) {
      if (!(error instanceof ToolError) || typeof error.content === 'string') throw error;
      throw new ToolError([...error.content, ...remarks()]);
    }
  }

  protected override async navigate(
    context: Context,
    input: sdk.BetaBrowserNavigateInput,
  ): Promise<BetaBrowserNavigateResult> {
    this.#dropPress();
    const history = HISTORY.find(step => step === input.url);
    const body = { ...where(context, input), ...(history ? { history } : { url: input.url }) };
    const { url, title, http_status } = await this.#browser.call('navigate', { ...body, snapshot_mode: 'none' });
    return { url: fromUrl(url), title: fromPage(title) || undefined, status: http_status ?? undefined };
  }

  protected override async screenshot(
    context: Context,
    input: sdk.BetaBrowserScreenshotInput,
  ): Promise<BetaScreenshotResult> {
    const { data, width, height } = await this.#browser.call('screenshot', { ...where(context, input), inline: true });
    this.#viewport = { width, height };
    return { data: data! };
  }

  protected override async zoom(context: Context, input: sdk.BetaBrowserZoomInput): Promise<BetaScreenshotResult> {
    if (!Array.isArray(input.region)) throw new ToolError('region is [x0, y0, x1, y1].');
    const body = { ...where(context, input), region: input.region, inline: true };
    return { data: (await this.#browser.call('screenshot', body)).data! };
  }

  protected override left_click(context: Context, input: sdk.BetaBrowserLeftClickInput): Promise<void> {
    return this.#act(context, input, inputs.click(input));
  }

  protected override right_click(context: Context, input: sdk.BetaBrowserRightClickInput): Promise<void> {
    return this.#act(context, input, inputs.click(input, { button: 'right' }));
  }

  protected override middle_click(context: Context, input: sdk.BetaBrowserMiddleClickInput): Promise<void> {
    return this.#act(context, input, inputs.click(input, { button: 'middle' }));
  }

  protected override double_click(context: Context, input: sdk.BetaBrowserDoubleClickInput): Promise<void> {
    return this.#act(context, input, inputs.click(input, { count: 2 }));
  }

  protected override triple_click(context: Context, input: sdk.BetaBrowserTripleClickInput): Promise<void> {
    return this.#act(context, input, inputs.click(input, { count: 3 }));
  }

  protected override hover(context: Context, input: sdk.BetaBrowserHoverInput): Promise<string | void> {
    return this.#moveTo(context, input);
  }

  protected override mouse_move(context: Context, input: sdk.BetaBrowserMouseMoveInput): Promise<string | void> {
    return this.#moveTo(context, input);
  }

  protected override left_click_drag(context: Context, input: sdk.BetaBrowserLeftClickDragInput): Promise<void> {
    return this.#act(context, input, {
      action: 'drag',
      at: inputs.pointOf(input.from),
      to: inputs.pointOf(input.target),
    });
  }

  protected override left_mouse_down(context: Context, input: sdk.BetaBrowserLeftMouseDownInput): string {
    this.#dropPress();
    this.#press = new Press(inputs.pointOf(input.target), where(context, input).tab_id);
    return NOT_SENT_YET;
  }

  protected override async left_mouse_up(context: Context, input: sdk.BetaBrowserLeftMouseUpInput): Promise<string> {
    const press = this.#press;
    if (!press) throw new ToolError('The button is not down. Use left_mouse_down first.');
    const command = press.releaseAt(inputs.pointOf(input.target));
    this.#press = undefined;
    await this.#act(context, { tab_id: press.tab_id ?? input.tab_id }, command);
    return `The press and its release were sent as a ${command.action}.`;
  }

  protected override scroll(context: Context, input: sdk.BetaBrowserScrollInput): Promise<void> {
    return this.#act(context, input, inputs.scroll(input));
  }

  protected override scroll_to(context: Context, input: sdk.BetaBrowserScrollToInput): Promise<void> {
    return this.#act(context, input, { action: 'scrollto', ref: idOf(input.target?.ref) });
  }

  protected override type_(context: Context, input: sdk.BetaBrowserTypeInput): Promise<void> {
    return this.#act(context, input, { action: 'type', value: inputs.textOf(input.text, 'text') });
  }

  protected override key(context: Context, input: sdk.BetaBrowserKeyInput): Promise<void> {
    return this.#act(context, input, ...inputs.keypresses(input));
  }

  protected override hold_key(context: Context, input: sdk.BetaBrowserHoldKeyInput): Promise<void> {
    const [key, hold_ms] = [inputs.textOf(input.text, 'text'), inputs.millisecondsOf(input.duration)];
    return this.#act(context, input, { action: 'keypress', key, hold_ms });
  }

  protected override form_input(context: Context, input: sdk.BetaBrowserFormInputInput): Promise<void> {
    return this.#act(context, input, inputs.formInput(input));
  }

  protected override async wait(context: Context, input: sdk.BetaBrowserWaitInput): Promise<void> {
    const ms = inputs.millisecondsOf(input.duration);
    await this.#browser.act([{ action: 'wait', ms }], where(context, input));
    this.#press?.wait(ms);
  }

  protected override async read_page(context: Context, input: sdk.BetaBrowserReadPageInput): Promise<string> {
    const { filter, ref } = input;
    if (filter && !['all', 'interactive'].includes(filter)) throw new ToolError('filter is "interactive" or "all".');
    const depth = inputs.numberOf(input.depth ?? DEFAULT_DEPTH, 'depth', 1, Infinity);
    const viewport = filter || ref ? undefined : await this.#measure(where(context, input));
    const { snapshot, truncated } = await this.#look({
      ...where(context, input),
      scope: ref ? idOf(ref) : undefined,
      interactive_only: filter === 'interactive',
      boxes: viewport !== undefined,
    });
    return readPage(snapshot, !truncated, depth, viewport);
  }

  protected override async find(context: Context, input: sdk.BetaBrowserFindInput): Promise<string> {
    const query = inputs.textOf(input.query, 'query');
    const { snapshot, truncated } = await this.#look(where(context, input));
    return find(snapshot, !truncated, query);
  }

  protected override async get_page_text(context: Context, input: sdk.BetaBrowserGetPageTextInput): Promise<string> {
    const body = { ...where(context, input), main_content: true, max_chars: MAX_CHARS };
    const { content, next_offset } = await this.#browser.call('read', body);
    const cut = next_offset ? '\n[... cut: the text goes on; use find, or read_page with a ref]' : '';
    return fromPage(content ?? '') + cut;
  }

  protected override async new_tab(context: Context): Promise<Tab> {
    const body = { ...where(context, {}), url: 'about:blank', snapshot_mode: 'none' } as const;
    return this.#select(context, (await this.#browser.call('open_tab', body)).tab_id);
  }

  protected override async list_tabs(context: Context): Promise<Tab[]> {
    return (await this.#browser.call('list_tabs', where(context, {}))).tabs.map(tabEntry);
  }

  protected override switch_tab(context: Context, input: sdk.BetaBrowserSwitchTabInput): Promise<Tab> {
    return this.#select(context, inputs.textOf(input.tab_id, 'tab_id'));
  }

  protected override async close_tab(context: Context, input: sdk.BetaBrowserCloseTabInput): Promise<void> {
    this.#dropPress();
    await this.#browser.call('close_tab', where(context, { tab_id: inputs.textOf(input.tab_id, 'tab_id') }));
  }

  #act(context: Context, input: InTab, ...commands: Command[]): Promise<void> {
    this.#dropPress();
    return this.#browser.act(commands, where(context, input));
  }

  async #moveTo(context: Context, input: sdk.BetaBrowserHoverInput): Promise<string | void> {
    const place = inputs.placeOf(input.target);
    if (!this.#press || !place.at) return this.#act(context, input, { action: 'hover', ...place });
    this.#press.moveTo(place.at);
    return NOT_SENT_YET;
  }

  /** After other input, the press might land on something that the model never meant. */
  #dropPress(): void {
    if (this.#press) this.#browser.remark('The press of left_mouse_down was dropped, and the page never got it.');
    this.#press = undefined;
  }

  async #select(context: Context, tab_id: string): Promise<Tab> {
    this.#dropPress();
    const { tabs } = await this.#browser.call('select_tab', where(context, { tab_id }));
    return tabEntry(tabs.find(tab => tab.active)!);
  }

  async #look(body: SnapshotBody & Where): Promise<SnapshotReply> {
    const whole = { offset: 0, max_chars: MAX_SNAPSHOT_CHARS, include_refs: false };
    const reply = await this.#browser.call('snapshot', { ...body, ...whole });
    if (reply.dialog) throw new ToolError('The page cannot be read, since a dialog is open.');
    return reply;
  }

  /** Only a picture tells the viewport's size. Where there is none to be had, the whole page is read. */
  async #measure(where: Where): Promise<Viewport | undefined> {
    this.#viewport ??= await this.#browser.call('screenshot', { ...where, format: 'jpeg' }).catch(() => undefined);
    return this.#viewport;
  }
}

function where({ signal }: Context, { tab_id }: InTab): Where {
  return { signal: signal ?? undefined, tab_id: tab_id || undefined };
}
