"""What is done in a session."""

import builtins
import logging
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any, TypeVar

from typing_extensions import Self, Unpack

from .. import options as takes
from .. import replies
from .._async_runtime import shielded
from .._errors import TabyardError, batch_error
from .._files import File
from .._reply import Reply
from .._service import segment
from . import files
from .transport import AsyncTransport

ToolReply = TypeVar("ToolReply", bound=Reply)

log = logging.getLogger("tabyard")


class AsyncPage:
    """A session. Its `with` block closes it. An `element` is an id such as `el_7`, or visible text."""

    def __init__(
        self, transport: AsyncTransport, session_id: str, opened: replies.OpenSessionReply | None = None
    ) -> None:
        self.session_id = session_id
        self.opened = opened
        """The reply of the open. None for a session that was attached to."""
        self.snapshot = opened.snapshot if opened else ""
        """The latest that a reply or an error carried. After `snapshot_mode="diff"` it holds only the changes."""
        self._transport = transport
        self._path = f"/v1/sessions/{segment(session_id)}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.session_id!r})"

    async def __aenter__(self) -> Self:
        await self._transport.connections.__aenter__()
        return self

    async def __aexit__(self, kind: object, blocks_error: BaseException | None, traceback: object) -> None:
        try:
            with shielded():
                await self.close()
        except Exception as error:
            if blocks_error is None:
                raise
            log.warning("Session %s could not be closed: %s", self.session_id, error)
        finally:
            await self._transport.connections.__aexit__()

    async def click(self, element: str, **options: Unpack[takes.ClickOptions]) -> replies.ClickReply:
        """It succeeds also when the site refuses what the click sent, so read `writes`."""
        return await self._run("click", replies.ClickReply, {"element": element, **options})

    async def type(
        self, element: str, text: str | None = None, **options: Unpack[takes.TypeOptions]
    ) -> replies.TypeReply:
        """Types `text`, or a stored `secret`."""
        return await self._run("type", replies.TypeReply, {"element": element, "text": text, **options})

    async def act(self, commands: Sequence[takes.Command], **options: Unpack[takes.ActOptions]) -> replies.ActReply:
        """Runs a batch. If a command fails, it raises an error with the `results`, unless `continue_on_error`."""
        return await self._run("act", replies.ActReply, {"commands": list(commands), **options})

    async def upload(
        self, element: str, file: File, *, name: str | None = None, **options: Unpack[takes.ActOptions]
    ) -> replies.ActReply:
        """Stores a file, and hands it to a file input, a button that asks for one, or a drop zone."""
        stored = await files.upload(self._transport, file, name)
        return await self.act([{"action": "upload", "element": element, "file_ids": [stored.file_id]}], **options)

    async def dialog(self, accept: bool, **options: Unpack[takes.DialogOptions]) -> replies.DialogReply:
        return await self._run("dialog", replies.DialogReply, {"accept": accept, **options})

    async def navigate(self, url: str | None = None, **options: Unpack[takes.NavigateOptions]) -> replies.NavigateReply:
        """Goes to `url`, or takes a step in the `history`."""
        return await self._run("navigate", replies.NavigateReply, {"url": url, **options})

    async def follow_link(
        self, element: str, *, document_id: str, expected_url: str, **options: Unpack[takes.FollowLinkOptions]
    ) -> replies.FollowLinkReply:
        """`document_id` and `expected_url` are those of the page that has the link, as `read` gave them."""
        link = {"element": element, "document_id": document_id, "expected_url": expected_url}
        return await self._run("follow_link", replies.FollowLinkReply, {**link, **options})

    async def look(self, **options: Unpack[takes.SnapshotOptions]) -> replies.SnapshotReply:
        """Takes a new snapshot."""
        return await self._run("snapshot", replies.SnapshotReply, options)

    async def find(self, text: str | None = None, **options: Unpack[takes.FindOptions]) -> replies.FindReply:
        """Searches the page for `text`, or for a `regex`."""
        return await self._run("find", replies.FindReply, {"text": text, **options})

    async def read(self, **options: Unpack[takes.ReadOptions]) -> replies.ReadReply:
        return await self._run("read", replies.ReadReply, options)

    async def read_file(self, file_id: str, **options: Unpack[takes.ReadFileOptions]) -> replies.ReadFileReply:
        return await self._run("read_file", replies.ReadFileReply, {"file_id": file_id, **options})

    async def screenshot(self, **options: Unpack[takes.ScreenshotOptions]) -> bytes:
        """The picture itself. `call("screenshot")` gives the reply, with its `note` and `events`."""
        reply = await self._run("screenshot", replies.ScreenshotReply, options)
        return await files.download(self._transport, reply.screenshot_path)

    async def pdf(self, **options: Unpack[takes.PdfOptions]) -> bytes:
        """The PDF itself. `call("pdf")` gives the reply, with its `note` and `events`."""
        reply = await self._run("pdf", replies.PdfReply, options)
        return await files.download(self._transport, reply.file_path)

    async def open_tab(self, url: str, **options: Unpack[takes.OpenTabOptions]) -> replies.OpenTabReply:
        return await self._run("open_tab", replies.OpenTabReply, {"url": url, **options})

    async def list_tabs(self, **options: Unpack[takes.ListTabsOptions]) -> replies.ListTabsReply:
        return await self._run("list_tabs", replies.ListTabsReply, options)

    async def select_tab(self, tab_id: str, **options: Unpack[takes.SelectTabOptions]) -> replies.SelectTabReply:
        return await self._run("select_tab", replies.SelectTabReply, {"tab_id": tab_id, **options})

    async def close_tab(
        self, tab_id: str | None = None, **options: Unpack[takes.CloseTabOptions]
    ) -> replies.CloseTabReply:
        return await self._run("close_tab", replies.CloseTabReply, {"tab_id": tab_id, **options})

    async def console(self, **options: Unpack[takes.ConsoleOptions]) -> replies.ConsoleReply:
        return await self._run("console", replies.ConsoleReply, options)

    async def network(self, **options: Unpack[takes.NetworkOptions]) -> replies.NetworkReply:
        return await self._run("network", replies.NetworkReply, options)

    async def evaluate(self, expression: str, **options: Unpack[takes.EvaluateOptions]) -> replies.EvaluateReply:
        return await self._run("evaluate", replies.EvaluateReply, {"expression": expression, **options})

    async def storage_state(self, **options: Unpack[takes.StorageStateOptions]) -> replies.StorageStateReply:
        return await self._run("storage_state", replies.StorageStateReply, options)

    async def ask_human(self, message: str, **options: Unpack[takes.AskHumanOptions]) -> replies.AskHumanReply:
        return await self._run("ask_human", replies.AskHumanReply, {"message": message, **options})

    async def call(self, tool: str, body: Mapping[str, Any] | None = None) -> Any:
        """Runs any tool by its name. The reply has that tool's type, such as `replies.WatchReply`."""
        reply_type = getattr(replies, tool.title().replace("_", "") + "Reply", Reply)
        return await self._run(tool, reply_type, body or {})

    async def steps(self, *, limit: int | None = None) -> AsyncIterator[replies.Step]:
        """The whole timeline, also after the session's end. `limit` is the size of a page."""
        async for step in self._transport.items(f"{self._path}/timeline", "steps", {"limit": limit}):
            yield replies.Step.model_validate(step)

    async def park(self) -> replies.Parked:
        """Gives up the browser until the next call. The end of a block closes a parked session too."""
        return replies.Parked.model_validate(await self._transport.json("POST", f"{self._path}/park"))

    async def close(self) -> replies.Closed | None:
        """Closing a session that has ended is no error. None if the service no longer knows it."""
        try:
            return replies.Closed.model_validate(await self._transport.json("DELETE", self._path))
        except TabyardError as error:
            if error.code in ("session_closed", "session_not_found"):
                return None
            raise

    async def _run(self, tool: str, reply_type: builtins.type[ToolReply], body: Mapping[str, Any]) -> ToolReply:
        try:
            fields = await self._transport.json("POST", f"{self._path}/{segment(tool)}", body)
        except TabyardError as error:
            self._keep_snapshot(error.page, body)
            raise
        reply = reply_type.model_validate(fields)
        self._keep_snapshot(reply, body)
        if isinstance(reply, replies.ActReply) and not reply.success and not body.get("continue_on_error"):
            raise batch_error(reply)
        return reply

    def _keep_snapshot(self, carrier: Reply | None, body: Mapping[str, Any]) -> None:
        snapshot = getattr(carrier, "snapshot", None)
        # An empty one is that of a blank page, unless none was asked for.
        if snapshot or (snapshot == "" and body.get("snapshot_mode") != "none"):
            self.snapshot = snapshot
