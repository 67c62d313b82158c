import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { listenOnLoopback } from '../support/http.js';
import { serveDistantly } from './distant.js';
import { generatePages } from './generated.js';
import { statementPdf } from './statement.js';

/** @typedef {Awaited<ReturnType<typeof serveSite>>} Site */
/** @typedef {{name: string, body: Buffer, headers: Record<string, string>}} Page */

const HTML = { 'content-type': 'text/html; charset=utf-8', 'x-dns-prefetch-control': 'off' };
const LOAD_NOTHING = { 'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'" };
const AG_GRID = new URL('../node_modules/ag-grid-community/dist/ag-grid-community.min.js', import.meta.url);
// No content security policy stops these from reaching other hosts.
const CONNECTION_HINTS = /<link\b[^>]*\b(?:preconnect|dns-prefetch)\b[^>]*>/gi;

/**
 * Serves the generated pages, and those in `folder`, from memory on loopback.
 * @param {string} [folder]
 */
export async function serveSite(folder) {
  const supplied = folder ? readFolder(folder) : [];
  /** @type {Page[]} */
  const generated = Object.entries(generatePages()).map(([name, html]) => ({
    name,
    body: Buffer.from(html),
    headers: {},
  }));
  const pages = new Map([...generated, ...supplied].map(page => [route(page.name), page]));
  const headers = { 'content-type': 'text/javascript' };
  pages.set('/ag-grid.js', { name: 'ag-grid', body: fs.readFileSync(AG_GRID), headers });
  for (const count of [30, 300]) {
    const name = `statement-${count}`;
    pages.set(route(name), { name, body: statementPdf(count), headers: { 'content-type': 'application/pdf' } });
  }
  const server = http.createServer((request, response) => {
    const page = pages.get(request.url ?? '');
    if (!page) response.writeHead(404).end();
    else response.writeHead(200, { ...HTML, ...page.headers }).end(page.body);
  });
  const port = await listenOnLoopback(server.unref());
  const at = (/** @type {number} */ port) => ({
    url: (/** @type {string} */ name) => `http://127.0.0.1:${port}${route(name)}`,
  });
  return {
    ...at(port),
    distant: at(await serveDistantly(pages, () => false)),
    distantWithCache: at(await serveDistantly(pages, route => route.endsWith('.js'))),
    snapshotPages: folder ? supplied.map(page => page.name) : ['article'],
  };
}

/** @param {string} name */
function route(name) {
  return encodeURI(`/${name}.html`);
}

/**
 * @param {string} folder
 * @returns {Page[]}
 */
function readFolder(folder) {
  const files = fs.readdirSync(folder).filter(file => file.endsWith('.html'));
  if (files.length === 0) throw new Error(`--pages: no .html file in ${folder}`);
  return files.sort().map(file => {
    // Latin-1 carries the bytes of any encoding through unchanged.
    const html = fs.readFileSync(path.join(folder, file), 'latin1');
    return {
      name: `pages/${path.basename(file, '.html')}`,
      body: Buffer.from(html.replace(CONNECTION_HINTS, ''), 'latin1'),
      headers: { ...LOAD_NOTHING, ...readHeaders(path.join(folder, `${file}.headers`)) },
    };
  });
}

/** @param {string} file */
function readHeaders(file) {
  const text = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
  const lines = [...text.matchAll(/^([\w-]+):[ \t]*(.*)$/gm)];
  return Object.fromEntries(lines.map(([, name, value]) => [name.toLowerCase(), value]));
}
