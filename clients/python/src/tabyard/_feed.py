"""Gives each event of the feed a place to go on from."""

from collections.abc import Iterator
from typing import Any

from .replies import FeedEvent


class ResumableEvent(FeedEvent):
    cursor: str | None
    """Store it once this event is dealt with. `events(cursor)` then loses no later one.

    The service has one cursor for each reply, so after a stop in the middle of a reply, its earlier events come
    again. Tell them by their `id`, or ask for `limit=1`.
    """


def events_in(feed: dict[str, Any], asked_with: str | None) -> Iterator[ResumableEvent]:
    for number, event in enumerate(feed["events"], 1):
        cursor = feed["next_cursor"] if number == len(feed["events"]) else asked_with
        yield ResumableEvent.model_validate(event | {"cursor": cursor})
