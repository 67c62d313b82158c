"""A site that counts what it gets, and a proxy that fails as it is told to."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

PATIENCE_S = 30

SHOP = """<!doctype html><meta charset="utf-8"><title>Shop</title>
<label>Name <input></label>
<button onclick="fetch('/order', {method: 'POST'}).then(() => said.textContent = 'Ordered')">Order</button>
<button onclick="said.textContent = confirm('Sure?') ? 'Emptied' : 'Kept'">Empty</button>
<button>Twin</button> <button>Twin</button>
<label>Photo <input type="file" onchange="files[0].text().then(it => said.textContent = files[0].name + it)"></label>
<a href="/long">Terms</a> <a href="/note" download="note.txt">Note</a>
<p id="said"></p><script>console.log('Ready'); document.cookie = 'visitor=Ada'</script>"""
LINES = [f"Clause {number} of the café" for number in range(60)]
LONG = '<!doctype html><meta charset="utf-8"><title>Terms</title>' + "".join(f"<p>{line}</p>" for line in LINES)


@dataclass
class Request:
    method: str
    path: str
    headers: httpx.Headers = field(repr=False)
    content: bytes


# None hangs up without a reply.
Handler = Callable[[Request], httpx.Response | None]


@contextmanager
def serving(handle: Handler) -> Iterator[str]:
    class Connection(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def answer(self):
            content = self.rfile.read(int(self.headers.get("content-length", 0)))
            response = handle(Request(self.command, self.path, httpx.Headers(self.headers.items()), content))
            if response is None:
                self.close_connection = True
                return
            self.send_response_only(response.status_code)
            for name, value in response.headers.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in response.iter_bytes():
                self.wfile.write(chunk)

        do_GET = do_POST = do_PUT = do_DELETE = answer

        def handle(self):
            with suppress(ConnectionError):
                super().handle()

    with ThreadingHTTPServer(("127.0.0.1", 0), Connection) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Site:
    url: str

    def __init__(self):
        self.orders = 0
        self.got_order = threading.Event()
        self.may_answer = threading.Event()
        self.may_answer.set()

    def __call__(self, request):
        if request.method == "POST":
            self.orders += 1
            self.got_order.set()
            self.may_answer.wait(PATIENCE_S)
        if request.path == "/note":
            return httpx.Response(200, text="A note")
        return httpx.Response(200, html=LONG if request.path == "/long" else SHOP)


class Proxy:
    """Each of `faults` takes one request in place of the service."""

    url: str

    def __init__(self, service_url, http):
        self.faults: list[Handler] = []
        self.requests: list[Request] = []
        self._service_url = service_url
        self._http = http

    def __call__(self, request):
        self.requests.append(request)
        return (self.faults.pop(0) if self.faults else self.forward)(request)

    def forward(self, request):
        headers = {name: value for name, value in request.headers.items() if name not in ("host", "accept-encoding")}
        url = self._service_url + request.path
        reply = self._http.request(request.method, url, headers=headers, content=request.content)
        framing = ("content-length", "content-encoding", "transfer-encoding")
        headers = {name: value for name, value in reply.headers.items() if name not in framing}
        return httpx.Response(reply.status_code, headers=headers, content=reply.content)

    def drop_reply(self, request):
        self.forward(request)

    @property
    def keys(self):
        return [request.headers.get("idempotency-key") for request in self.requests]


def hang_up(request):
    return None


def reply(status=200, headers=None, **content):
    return lambda request: httpx.Response(status, headers=headers, **content)


def problem(status, code, effect="none", retry_after=None, **more):
    fields = {"type": "about:blank", "title": "", "status": status, "success": False, "detail": "Because."}
    headers = {"content-type": "application/problem+json"} | ({"retry-after": retry_after} if retry_after else {})
    return reply(status, headers, content=json.dumps(fields | {"error": code, "effect": effect} | more))
