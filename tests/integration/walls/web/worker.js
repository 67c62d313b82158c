// Sends a worker's kinds of request to the URLs in its own query.
const asked = new URLSearchParams(location.search);
if (asked.has('nest')) {
  asked.delete('nest');
  new Worker(`/worker.js?${asked}`);
} else {
  fetch(asked.get('fetch'), { mode: 'no-cors', referrerPolicy: 'no-referrer' });
  new WebSocket(asked.get('socket').replace('http', 'ws'));
  self.importScripts(asked.get('import'));
}
