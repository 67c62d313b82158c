// One server over streamable HTTP, where each client gets a context in a shared browser.
import fs from 'node:fs';
import path from 'node:path';
import { CHROMIUM_FLAGS, cleanEnvironment, IS_ROOT, VIEWPORT } from '../support/chromium.js';
import { freePort, loopbackClient } from '../support/http.js';
import { launch } from '../support/processes.js';
import { poll } from '../support/timing.js';
import { findPeerRef } from './refs.js';

const CLI = path.join(import.meta.dirname, '../node_modules/@playwright/mcp/cli.js');

/**
 * @param {import("../types.js").DriverSetup} setup
 * @returns {Promise<import("../types.js").Driver>}
 */
export async function startPlaywrightMcp({ chromium, scratch }) {
  const port = await freePort();
  const config = path.join(scratch, 'config.json');
  const browser = { browserName: 'chromium', launchOptions: { args: CHROMIUM_FLAGS } };
  fs.writeFileSync(config, JSON.stringify({ browser }));
  const args = [
    ...['--headless', '--isolated', IS_ROOT ? '--no-sandbox' : '--sandbox'],
    ...[`--config=${config}`, `--executable-path=${chromium}`],
    ...['--host=127.0.0.1', `--port=${port}`],
    `--viewport-size=${VIEWPORT.width}x${VIEWPORT.height}`,
    // The default is a 500 ms sleep after each action, which these pages do not need.
    '--timeout-settle=0',
    // Actions would write their snapshot to a file named by the time, which parallel clients can
    // share. Asking for it instead still takes one snapshot per step.
    '--snapshot-mode=none',
  ];
  const server = launch(process.execPath, [CLI, ...args], {
    cwd: scratch,
    // Our clients hold no stream on which to answer its pings.
    env: { ...cleanEnvironment(scratch), PLAYWRIGHT_MCP_PING_TIMEOUT_MS: '0' },
  });
  const isListening = () => {
    server.assertRunning();
    return server.log().includes('Listening on');
  };
  await poll('Playwright MCP', isListening, { everyMs: 20, limitMs: 30_000 });

  const request = loopbackClient(port);
  // The browser closes with its last client; this one spares every open a launch.
  const keeper = await connect(request);
  await keeper.callTool('browser_navigate', { url: 'about:blank' });
  return { open: async url => openSession(await connect(request), url), stop: server.terminate };
}

/** @param {ReturnType<typeof loopbackClient>} request */
async function connect(request) {
  /** @type {import("node:http").OutgoingHttpHeaders} */
  const headers = { accept: 'application/json, text/event-stream' };
  let lastId = 0;
  /** @param {object} message */
  const post = async message => {
    const reply = await request('POST', '/mcp', headers, { jsonrpc: '2.0', ...message });
    if (reply.status >= 300) throw new Error(`MCP answered ${reply.status}: ${reply.text}`);
    return reply;
  };
  const clientInfo = { name: 'bench', version: '1' };
  const params = { protocolVersion: '2025-03-26', capabilities: {}, clientInfo };
  const welcome = await post({ id: ++lastId, method: 'initialize', params });
  headers['mcp-session-id'] = welcome.headers['mcp-session-id'];
  await post({ method: 'notifications/initialized' });
  return {
    /** @type {(name: string, input: object) => Promise<string>} */
    async callTool(name, input) {
      const id = ++lastId;
      const { text } = await post({ id, method: 'tools/call', params: { name, arguments: input } });
      const answer = text
        .split('\n')
        .filter(line => line.startsWith('data: '))
        .map(line => JSON.parse(line.slice('data: '.length)))
        .find(message => message.id === id);
      if (!answer?.result || answer.result.isError) throw new Error(`${name}: ${text}`);
      return answer.result.content[0].text;
    },
    disconnect: () => request('DELETE', '/mcp', headers),
  };
}

/**
 * @param {Awaited<ReturnType<typeof connect>>} client
 * @param {string} url
 * @returns {Promise<import("../types.js").Session>}
 */
async function openSession({ callTool, disconnect }, url) {
  let latest = '';
  const snapshot = async () => {
    const reply = await callTool('browser_snapshot', {});
    return (latest = reply.match(/```yaml\n([^]*)\n```/)?.[1] ?? '');
  };
  /** @type {(tool: string, input: object) => Promise<string>} */
  const act = (tool, input) => callTool(tool, input).then(snapshot);
  return {
    openingText: await act('browser_navigate', { url }),
    snapshot,
    click: button => act('browser_click', { target: findPeerRef(latest, 'button', button) }),
    type: (field, text) => act('browser_type', { target: findPeerRef(latest, 'textbox', field), text }),
    async evaluate(expression) {
      const reply = await callTool('browser_evaluate', { function: `() => ${expression}` });
      return JSON.parse(reply.match(/^### Result\n([^\n]*)/m)?.[1] ?? 'null');
    },
    close: disconnect,
  };
}
