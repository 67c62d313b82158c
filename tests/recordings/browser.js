// A browser on a DevTools pipe, set up as tabyard sets up its own, that notes each event as a line.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

// Those of src/browser/launch.rs that bear on events.
const FLAGS = [
  '--remote-debugging-pipe',
  '--no-startup-window',
  '--no-sandbox',
  '--no-proxy-server',
  '--host-resolver-rules=MAP foreign.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--disable-background-networking',
  '--site-per-process',
  '--disable-gpu',
  '--disable-back-forward-cache',
  '--disable-popup-blocking',
  '--disable-features=PaintHolding,HttpsUpgrades,SpareRendererForSitePerProcess,' +
    'LocalNetworkAccessChecks,RenderDocument',
];
const WORLD = 'tabyard';
const QUIET_MS = 1000;

// What src/cdp/events.rs reads, for the events that the state machines follow.
const STORAGE = 'storageId.storageKey storageId.isLocalStorage key newValue';
const ENDED = 'requestId timestamp errorText blockedReason';
const FIELDS = {
  'Target.attachedToTarget':
    'sessionId targetInfo.targetId targetInfo.type targetInfo.url targetInfo.title targetInfo.openerId',
  'Target.detachedFromTarget': 'sessionId',
  'Page.frameAttached': 'frameId parentFrameId',
  'Page.frameDetached': 'frameId reason',
  'Page.frameRequestedNavigation': 'frameId url disposition',
  'Page.frameStartedNavigating': 'frameId loaderId navigationType url',
  'Page.frameNavigated': 'frame.id frame.parentId frame.loaderId frame.url frame.urlFragment frame.unreachableUrl',
  'Page.navigatedWithinDocument': 'frameId url',
  'Page.frameStoppedLoading': 'frameId',
  'Page.windowOpen': 'url',
  'Runtime.executionContextCreated':
    'context.id context.uniqueId context.name context.origin context.auxData.frameId context.auxData.isDefault',
  'Runtime.executionContextDestroyed': 'executionContextUniqueId',
  'Runtime.executionContextsCleared': '',
  'Network.requestWillBeSent':
    'requestId loaderId frameId type request.url request.method request.headers.Referer ' +
    'timestamp redirectResponse.status',
  'Network.responseReceived': 'requestId response.status',
  'Network.loadingFinished': ENDED,
  'Network.loadingFailed': ENDED,
  'DOMStorage.domStorageItemAdded': STORAGE,
  'DOMStorage.domStorageItemUpdated': STORAGE,
  'DOMStorage.domStorageItemRemoved': STORAGE,
  'DOMStorage.domStorageItemsCleared': STORAGE,
};

function trim(params, fields) {
  const kept = {};
  for (const path of fields.split(' ').filter(Boolean)) {
    let [from, to] = [params, kept];
    const names = path.split('.');
    const last = names.pop();
    for (const name of names) {
      from = from?.[name];
      if (from) to = to[name] ??= {};
    }
    if (from) to[last] = last === 'timestamp' ? 0 : from[last];
  }
  return kept;
}

const autoAttach = (...types) => ({
  autoAttach: true,
  waitForDebuggerOnStart: true,
  flatten: true,
  filter: types.map(type => ({ type })),
});

export class Browser {
  lines = [];
  /** The protocol sessions of its tabs, in the order in which they opened. */
  tabs = [];
  #home = mkdtempSync(join(tmpdir(), 'recording-'));
  #waiting = new Map();
  #lastId = 0;
  #process;

  constructor(program) {
    const stdio = ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'];
    this.#process = spawn(program, [...FLAGS, `--user-data-dir=${this.#home}`], { stdio });
    let rest = '';
    this.#process.stdio[4].setEncoding('utf8').on('data', text => {
      const messages = (rest + text).split('\0');
      rest = messages.pop();
      messages.forEach(message => this.#receive(JSON.parse(message)));
    });
  }

  async openTab() {
    await this.call('Target.setAutoAttach', autoAttach('page', 'shared_worker', 'service_worker'));
    const { browserContextId } = await this.call('Target.createBrowserContext');
    await this.call('Browser.setDownloadBehavior', { behavior: 'allow', browserContextId, downloadPath: this.#home });
    await this.call('Target.createTarget', { url: 'about:blank', browserContextId });
    while (!this.lines.some(({ params }) => params.context?.name === WORLD)) await sleep(QUIET_MS);
    await this.settle();
  }

  call(method, params = {}, sessionId) {
    const id = ++this.#lastId;
    this.#process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return new Promise(resolve => this.#waiting.set(id, resolve));
  }

  async settle() {
    for (let seen = -1; seen !== this.lines.length; await sleep(QUIET_MS)) seen = this.lines.length;
  }

  async close() {
    this.call('Browser.close');
    await once(this.#process, 'exit');
    rmSync(this.#home, { recursive: true, maxRetries: 10 });
  }

  #receive({ id, result, method, params, sessionId }) {
    if (id) return this.#waiting.get(id)(result);
    if (method in FIELDS) this.lines.push({ on: sessionId, method, params: trim(params, FIELDS[method]) });
    if (method === 'Target.attachedToTarget') this.#prepare(params.sessionId, params.targetInfo.type);
  }

  // As src/page/tab/setup.rs does.
  #prepare(session, type) {
    const send = (method, params) => this.call(method, params, session);
    const hasFrames = !type.endsWith('worker');
    if (type === 'page') this.tabs.push(session);
    if (hasFrames) ['Page.enable', 'DOMStorage.enable'].forEach(method => send(method));
    send('Runtime.enable');
    send('Network.enable', { maxTotalBufferSize: 1, maxResourceBufferSize: 1, maxPostDataSize: 1 });
    send('Target.setAutoAttach', autoAttach('iframe', 'worker'));
    for (const worldName of hasFrames ? [WORLD, undefined] : []) {
      send('Page.addScriptToEvaluateOnNewDocument', { source: '0', worldName, runImmediately: true });
    }
    send('Runtime.runIfWaitingForDebugger');
  }
}
