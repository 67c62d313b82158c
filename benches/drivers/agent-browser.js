// A session is a daemon with its own browser. Its socket spares each call the start of the CLI.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { Channel } from '../support/channel.js';
import { CHROMIUM_FLAGS, cleanEnvironment } from '../support/chromium.js';
import { launch } from '../support/processes.js';
import { poll } from '../support/timing.js';
import { findPeerRef } from './refs.js';

const BINARY = path.join(import.meta.dirname, `../node_modules/agent-browser/bin/agent-browser-linux-${process.arch}`);

/**
 * @param {import("../types.js").DriverSetup} setup
 * @returns {Promise<import("../types.js").Driver>}
 */
export async function startAgentBrowser({ chromium, scratch }) {
  // The package's install script, which we do not run, would do this.
  fs.chmodSync(BINARY, 0o755);
  const env = {
    ...cleanEnvironment(scratch),
    AGENT_BROWSER_DAEMON: '1',
    AGENT_BROWSER_SOCKET_DIR: scratch,
    AGENT_BROWSER_EXECUTABLE_PATH: chromium,
    AGENT_BROWSER_ARGS: CHROMIUM_FLAGS.join(','),
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
  };
  /** @type {ReturnType<typeof launch>[]} */
  const daemons = [];
  let stopped = false;
  return {
    async open(url) {
      if (stopped) throw new Error('the driver has stopped');
      const name = `s${daemons.length}`;
      const daemon = launch(BINARY, [], { cwd: scratch, env: { ...env, AGENT_BROWSER_SESSION: name } });
      daemons.push(daemon);
      const reach = () => {
        daemon.assertRunning();
        const socket = net.connect(path.join(scratch, `${name}.sock`));
        return once(socket, 'connect').then(
          () => socket,
          () => undefined,
        );
      };
      return openSession(await poll('the daemon', reach, { everyMs: 1, limitMs: 30_000 }), url);
    },
    stop() {
      stopped = true;
      return Promise.all(daemons.map(daemon => daemon.terminate()));
    },
  };
}

/**
 * @param {net.Socket} socket
 * @param {string} url
 * @returns {Promise<import("../types.js").Session>}
 */
async function openSession(socket, url) {
  const channel = new Channel(socket, socket, { delimiter: '\n', idType: String });
  /** @type {(action: string, fields?: object) => Promise<any>} */
  const send = async (action, fields) => {
    const reply = await channel.request({ action, ...fields });
    if (!reply.success) throw new Error(`${action}: ${reply.error}`);
    return reply.data;
  };
  let latest = '';
  const snapshot = async () => (latest = (await send('snapshot')).snapshot);
  /** @type {(role: string, name: string) => {selector: string}} */
  const locate = (role, name) => ({ selector: `@${findPeerRef(latest, role, name)}` });
  await send('navigate', { url, waitUntil: 'domcontentloaded' });
  return {
    openingText: await snapshot(),
    snapshot,
    click: button => send('click', locate('button', button)).then(snapshot),
    type: (field, value) => send('fill', { ...locate('textbox', field), value }).then(snapshot),
    evaluate: async script => (await send('evaluate', { script })).result,
    close: () => send('close').finally(() => socket.destroy()),
  };
}
