# Written by generate.py from _async/transport.py. Do not edit.

"""Sends a call until it is answered, or may not be sent again."""

import uuid
from collections.abc import Iterator, Mapping
from typing import Any

import httpx

from .._messages import Answer, encode_body, encode_query
from .._retries import Attempts, takes_key
from .._service import Service
from .._sync_runtime import sleep
from .._waits import own_wait_s
from .connections import Connections

CONNECT_TIMEOUT_S = 10
# With no time at all, a socket would not wait, and fail in another way than by a timeout.
LEAST_TIMEOUT_S = 0.01


class Transport:
    def __init__(self, service: Service, timeout: float, retries: int, http: httpx.Client | None) -> None:
        self.service = service
        self.connections = Connections(http)
        self._timeout = timeout
        self._retries = retries

    def send(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        query: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        file: tuple[str, bytes] | None = None,
    ) -> Answer:
        """Raises unless the status is one of success."""
        url = httpx.URL(self.service.address_of(path))
        url = url.copy_merge_params(encode_query(query)) if query else url
        head = httpx.Headers(headers)
        head["Authorization"] = f"Bearer {self.service.token}"
        if has_key := takes_key(method, path, self.service.token):
            head.setdefault("Idempotency-Key", str(uuid.uuid4()))
        if body is not None:
            head["Content-Type"] = "application/json"
        content, files = None if body is None else encode_body(body), {"file": file} if file else None

        seconds = self._timeout + own_wait_s(body) + own_wait_s(dict(url.params))
        attempts = Attempts(method, has_key, self._retries, seconds)
        with self.connections as http:
            while True:
                left = max(attempts.seconds_left, LEAST_TIMEOUT_S)
                timeout = httpx.Timeout(left, connect=min(left, CONNECT_TIMEOUT_S))
                request = http.build_request(method, url, headers=head, content=content, files=files, timeout=timeout)
                try:
                    answer = exchange(http, request, attempts)
                except httpx.RequestError as cause:
                    pause_s = attempts.after_break(cause)
                else:
                    if httpx.codes.is_success(answer.status):
                        return answer
                    pause_s = attempts.after_refusal(answer)
                sleep(pause_s)

    def json(self, method: str, path: str, body: object = None, **query: Any) -> dict[str, Any]:
        return (self.send(method, path, body, query=query)).json()

    def items(self, path: str, name: str, query: Mapping[str, Any]) -> Iterator[Any]:
        """The list `name` of every page."""
        while True:
            page = self.json("GET", path, **query)
            yield from page[name]
            if not page.get("next_cursor"):
                return
            query = {**query, "cursor": page["next_cursor"]}


def exchange(http: httpx.Client, request: httpx.Request, attempts: Attempts) -> Answer:
    response = http.send(request, stream=True, follow_redirects=False)
    try:
        chunks = []
        for chunk in response.iter_bytes():
            # A timeout of httpx is for one read, and would let a trickle go on for ever.
            if not attempts.seconds_left:
                raise httpx.ReadTimeout("The reply was too slow.")
            chunks.append(chunk)
        return Answer(response.status_code, response.headers, b"".join(chunks))
    finally:
        response.close()
