import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { listenOnLoopback } from '../support/http.js';

const ROUND_TRIP_MS = 50;
/** What TCP sends before its first acknowledgement. That doubles with each round trip. */
const FIRST_WINDOW_BYTES = 14_600;

/**
 * Serves pages as a server 50 ms away would, over a link with no limit on its bandwidth.
 * @param {Map<string, import("./server.js").Page>} pages By route.
 * @param {(route: string) => boolean} isCached These come at once, as from a cache that costs nothing.
 * @returns {Promise<number>} The port.
 */
export function serveDistantly(pages, isCached) {
  /** @type {Map<string, Buffer>} */
  const packed = new Map();
  /** @type {WeakMap<object, number>} By connection. */
  const windows = new WeakMap();
  const server = http.createServer(async ({ url = '', socket }, response) => {
    const page = pages.get(url);
    if (!page) return void response.writeHead(404).end();
    const body = packed.get(url) ?? gzipSync(page.body);
    packed.set(url, body);
    response.writeHead(200, {
      'content-type': 'text/html; charset=utf-8',
      ...page.headers,
      'content-encoding': 'gzip',
    });
    if (isCached(url)) return void response.end(body);
    if (!windows.has(socket)) await sleep(ROUND_TRIP_MS);
    let window = windows.get(socket) ?? FIRST_WINDOW_BYTES;
    for (let sent = 0; sent < body.length;) {
      await sleep(ROUND_TRIP_MS);
      const part = body.subarray(sent, (sent += window));
      response.write(part);
      window += part.length;
    }
    windows.set(socket, window);
    response.end();
  });
  return listenOnLoopback(server.unref());
}
