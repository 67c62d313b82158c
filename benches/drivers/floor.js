// The least that the DevTools protocol needs for each step: no checks, no settling, text only.
import { once } from 'node:events';
import { Channel } from '../support/channel.js';
import { CHROMIUM_FLAGS, cleanEnvironment, VIEWPORT } from '../support/chromium.js';
import { launch } from '../support/processes.js';

const PAGE_TEXT = 'document.body.innerText';
const TEXT_AT_NEXT_FRAME = `new Promise(requestAnimationFrame).then(() => ${PAGE_TEXT})`;
const BUTTON_CENTRES = `Object.fromEntries([...document.querySelectorAll("button")].map((button) => {
  const { x, y, width, height } = button.getBoundingClientRect();
  return [button.textContent, { x: x + width / 2, y: y + height / 2 }];
}))`;

/**
 * @param {import("../types.js").DriverSetup} setup
 * @returns {Promise<import("../types.js").Driver>}
 */
export async function startFloor({ chromium, scratch }) {
  const flags = ['--headless', '--remote-debugging-pipe', `--user-data-dir=${scratch}/profile`];
  const browser = launch(chromium, [...flags, ...CHROMIUM_FLAGS], {
    env: cleanEnvironment(scratch),
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  const [, , , commands, replies] = /** @type {any[]} */ (browser.child.stdio);
  const pipe = new Channel(replies, commands, { delimiter: '\0', idType: Number });
  const warm = [await createBlankTab(pipe)];
  let refilling = false;

  function refill() {
    if (refilling || warm.length > 0) return;
    refilling = true;
    createBlankTab(pipe)
      .then(tab => warm.push(tab))
      .catch(() => {}) // The next open creates its own tab, and reports the cause.
      .finally(() => (refilling = false));
  }

  return {
    async open(url) {
      const tab = warm.pop() ?? (await createBlankTab(pipe));
      await tab.navigate(url);
      const openingText = await tab.evaluate(PAGE_TEXT);
      refill();
      return toSession(tab, openingText);
    },
    stop() {
      commands.end();
      return browser.exited;
    },
  };
}

/** @param {Channel} pipe */
async function createBlankTab(pipe) {
  /** @type {(method: string, params?: object, sessionId?: string) => Promise<any>} */
  const call = async (method, params, sessionId) => {
    const reply = await pipe.request({ method, params, sessionId });
    const failure = reply.error?.message ?? reply.result.errorText;
    if (failure) throw new Error(`${method}: ${failure}`);
    return reply.result;
  };
  const context = await call('Target.createBrowserContext');
  const target = await call('Target.createTarget', { url: 'about:blank', ...context, ...VIEWPORT });
  const { sessionId } = await call('Target.attachToTarget', { ...target, flatten: true });
  await call('Page.enable', {}, sessionId);
  const tab = {
    /** @type {(method: string, params: object) => Promise<any>} */
    send: (method, params) => call(method, params, sessionId),
    /** @param {string} url */
    navigate: url =>
      Promise.all([once(pipe, `${sessionId} Page.domContentEventFired`), tab.send('Page.navigate', { url })]),
    /** @param {string} expression */
    async evaluate(expression) {
      const options = { expression, returnByValue: true, awaitPromise: true };
      const { result, exceptionDetails } = await tab.send('Runtime.evaluate', options);
      if (exceptionDetails) throw new Error(result.description);
      return result.value;
    },
    dispose: () => call('Target.disposeBrowserContext', context),
  };
  // Waits for the renderer, so that a warm tab is warm and the blank page's events are over.
  await tab.evaluate('0');
  return tab;
}

/**
 * @param {Awaited<ReturnType<typeof createBlankTab>>} tab
 * @param {string} openingText
 * @returns {import("../types.js").Session}
 */
function toSession(tab, openingText) {
  /** @type {Record<string, {x: number, y: number}> | undefined} */
  let centres;
  return {
    openingText,
    snapshot: () => tab.evaluate(PAGE_TEXT),
    async click(button) {
      centres ??= await tab.evaluate(BUTTON_CENTRES);
      const pointer = { ...centres?.[button], button: 'left', clickCount: 1 };
      await Promise.all([
        tab.send('Input.dispatchMouseEvent', { type: 'mousePressed', ...pointer }),
        tab.send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...pointer }),
      ]);
      return tab.evaluate(TEXT_AT_NEXT_FRAME);
    },
    async type(field, text) {
      await tab.evaluate(`document.getElementsByName(${JSON.stringify(field)})[0].focus()`);
      await tab.send('Input.insertText', { text });
      return tab.evaluate(TEXT_AT_NEXT_FRAME);
    },
    evaluate: tab.evaluate,
    close: tab.dispose,
  };
}
