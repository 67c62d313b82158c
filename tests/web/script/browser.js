// Runs the page script alone: a Chromium, a loopback server for the case pages, and no service.

import { once } from 'node:events';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, extname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { bundles } from './bundle.js';

export const CASE_FOLDER = fileURLToPath(new URL('../../cases/pages/', import.meta.url));
export const CASE_PAGES = readdirSync(CASE_FOLDER).filter(name => name.endsWith('.html'));

const WORLD = 'tabyard';
const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

/** Keeps a page as it is when it has loaded, so that reading it gives the same text each time. */
function standStill() {
  let seed = 1;
  Math.random = () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
  for (const name of ['setTimeout', 'setInterval', 'requestAnimationFrame', 'requestIdleCallback'])
    window[name] = () => 0;
  window.fetch = () => new Promise(() => {});
  window.EventSource = window.Worker = class extends EventTarget {};
  indexedDB.open = () => new EventTarget();
  XMLHttpRequest.prototype.send = () => {};
  navigation.addEventListener('navigate', event => event.preventDefault());
}

function findBrowser() {
  const names = [process.env.TABYARD_CHROMIUM, 'chromium-headless-shell', 'chromium', 'google-chrome'].filter(Boolean);
  const places = names.flatMap(name => process.env.PATH.split(delimiter).map(folder => resolve(folder, name)));
  const found = places.find(existsSync);
  if (!found) throw new Error('no browser found: install chromium-headless-shell, or set TABYARD_CHROMIUM');
  return found;
}

function serve(folder, written) {
  return createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, 'http://page').pathname);
    const file = join(folder, path);
    const body = written.get(path) ?? (extname(file) && existsSync(file) ? readFileSync(file) : undefined);
    const headers = existsSync(`${file}.headers`) ? readFileSync(`${file}.headers`, 'utf8').trim().split('\n') : [];
    response.writeHead(body === undefined ? 404 : 200, {
      'content-type': TYPES[extname(path)] ?? 'text/plain',
      ...Object.fromEntries(headers.map(line => line.split(/: (.*)/))),
    });
    response.end(body);
  }).listen(0, '127.0.0.1');
}

/** One tab, which shows one page after another. With `isLive`, their timers and requests run. */
export async function openTab({ folder = CASE_FOLDER, isLive = false, scripts } = {}) {
  scripts ??= await bundles();
  const written = new Map();
  const server = serve(folder, written);
  await once(server, 'listening');
  const site = `http://127.0.0.1:${server.address().port}`;
  const args = [
    '--host-resolver-rules=MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    '--no-proxy-server',
  ];
  const browser = await chromium.launch({ executablePath: findBrowser(), args });
  const page = await browser.newPage();
  const protocol = await page.context().newCDPSession(page);
  let world;
  const { frameTree } = await protocol.send('Page.getFrameTree');
  protocol.on('Runtime.executionContextCreated', ({ context }) => {
    if (context.name === WORLD && context.auxData.frameId === frameTree.frame.id) world = context.uniqueId;
  });
  await protocol.send('Page.enable');
  await protocol.send('Runtime.enable');
  await protocol.send('Page.addScriptToEvaluateOnNewDocument', { source: scripts['boot.js'], worldName: WORLD });
  await protocol.send('Page.addScriptToEvaluateOnNewDocument', { source: scripts['hook.js'] });
  if (!isLive) {
    await protocol.send('Page.addScriptToEvaluateOnNewDocument', { source: `(${standStill})()` });
    await protocol.send('Animation.setPlaybackRate', { playbackRate: 0 });
  }

  async function evaluate(expression) {
    const options = { expression, uniqueContextId: world, awaitPromise: true, returnByValue: true };
    const { result, exceptionDetails } = await protocol.send('Runtime.evaluate', options);
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  const CALL = `async (name, request = {}) => JSON.parse(await tabyard.call(name, { scope: null, ...request })).answer.given`;
  const tab = {
    page,
    protocol,
    site,
    /** Shows a file of the folder. */
    async visit(name) {
      await page.goto(`${site}/${name}`);
      await evaluate(scripts['main.js'] ?? '');
    },
    /** Shows a page with this HTML. `files` are served beside it, by their paths. */
    async show(html, files = {}) {
      for (const [path, text] of Object.entries(files)) written.set(path, text);
      written.set('/shown.html', `<!doctype html><meta charset=utf-8>${html}`);
      await tab.visit('shown.html');
    },
    /** Runs a function in the script's world. It gets `call`, which is as the one below, and the argument. */
    run: (task, argument) => evaluate(`(${task})(${CALL}, ${JSON.stringify(argument)})`),
    /** One of the calls that the service makes. */
    call: (name, request) => tab.run((call, [name, request]) => call(name, request), [name, request ?? {}]),
    async close() {
      await browser.close();
      server.close();
    },
  };
  return tab;
}
