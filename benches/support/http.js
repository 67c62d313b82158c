import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';

const REQUEST_LIMIT_MS = 120_000;

/** @typedef {{status: number, headers: http.IncomingHttpHeaders, text: string}} Reply */

/**
 * A keep-alive JSON client. `fetch` would add about a millisecond to every call.
 * @param {number} port
 */
export function loopbackClient(port) {
  const agent = new http.Agent({ keepAlive: true });
  /**
   * @param {string} method
   * @param {string} path
   * @param {http.OutgoingHttpHeaders} [headers]
   * @param {object} [body]
   * @returns {Promise<Reply>}
   */
  return (method, path, headers = {}, body = undefined) =>
    new Promise((resolve, reject) => {
      const request = http.request({ host: '127.0.0.1', port, agent, method, path, headers });
      if (body) request.setHeader('content-type', 'application/json');
      request.setTimeout(REQUEST_LIMIT_MS, () => request.destroy(new Error(`${path} timed out`)));
      request.on('error', reject).on('response', response => {
        let text = '';
        response.setEncoding('utf8').on('data', chunk => (text += chunk));
        response.on('error', reject).on('end', () => {
          resolve({ status: response.statusCode ?? 0, headers: response.headers, text });
        });
      });
      request.end(body && JSON.stringify(body));
    });
}

/** @param {net.Server} server */
export async function listenOnLoopback(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return /** @type {net.AddressInfo} */ (server.address()).port;
}

export async function freePort() {
  const server = net.createServer();
  const port = await listenOnLoopback(server);
  await once(server.close(), 'close');
  return port;
}
