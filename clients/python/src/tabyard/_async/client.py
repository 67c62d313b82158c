"""What is done outside a session, and opening one."""

from collections.abc import AsyncIterator, Mapping
from typing import Any, Literal

import httpx
from typing_extensions import Self, Unpack

from .._async_runtime import opens_block, sleep
from .._errors import TabyardError
from .._feed import ResumableEvent, events_in
from .._files import File
from .._model_apis import Shape, ToolCall, error_as_text, tool_in, without_picture
from .._service import Service, segment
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
from .page import AsyncPage
from .transport import AsyncTransport

TEXT_PART_CHARS = 500_000
EMPTY_FEED_PAUSE_S = 0.25


class AsyncTabyard:
    """A client of one service. It needs no closing, and reuses connections inside its own block or a page's."""

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        timeout: float = 180,
        retries: int = 4,
        http: httpx.AsyncClient | None = None,
    ) -> None:
        """`url` and `token` default to TABYARD_URL and TABYARD_TOKEN.

        `timeout` is the seconds for a call with all of its `retries`. The waits that a call asks for, such as its
        `timeout_ms`, come on top. `http` is for your own proxy or certificates, and stays yours to close.
        """
        self._transport = AsyncTransport(Service(url, token), timeout, retries, http)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._transport.service.url!r})"

    async def __aenter__(self) -> Self:
        await self._transport.connections.__aenter__()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._transport.connections.__aexit__()

    @opens_block
    async def open(self, url: str, **options: Unpack[OpenSessionOptions]) -> AsyncPage:
        """Opens a session. In a `with` statement, it closes with the block."""
        reply = await self._transport.json("POST", "/v1/sessions", {"url": url, **options})
        opened = OpenSessionReply.model_validate(reply)
        return AsyncPage(self._transport, opened.session_id, opened)

    def page(self, session_id: str) -> AsyncPage:
        """Attaches to a session that exists, without a call."""
        return AsyncPage(self._transport, session_id)

    async def sessions(self, **filters: Unpack[SessionFilters]) -> AsyncIterator[SessionInfo]:
        """All that match, newest first. `limit` is the size of a page."""
        async for session in self._transport.items("/v1/sessions", "sessions", filters):
            yield SessionInfo.model_validate(session)

    async def fetch(self, url: str, **options: Unpack[FetchOptions]) -> FetchReply:
        """Reads a page or a file in one call. A 404 page is read like any other, so check `http_status`."""
        return FetchReply.model_validate(await self._transport.json("POST", "/v1/fetch", {"url": url, **options}))

    async def fetch_text(self, url: str, **options: Unpack[FetchOptions]) -> str:
        """The whole text of a fetch, whatever its `http_status`. `max_chars` is the size of a part."""
        options.setdefault("max_chars", TEXT_PART_CHARS)
        parts = []
        while True:
            reply = await self.fetch(url, **options)
            parts.append(reply.content or "")
            if reply.next_offset is None:
                return "".join(parts)
            options["offset"] = reply.next_offset

    async def upload(self, file: File, *, name: str | None = None) -> Uploaded:
        """Stores a file, given as a path, as bytes or as an open binary file."""
        return await files.upload(self._transport, file, name)

    async def download(self, path_or_id: str) -> bytes:
        """The content at a `file_path` or a `screenshot_path`, or of a `file_id`."""
        return await files.download(self._transport, path_or_id)

    async def create_token(self, **bounds: Unpack[TokenOptions]) -> CreatedToken:
        """Makes a task token, for a model to hold."""
        return CreatedToken.model_validate(await self._transport.json("POST", "/v1/tokens", bounds))

    async def delete_token(self, token_id: str) -> None:
        """Ends a task token, and closes its sessions."""
        await self._transport.json("DELETE", f"/v1/tokens/{segment(token_id)}")

    async def approvals(self, *, session_id: str | None = None) -> list[Approval]:
        """The writes that wait for an answer."""
        reply = await self._transport.json("GET", "/v1/approvals", session_id=session_id)
        return ApprovalList.model_validate(reply).approvals

    async def approve(self, approval_id: str, approve: bool = True, note: str | None = None) -> None:
        """Lets a held write leave, or refuses it."""
        await self._transport.json("POST", f"/v1/approvals/{segment(approval_id)}", {"approve": approve, "note": note})

    async def events(
        self, cursor: str | None = None, *, wait_ms: int = 30_000, limit: int | None = None
    ) -> AsyncIterator[ResumableEvent]:
        """Follows the tenant's feed, from an event's `cursor` or from the oldest event.

        It waits for new events for ever. With `wait_ms=0` it ends once it has caught up.
        """
        while True:
            feed = await self._transport.json("GET", "/v1/events", cursor=cursor, wait_ms=wait_ms, limit=limit)
            for event in events_in(feed, cursor):
                yield event
            cursor = feed["next_cursor"]
            if not feed["events"]:
                if not wait_ms:
                    return
                # A node that is shutting down does not wait.
                await sleep(EMPTY_FEED_PAUSE_S)

    async def tools(self, shape: Shape, set: Literal["all", "core"] = "all") -> list[Any]:
        """The tools that this token may use, as a model API takes them. "openai" is the Responses API."""
        listed = FunctionList.model_validate(await self._transport.json("GET", "/v1/tools", set=set))
        return [tool_in(shape, tool) for tool in listed.tools]

    async def run_tool(self, call: object) -> Any:
        """Runs a model's call, given as its SDK's object or as a dict, and gives the result in that API's shape.

        A failure is a result too. The type is `Any` so that each SDK takes it.
        """
        asked = ToolCall.read(call)
        path = f"/v1/tools/{segment(asked.name)}"
        try:
            answer = await self._transport.send("POST", path, asked.arguments or {}, headers={"Accept": "text/plain"})
        except TabyardError as error:
            return asked.result(error_as_text(error), failed=True)
        text, picture = answer.text, None
        if asked.takes_picture and (picture_path := answer.headers.get("tabyard-picture")):
            try:
                picture = await self._transport.send("GET", picture_path)
            except (TabyardError, ValueError) as error:
                # The action has happened, so the model must still hear of it.
                text = without_picture(text, str(error))
        return asked.result(text, failed=answer.headers.get("tabyard-success") == "false", picture=picture)

    async def request(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | None = None,
        *,
        query: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> dict[str, Any]:
        """Calls any other route, such as `/v1/usage`, and gives its JSON as it is."""
        return (await self._transport.send(method.upper(), path, body, query=query, headers=headers)).json()
