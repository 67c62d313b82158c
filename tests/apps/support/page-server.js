// A program that hosts a widget's page: node page-server.js PORT PAGE NODE_MODULES.
// It keeps what the page posts to /saved, and gives the list back on a GET.

import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { json } from 'node:stream/consumers';

const [port, page, modules] = process.argv.slice(2);
/** @type {Record<string, string>} */
const TYPES = { '.html': 'text/html; charset=utf-8', '.js': 'text/javascript', '.css': 'text/css' };
/** @type {unknown[]} */
const saved = [];

createServer(async (request, response) => {
  try {
    const { pathname } = new URL(request.url ?? '/', 'http://127.0.0.1');
    if (pathname === '/saved') {
      if (request.method === 'POST') saved.push(await json(request));
      response.end(JSON.stringify(saved));
      return;
    }
    const file = pathname === '/' ? page : join(modules, pathname);
    const content = await readFile(file);
    response.writeHead(200, { 'Content-Type': TYPES[extname(file)] ?? 'application/octet-stream' }).end(content);
  } catch {
    response.writeHead(404).end();
  }
}).listen(Number(port), '127.0.0.1');
