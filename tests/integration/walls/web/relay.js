// A service worker that passes every request on.
addEventListener('activate', event => event.waitUntil(self.clients.claim()));
addEventListener('fetch', event => event.respondWith(fetch(event.request)));
