# Written by generate.py from _async/files.py. Do not edit.

"""Moves files to and from the service."""

from .._files import File, name_and_content
from .._service import segment
from .._sync_runtime import run_blocking
from ..replies import Uploaded
from .transport import Transport


def upload(transport: Transport, file: File, name: str | None) -> Uploaded:
    named = run_blocking(name_and_content, file, name)
    return Uploaded.model_validate((transport.send("POST", "/v1/files", file=named)).json())


def download(transport: Transport, path_or_id: str) -> bytes:
    path = path_or_id if "/" in path_or_id else f"/v1/files/{segment(path_or_id)}"
    return (transport.send("GET", path)).content
