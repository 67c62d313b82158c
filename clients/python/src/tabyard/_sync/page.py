# Written by generate.py from _async/page.py. Do not edit.

"""What is done in a session."""

import builtins
import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from typing_extensions import Self, Unpack

from .. import options as takes
from .. import replies
from .._errors import TabyardError, batch_error
from .._files import File
from .._reply import Reply
from .._service import segment
from .._sync_runtime import shielded
from . import files
from .transport import Transport

ToolReply = TypeVar("ToolReply", bound=Reply)

log = logging.getLogger("tabyard")


class Page:
    """A session. Its `with` block closes it. An `element` is an id such as `el_7`, or visible text."""

    def __init__(self, transport: Transport, session_id: str, opened: replies.OpenSessionReply | None = None) -> None:
        self.session_id = session_id
        self.opened = opened
        """The reply of the open. None for a session that was attached to."""
        self.snapshot = opened.snapshot if opened else ""
        """The latest that a reply or an error carried. After `snapshot_mode="diff"` it holds only the changes."""
        self._transport = transport
        self._path = f"/v1/sessions/{segment(session_id)}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.session_id!r})"

    def __enter__(self) -> Self:
        self._transport.connections.__enter__()
        return self

    def __exit__(self, kind: object, blocks_error: BaseException | None, traceback: object) -> None:
        try:
            with shielded():
                self.close()
        except Exception as error:
            if blocks_error is None:
                raise
            log.warning("Session %s could not be closed: %s", self.session_id, error)
        finally:
            self._transport.connections.__exit__()

    def click(self, element: str, **options: Unpack[takes.ClickOptions]) -> replies.ClickReply:
        """It succeeds also when the site refuses what the click sent, so read `writes`."""
        return self._run("click", replies.ClickReply, {"element": element, **options})

    def type(self, element: str, text: str | None = None, **options: Unpack[takes.TypeOptions]) -> replies.TypeReply:
        """Types `text`, or a stored `secret`."""
        return self._run("type", replies.TypeReply, {"element": element, "text": text, **options})

    def act(self, commands: Sequence[takes.Command], **options: Unpack[takes.ActOptions]) -> replies.ActReply:
        """Runs a batch. If a command fails, it raises an error with the `results`, unless `continue_on_error`."""
        return self._run("act", replies.ActReply, {"commands": list(commands), **options})

    def upload(
        self, element: str, file: File, *, name: str | None = None, **options: Unpack[takes.ActOptions]
    ) -> replies.ActReply:
        """Stores a file, and hands it to a file input, a button that asks for one, or a drop zone."""
        stored = files.upload(self._transport, file, name)
        return self.act([{"action": "upload", "element": element, "file_ids": [stored.file_id]}], **options)

    def dialog(self, accept: bool, **options: Unpack[takes.DialogOptions]) -> replies.DialogReply:
        return self._run("dialog", replies.DialogReply, {"accept": accept, **options})

    def navigate(self, url: str | None = None, **options: Unpack[takes.NavigateOptions]) -> replies.NavigateReply:
        """Goes to `url`, or takes a step in the `history`."""
        return self._run("navigate", replies.NavigateReply, {"url": url, **options})

    def follow_link(
        self, element: str, *, document_id: str, expected_url: str, **options: Unpack[takes.FollowLinkOptions]
    ) -> replies.FollowLinkReply:
        """`document_id` and `expected_url` are those of the page that has the link, as `read` gave them."""
        link = {"element": element, "document_id": document_id, "expected_url": expected_url}
        return self._run("follow_link", replies.FollowLinkReply, {**link, **options})

    def look(self, **options: Unpack[takes.SnapshotOptions]) -> replies.SnapshotReply:
        """Takes a new snapshot."""
        return self._run("snapshot", replies.SnapshotReply, options)

    def find(self, text: str | None = None, **options: Unpack[takes.FindOptions]) -> replies.FindReply:
        """Searches the page for `text`, or for a `regex`."""
        return self._run("find", replies.FindReply, {"text": text, **options})

    def read(self, **options: Unpack[takes.ReadOptions]) -> replies.ReadReply:
        return self._run("read", replies.ReadReply, options)

    def read_file(self, file_id: str, **options: Unpack[takes.ReadFileOptions]) -> replies.ReadFileReply:
        return self._run("read_file", replies.ReadFileReply, {"file_id": file_id, **options})

    def screenshot(self, **options: Unpack[takes.ScreenshotOptions]) -> bytes:
        """The picture itself. `call("screenshot")` gives the reply, with its `note` and `events`."""
        reply = self._run("screenshot", replies.ScreenshotReply, options)
        return files.download(self._transport, reply.screenshot_path)

    def pdf(self, **options: Unpack[takes.PdfOptions]) -> bytes:
        """The PDF itself. `call("pdf")` gives the reply, with its `note` and `events`."""
        reply = self._run("pdf", replies.PdfReply, options)
        return files.download(self._transport, reply.file_path)

    def open_tab(self, url: str, **options: Unpack[takes.OpenTabOptions]) -> replies.OpenTabReply:
        return self._run("open_tab", replies.OpenTabReply, {"url": url, **options})

    def list_tabs(self, **options: Unpack[takes.ListTabsOptions]) -> replies.ListTabsReply:
        return self._run("list_tabs", replies.ListTabsReply, options)

    def select_tab(self, tab_id: str, **options: Unpack[takes.SelectTabOptions]) -> replies.SelectTabReply:
        return self._run("select_tab", replies.SelectTabReply, {"tab_id": tab_id, **options})

    def close_tab(self, tab_id: str | None = None, **options: Unpack[takes.CloseTabOptions]) -> replies.CloseTabReply:
        return self._run("close_tab", replies.CloseTabReply, {"tab_id": tab_id, **options})

    def console(self, **options: Unpack[takes.ConsoleOptions]) -> replies.ConsoleReply:
        return self._run("console", replies.ConsoleReply, options)

    def network(self, **options: Unpack[takes.NetworkOptions]) -> replies.NetworkReply:
        return self._run("network", replies.NetworkReply, options)

    def evaluate(self, expression: str, **options: Unpack[takes.EvaluateOptions]) -> replies.EvaluateReply:
        return self._run("evaluate", replies.EvaluateReply, {"expression": expression, **options})

    def storage_state(self, **options: Unpack[takes.StorageStateOptions]) -> replies.StorageStateReply:
        return self._run("storage_state", replies.StorageStateReply, options)

    def ask_human(self, message: str, **options: Unpack[takes.AskHumanOptions]) -> replies.AskHumanReply:
        return self._run("ask_human", replies.AskHumanReply, {"message": message, **options})

    def call(self, tool: str, body: Mapping[str, Any] | None = None) -> Any:
        """Runs any tool by its name. The reply has that tool's type, such as `replies.WatchReply`."""
        reply_type = getattr(replies, tool.title().replace("_", "") + "Reply", Reply)
        return self._run(tool, reply_type, body or {})

    def steps(self, *, limit: int | None = None) -> Iterator[replies.Step]:
        """The whole timeline, also after the session's end. `limit` is the size of a page."""
        for step in self._transport.items(f"{self._path}/timeline", "steps", {"limit": limit}):
            yield replies.Step.model_validate(step)

    def park(self) -> replies.Parked:
        """Gives up the browser until the next call. The end of a block closes a parked session too."""
        return replies.Parked.model_validate(self._transport.json("POST", f"{self._path}/park"))

    def close(self) -> replies.Closed | None:
        """Closing a session that has ended is no error. None if the service no longer knows it."""
        try:
            return replies.Closed.model_validate(self._transport.json("DELETE", self._path))
        except TabyardError as error:
            if error.code in ("session_closed", "session_not_found"):
                return None
            raise

    def _run(self, tool: str, reply_type: builtins.type[ToolReply], body: Mapping[str, Any]) -> ToolReply:
        try:
            fields = self._transport.json("POST", f"{self._path}/{segment(tool)}", body)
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
