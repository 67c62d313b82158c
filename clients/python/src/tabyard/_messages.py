"""Encodes what is sent, and reads what comes back."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import httpx
from pydantic import BaseModel

from ._errors import TabyardError, own_problem
from .replies import Problem

PROBLEM_AS_TEXT = re.compile(r"error: (?P<error>\w+)\ndetail: (?P<detail>.*)\neffect: (?P<effect>\w+)(?P<rest>(?s:.*))")


def encode_body(body: object) -> bytes:
    """A text is JSON already, as a model's arguments can be."""
    text = body if isinstance(body, str) else json.dumps(body, default=plain)
    return text.encode(errors="backslashreplace")


def plain(value: object) -> object:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", by_alias=True, exclude_unset=True, warnings=False)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")


def encode_query(query: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name.removesuffix("_"): value.astimezone().isoformat() if isinstance(value, datetime) else value
        for name, value in query.items()
        if value is not None
    }


@dataclass(repr=False)
class Answer:
    status: int
    headers: httpx.Headers
    content: bytes

    @property
    def text(self) -> str:
        return self.content.decode(errors="replace")

    def json(self) -> dict[str, Any]:
        if (fields := self._object()) is None:
            detail = "The reply is no JSON object. Check that the url is tabyard's."
            raise TabyardError(own_problem("invalid_response", detail, "started", self.status))
        return fields

    def problem(self) -> Problem | None:
        """None if the failure is not in the service's words, as a gateway's is not."""
        as_text = PROBLEM_AS_TEXT.match(self.text)
        fields = as_text.groupdict() if as_text else self._object() or {}
        if not all(isinstance(fields.get(name), str) for name in ("error", "detail", "effect")):
            return None
        return Problem.model_validate(fields | {"status": self.status})

    def _object(self) -> dict[str, Any] | None:
        try:
            value = json.loads(self.content)
        except ValueError:
            return None
        return value if isinstance(value, dict) else None
