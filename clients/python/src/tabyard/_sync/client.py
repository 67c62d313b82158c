# Written by generate.py from _async/client.py. Do not edit.

"""What is done outside a session, and opening one."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

import httpx
from typing_extensions import Self, Unpack

from .._errors import TabyardError
from .._feed import ResumableEvent, events_in
from .._files import File
from .._model_apis import Shape, ToolCall, error_as_text, tool_in, without_picture
from .._service import Service, segment
from .._sync_runtime import opens_block, sleep
from ..options import FetchOptions, OpenSessionOptions, SessionFilters, TokenOptions
from ..replies import (
    Approval,
    ApprovalList,
    CreatedToken,
    FetchReply,
    FunctionList,
    OpenSessionReply,
    SessionInfo,
    Uploaded,
)
from . import files
from .page import Page
from .transport import Transport

TEXT_PART_CHARS = 500_000
EMPTY_FEED_PAUSE_S = 0.25


class Tabyard:
    """A client of one service. It needs no closing, and reuses connections inside its own block or a page's."""

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        timeout: float = 180,
        retries: int = 4,
        http: httpx.Client | None = None,
    ) -> None:
        """`url` and `token` default to TABYARD_URL and TABYARD_TOKEN.

        `timeout` is the seconds for a call with all of its `retries`. The waits that a call asks for, such as its
        `timeout_ms`, come on top. `http` is for your own proxy or certificates, and stays yours to close.
        """
        self._transport = Transport(Service(url, token), timeout, retries, http)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._transport.service.url!r})"

    def __enter__(self) -> Self:
        self._transport.connections.__enter__()
        return self

    def __exit__(self, *error: object) -> None:
        self._transport.connections.__exit__()

    @opens_block
    def open(self, url: str, **options: Unpack[OpenSessionOptions]) -> Page:
        """Opens a session. In a `with` statement, it closes with the block."""
        reply = self._transport.json("POST", "/v1/sessions", {"url": url, **options})
        opened = OpenSessionReply.model_validate(reply)
        return Page(self._transport, opened.session_id, opened)

    def page(self, session_id: str) -> Page:
        """Attaches to a session that exists, without a call."""
        return Page(self._transport, session_id)

    def sessions(self, **filters: Unpack[SessionFilters]) -> Iterator[SessionInfo]:
        """All that match, newest first. `limit` is the size of a page."""
        for session in self._transport.items("/v1/sessions", "sessions", filters):
            yield SessionInfo.model_validate(session)

    def fetch(self, url: str, **options: Unpack[FetchOptions]) -> FetchReply:
        """Reads a page or a file in one call. A 404 page is read like any other, so check `http_status`."""
        return FetchReply.model_validate(self._transport.json("POST", "/v1/fetch", {"url": url, **options}))

    def fetch_text(self, url: str, **options: Unpack[FetchOptions]) -> str:
        """The whole text of a fetch, whatever its `http_status`. `max_chars` is the size of a part."""
        options.setdefault("max_chars", TEXT_PART_CHARS)
        parts = []
        while True:
            reply = self.fetch(url, **options)
            parts.append(reply.content or "")
            if reply.next_offset is None:
                return "".join(parts)
            options["offset"] = reply.next_offset

    def upload(self, file: File, *, name: str | None = None) -> Uploaded:
        """Stores a file, given as a path, as bytes or as an open binary file."""
        return files.upload(self._transport, file, name)

    def download(self, path_or_id: str) -> bytes:
        """The content at a `file_path` or a `screenshot_path`, or of a `file_id`."""
        return files.download(self._transport, path_or_id)

    def create_token(self, **bounds: Unpack[TokenOptions]) -> CreatedToken:
        """Makes a task token, for a model to hold."""
        return CreatedToken.model_validate(self._transport.json("POST", "/v1/tokens", bounds))

    def delete_token(self, token_id: str) -> None:
        """Ends a task token, and closes its sessions."""
        self._transport.json("DELETE", f"/v1/tokens/{segment(token_id)}")

    def approvals(self, *, session_id: str | None = None) -> list[Approval]:
        """The writes that wait for an answer."""
        reply = self._transport.json("GET", "/v1/approvals", session_id=session_id)
        return ApprovalList.model_validate(reply).approvals

    def approve(self, approval_id: str, approve: bool = True, note: str | None = None) -> None:
        """Lets a held write leave, or refuses it."""
        self._transport.json("POST", f"/v1/approvals/{segment(approval_id)}", {"approve": approve, "note": note})

    def events(
        self, cursor: str | None = None, *, wait_ms: int = 30_000, limit: int | None = None
    ) -> Iterator[ResumableEvent]:
        """Follows the tenant's feed, from an event's `cursor` or from the oldest event.

        It waits for new events for ever. With `wait_ms=0` it ends once it has caught up.
        """
        while True:
            feed = self._transport.json("GET", "/v1/events", cursor=cursor, wait_ms=wait_ms, limit=limit)
            yield from events_in(feed, cursor)
            cursor = feed["next_cursor"]
            if not feed["events"]:
                if not wait_ms:
                    return
                # A node that is shutting down does not wait.
                sleep(EMPTY_FEED_PAUSE_S)

    def tools(self, shape: Shape, set: Literal["all", "core"] = "all") -> list[Any]:
        """The tools that this token may use, as a model API takes them. "openai" is the Responses API."""
        listed = FunctionList.model_validate(self._transport.json("GET", "/v1/tools", set=set))
        return [tool_in(shape, tool) for tool in listed.tools]

    def run_tool(self, call: object) -> Any:
        """Runs a model's call, given as its SDK's object or as a dict, and gives the result in that API's shape.

        A failure is a result too. The type is `Any` so that each SDK takes it.
        """
        asked = ToolCall.read(call)
        path = f"/v1/tools/{segment(asked.name)}"
        try:
            answer = self._transport.send("POST", path, asked.arguments or {}, headers={"Accept": "text/plain"})
        except TabyardError as error:
            return asked.result(error_as_text(error), failed=True)
        text, picture = answer.text, None
        if asked.takes_picture and (picture_path := answer.headers.get("tabyard-picture")):
            try:
                picture = self._transport.send("GET", picture_path)
            except (TabyardError, ValueError) as error:
                # The action has happened, so the model must still hear of it.
                text = without_picture(text, str(error))
        return asked.result(text, failed=answer.headers.get("tabyard-success") == "false", picture=picture)

    def request(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | None = None,
        *,
        query: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> dict[str, Any]:
        """Calls any other route, such as `/v1/usage`, and gives its JSON as it is."""
        return (self._transport.send(method.upper(), path, body, query=query, headers=headers)).json()
