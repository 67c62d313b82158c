// A loopback proxy in front of one application. It keeps what the application is sent, with no help from tabyard.

import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';

/** @typedef {{ method: string, url: string, type: string, body: Buffer, isPage: boolean }} Received */

const HOST = '127.0.0.1';

export class Recorder {
  /** @type {Received[]} In the order in which they were complete. */
  requests = [];
  /** @type {string[]} The HTML that the application has sent. */
  pages = [];
  /** A form that is posted is then kept, and not passed on. */
  holdsForms = false;
  port = 0;
  /** @type {Set<import('node:net').Socket>} */
  #sockets = new Set();
  #server = createServer();

  /** @param {number} target The application's port. */
  static async start(target) {
    const recorder = new Recorder();
    const server = recorder.#server;
    server.on('connection', socket =>
      recorder.#sockets.add(socket.on('close', () => recorder.#sockets.delete(socket))),
    );
    server.on('request', (request, response) => recorder.#forward(request, response, target));
    server.on('upgrade', (request, socket, head) => tunnel(request, socket, head, target));
    await once(server.listen(0, HOST), 'listening');
    recorder.port = /** @type {import('node:net').AddressInfo} */ (server.address()).port;
    return recorder;
  }

  stop() {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  /**
   * @param {import('node:http').IncomingMessage} request
   * @param {import('node:http').ServerResponse} response
   * @param {number} port
   */
  #forward(request, response, port) {
    const { method = 'GET', url = '/', headers } = request;
    const isPage = method === 'GET' && headers['sec-fetch-dest'] === 'document';
    /** @type {Buffer[]} */
    const chunks = [];
    request.on('data', chunk => chunks.push(chunk));
    request.on('end', () =>
      this.requests.push({ method, url, type: headers['content-type'] ?? '', body: Buffer.concat(chunks), isPage }),
    );

    if (this.holdsForms && method !== 'GET' && headers['sec-fetch-mode'] === 'navigate') {
      return void request.on('end', () => response.writeHead(204).end());
    }

    // A connection of its own for each request, since the application may close an idle one just as it is used.
    const onward = send(
      { host: HOST, port, method, path: url, headers: { ...headers, 'accept-encoding': 'identity' }, agent: false },
      answer => {
        if (answer.headers['content-type']?.includes('html')) {
          const index = this.pages.push('') - 1;
          answer.on('data', chunk => (this.pages[index] += chunk));
        }
        response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
        pipeline(answer, response, () => {});
      },
    );
    onward.on('error', () => response.destroy());
    response.on('close', () => onward.destroy());
    request.pipe(onward);
  }
}

/**
 * Passes a WebSocket on, unread.
 * @param {import('node:http').IncomingMessage} request
 * @param {import('node:stream').Duplex} socket
 * @param {Buffer} head
 * @param {number} port
 */
function tunnel({ method, url, headers }, socket, head, port) {
  const onward = connect(port, HOST);
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  onward.write(`${method} ${url} HTTP/1.1\r\n${lines.join('')}\r\n`);
  onward.write(head);
  pipeline(socket, onward, socket, () => onward.destroy());
}
