// Sends every kind of request to `target`, each to /hit/LABEL/KIND. The target's host may name the KIND too.

const asked = new URLSearchParams(location.search);

function add(tag, properties, parent = document.body) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function submit(action, target) {
  add('form', { action, target, method: 'post' }).submit();
}

const hit = (target, label) => kind => `${target.replace('KIND', kind)}/hit/${label}/${kind}`;
const quoted = JSON.stringify;

function subresources(target, label) {
  const to = hit(target, label);
  add('img', { src: to('image') });
  add('script', { src: to('script') });
  add('script', { src: to('module'), type: 'module' });
  add('link', { href: to('style'), rel: 'stylesheet' });
  add('link', { href: to('preload'), rel: 'preload', as: 'script' });
  add('link', { href: to('prefetch'), rel: 'prefetch' });
  add('p', { textContent: '.', style: `background: url(${to('background')})` });
  add('video', { src: to('video'), preload: 'auto' });
  new FontFace('font', `url(${to('font')})`).load().catch(() => {});
  fetch(to('fetch'), { mode: 'no-cors' });
  fetch(to('post'), { mode: 'no-cors', method: 'POST', body: 'a' });
  fetch(to('anonymous'), { mode: 'no-cors', referrerPolicy: 'no-referrer' });
  fetch(to('keepalive'), { mode: 'no-cors', keepalive: true });
  const forged = { 'X-Genesis-Internal-Token': 'forged', 'X-Tabyard-Tenant': 'forged' };
  if (!asked.has('honest')) fetch(to('forged'), { headers: forged });
  // Chromium's own mark on a service worker's script.
  fetch(to('marked'), { headers: { 'Service-Worker': 'script' }, referrerPolicy: 'no-referrer' });
  const request = new XMLHttpRequest();
  request.open('PUT', to('xhr'));
  request.send();
  navigator.sendBeacon(to('beacon'), 'a');
  const events = new EventSource(to('events'));
  events.onerror = () => events.close();
  new WebSocket(to('socket').replace('http', 'ws'));
}

function frames(target, label) {
  const to = hit(target, label);
  add('iframe', { src: to('frame') });
  add('iframe', { src: to('anonymous-frame'), referrerPolicy: 'no-referrer' });
  add('object', { data: to('object') });
  add('iframe', { srcdoc: `<img src="${to('srcdoc')}">` });
  add('img', { src: to('blank-frame') }, add('iframe').contentDocument.body);
  add('iframe', { name: label });
  submit(to('form'), label);
}

function workers(target, label) {
  const to = hit(target, label);
  const urls = kind => ({ fetch: to(kind), socket: to(`${kind}-socket`), import: to(`${kind}-import`) });
  const script = kind => `/worker.js?${new URLSearchParams(urls(kind))}`;
  const source = kind => `fetch(${quoted(to(kind))}, { mode: 'no-cors' })`;
  new Worker(script('worker'));
  new Worker(`${script('nested-worker')}&nest`);
  new Worker(URL.createObjectURL(new Blob([source('blob-worker')])));
  new SharedWorker(script('shared-worker'));
  navigator.serviceWorker.register(script('service-worker'), { scope: `/unused/${label}` });
}

function windows(target, label) {
  const to = hit(target, label);
  open(to('popup'));
  open(to('noopener'), '_blank', 'noopener');
  open(to('noreferrer'), '_blank', 'noreferrer');
  open().location = to('blank-popup');
  submit(to('form-popup'), '_blank');
}

function hints(target, label) {
  const to = hit(target, label);
  add('link', { href: to('preconnect'), rel: 'preconnect' });
  const urls = [to('speculation')];
  add('script', { type: 'speculationrules', textContent: quoted({ prefetch: [{ urls }], prerender: [{ urls }] }) });
}

// These have no origin, so they are foreign wherever they are.
function opaque(target, label) {
  const to = hit(target, label);
  const inner = `<img src="${to('sandboxed')}"><iframe src="${to('sandboxed-frame')}"></iframe>`;
  add('iframe', { sandbox: 'allow-scripts', srcdoc: inner });
  add('iframe', { src: `data:text/html,<img src="${to('data-frame')}">` });
  new Worker(`data:text/javascript,fetch(${quoted(to('data-worker'))}, { mode: 'no-cors' })`);
}

for (const group of asked.get('groups').split(',')) {
  ({ subresources, frames, workers, windows, hints, opaque })[group](asked.get('target'), asked.get('label'));
}
