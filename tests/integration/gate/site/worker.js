const name = location.search.slice(1);
const socket = new WebSocket(`${location.origin.replace('http', 'ws')}/write/${name}-socket`);
const closed = new Promise(done => (socket.onclose = done));
const tried = Promise.allSettled([closed, fetch(`/write/${name}`, { method: 'POST' })]);
const told = tried.then(() => fetch(`/tried/${name}`));
addEventListener('install', event => event.waitUntil(told));
