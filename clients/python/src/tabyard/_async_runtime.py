"""What the async client needs that cannot be translated word for word. `_sync_runtime` has the same names."""

import functools
from collections.abc import Callable, Coroutine, Generator
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from typing import Any, ParamSpec, TypeVar

import anyio
import anyio.to_thread
from anyio import sleep

__all__ = ["opens_block", "run_blocking", "shielded", "sleep"]

Arguments = ParamSpec("Arguments")
Opened = TypeVar("Opened", bound=AbstractAsyncContextManager[Any])
Value = TypeVar("Value")


async def run_blocking(work: Callable[..., Value], *arguments: object) -> Value:
    return await anyio.to_thread.run_sync(work, *arguments)


def shielded() -> AbstractContextManager[object]:
    """Lets a cancelled block clean up."""
    return anyio.CancelScope(shield=True)


class Opening(Coroutine[Any, Any, Opened]):
    """A coroutine that also works in `async with`, in place of its result."""

    def __init__(self, coroutine: Coroutine[Any, Any, Opened]) -> None:
        self._coroutine = coroutine

    def __await__(self) -> Generator[Any, None, Opened]:
        return self._coroutine.__await__()

    def send(self, value: Any) -> Any:
        return self._coroutine.send(value)

    def throw(self, *error: Any) -> Any:
        return self._coroutine.throw(*error)

    def close(self) -> None:
        self._coroutine.close()

    async def __aenter__(self) -> Opened:
        self._opened = await self._coroutine
        await self._opened.__aenter__()
        return self._opened

    async def __aexit__(self, *error: Any) -> None:
        await self._opened.__aexit__(*error)


def opens_block(method: Callable[Arguments, Coroutine[Any, Any, Opened]]) -> Callable[Arguments, Opening[Opened]]:
    @functools.wraps(method)
    def opening(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Opening[Opened]:
        return Opening(method(*args, **kwargs))

    return opening
