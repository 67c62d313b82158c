# Written by generate.py from _async/connections.py. Do not edit.

"""A pool of connections that lasts as long as a call or a block uses it. So a client never has to be closed."""

import threading

import httpx

from .._sync_runtime import shielded


class Connections:
    def __init__(self, callers_own: httpx.Client | None) -> None:
        self._http = callers_own
        # The caller counts as a user of its own pool, which is thus never closed here.
        self._users = 1 if callers_own else 0
        # Loading the certificates is the slow part of making a pool.
        self._tls = True if callers_own else httpx.create_ssl_context()
        self._lock = threading.Lock()

    def __enter__(self) -> httpx.Client:
        with self._lock:
            # Without a bound, since long waits would otherwise hold up other calls.
            self._http = self._http or httpx.Client(verify=self._tls, limits=httpx.Limits(max_connections=None))
            self._users += 1
            return self._http

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users or not self._http:
                return
            unused, self._http = self._http, None
        with shielded():
            unused.close()
