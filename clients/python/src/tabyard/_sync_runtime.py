"""The sync client's counterparts of `_async_runtime`."""

from collections.abc import Callable
from contextlib import nullcontext as shielded
from time import sleep
from typing import TypeVar

__all__ = ["opens_block", "run_blocking", "shielded", "sleep"]

Value = TypeVar("Value")


def run_blocking(work: Callable[..., Value], *arguments: object) -> Value:
    return work(*arguments)


def opens_block(method: Value) -> Value:
    return method
