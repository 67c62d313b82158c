"""How long a call asks the service to wait. Its deadline is later by that much."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

WAITS = ("timeout_ms", "settle_ms", "wait_ms", "ms", "hold_ms")
COMMAND_DEFAULTS = {"timeout_ms": 10_000, "settle_ms": 2_000}
LONGEST_WAIT_S = 300
# After this, the service begins no further command.
LONGEST_BATCH_S = 300


def own_wait_s(call: object) -> float:
    """`call` is a body or a query. It may be a model's, with anything in any field."""
    fields = unquoted(call)
    if not isinstance(fields, Mapping):
        return 0
    commands = unquoted(fields.get("commands"))
    if not isinstance(commands, list | tuple):
        return total_s(fields)
    inherited = {name: fields.get(name) or default for name, default in COMMAND_DEFAULTS.items()}
    each = [total_s(inherited) + total_s(command) for command in commands if isinstance(command, Mapping)]
    return total_s(fields) + min(sum(each), LONGEST_BATCH_S + max(each, default=0))


def total_s(fields: Mapping[str, Any]) -> float:
    waits = (unquoted(fields.get(name)) for name in WAITS)
    return sum(min(ms, LONGEST_WAIT_S * 1000) / 1000 for ms in waits if isinstance(ms, int | float) and ms > 0)


def unquoted(value: object) -> object:
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value
