// Servers on loopback, which end with their test file.

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { type IncomingMessage, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname } from 'node:path';
import { buffer } from 'node:stream/consumers';

export type Handler = (request: IncomingMessage, response: ServerResponse, body: Buffer) => unknown;

const TYPES: Record<string, string> = { '.html': 'text/html; charset=utf-8', '.css': 'text/css' };

export async function serve(handle: Handler): Promise<string> {
  const server = createServer((request, response) => {
    buffer(request)
      .then(body => handle(request, response, body))
      .catch(() => response.destroy());
  });
  server.on('connection', socket => socket.unref());
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export interface Site {
  url: string;
  /** The path and body of each POST. */
  posts: string[];
}

/** Serves a folder, takes any POST but those to /refuse, and has a few made-up files. */
export async function site(folder = new URL('../site/', import.meta.url)): Promise<Site> {
  const posts: string[] = [];
  const url = await serve(async (request, response, body) => {
    const path = new URL(request.url!, 'http://site').pathname;
    if (request.method === 'POST') {
      if (path === '/never') return;
      if (path === '/refuse') return response.writeHead(507, { 'content-type': 'text/plain' }).end('Disk full');
      posts.push(`${path} ${body.toString()}`.trim());
      return response.writeHead(204).end();
    }
    const attachment = { 'content-disposition': 'attachment; filename=notes.txt' };
    if (path === '/notes') return response.writeHead(200, attachment).end('Chapter notes');
    if (path === '/broken') {
      response.writeHead(200, { ...attachment, 'content-length': 100_000, 'content-type': 'application/octet-stream' });
      return response.write('x'.repeat(5000), () => response.destroy());
    }
    const file = await readFile(new URL(`.${path}`, folder)).catch(() => undefined);
    response
      .writeHead(file ? 200 : 404, { 'content-type': TYPES[extname(path)] ?? 'text/html' })
      .end(file ?? 'Not found');
  });
  return { url, posts };
}

export interface Attempt {
  key: string | undefined;
  response: ServerResponse;
  /** Gives the request to the service, and keeps its reply from the client. */
  pass: () => Promise<Response>;
}
export type Fault = (attempt: Attempt) => unknown;

/** A proxy to the service. Each request meets the next of `faults`, or passes if there is none. */
export async function faultyProxy(): Promise<{ url: string; faults: Fault[]; keys: (string | undefined)[] }> {
  const [faults, keys]: [Fault[], (string | undefined)[]] = [[], []];
  const url = await serve(async (request, response, body) => {
    const { method, headers } = request as { method: string; headers: Record<string, string> };
    const key = headers['idempotency-key'];
    keys.push(key);
    const pass = () =>
      fetch(process.env.TABYARD_URL! + request.url!, { method, headers, body: body.length ? body : null });
    const fault = faults.shift();
    if (fault) return fault({ key, response, pass });
    const reply = await pass();
    const kept = [...reply.headers].filter(([name]) => !/^(content-(length|encoding)|transfer-encoding)$/.test(name));
    response.writeHead(reply.status, Object.fromEntries(kept)).end(Buffer.from(await reply.arrayBuffer()));
  });
  return { url, faults, keys };
}

export const dropReply: Fault = async ({ pass, response }) => {
  await (await pass()).arrayBuffer();
  response.destroy();
};

export function refuse(status: number, error: string, effect = 'none', headers = {}): Fault {
  return ({ response }) =>
    response.writeHead(status, headers).end(JSON.stringify({ status, error, effect, detail: 'No.' }));
}
