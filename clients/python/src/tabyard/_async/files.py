"""Moves files to and from the service."""

from .._async_runtime import run_blocking
from .._files import File, name_and_content
from .._service import segment
from ..replies import Uploaded
from .transport import AsyncTransport


async def upload(transport: AsyncTransport, file: File, name: str | None) -> Uploaded:
    named = await run_blocking(name_and_content, file, name)
    return Uploaded.model_validate((await transport.send("POST", "/v1/files", file=named)).json())


async def download(transport: AsyncTransport, path_or_id: str) -> bytes:
    path = path_or_id if "/" in path_or_id else f"/v1/files/{segment(path_or_id)}"
    return (await transport.send("GET", path)).content
