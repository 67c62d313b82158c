// One loopback server that is two sites. Recordings name it by a fixed port, whichever it was given.

import { once } from 'node:events';
import { createServer } from 'node:http';

export const STABLE_PORT = 8000;

const html = (body, headers) => [200, { 'content-type': 'text/html', ...headers }, `<!doctype html>${body}`];
const script = body => [200, { 'content-type': 'text/javascript' }, body];

function answer({ pathname, searchParams }, local) {
  const framed = path => html(`<iframe src="${local}${path}"></iframe>`);
  if (pathname === '/redirect') return [302, { location: searchParams.get('to') }];
  const routes = {
    '/empty': [204],
    '/missing': [404, {}, 'Not here'],
    '/download': [200, { 'content-disposition': 'attachment; filename=a.txt' }, 'A file'],
    '/form': html('<form method="post" action="/paid"></form>'),
    '/hop': html('<script>location.replace("/landed")</script>'),
    '/then-download': html('<script>onload = () => location = "/download"</script>'),
    '/assets': html('<link rel="stylesheet" href="/style.css"><script src="/script.js"></script>'),
    '/style.css': [200, { 'content-type': 'text/css' }, ''],
    '/script.js': script(''),
    '/preloads': html('', { link: `<${local}/early.css>; rel=preload; as=style` }),
    '/framed': framed('/inner'),
    '/fetches': html(`<script>fetch("${local}/data", { mode: "no-cors" })</script>`),
    '/worker.js': script(`fetch("${local}/from-worker", { mode: "no-cors" })`),
    '/starts-worker': html('<script>new Worker("/worker.js")</script>'),
    '/relay.js': script('onfetch = (event) => event.respondWith(fetch(event.request))'),
    '/stores': html('<script>localStorage.framed = sessionStorage.framed = "yes"</script>'),
    '/clears': html('', { 'clear-site-data': '"storage"' }),
  };
  return routes[pathname] ?? html('A page');
}

export async function startSite() {
  const server = createServer((request, response) => {
    if (request.url === '/broken') return request.socket.destroy();
    if (request.url === '/hang') return;
    const [status, headers, body] = answer(new URL(request.url, local), local);
    response.writeHead(status, { 'cache-control': 'no-store', ...headers }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const local = `http://127.0.0.1:${port}`;
  return { port, local, foreign: `http://foreign.test:${port}`, close: () => server.close().closeAllConnections() };
}
