"""Client for tabyard. The types of replies are in `tabyard.replies`, and those of requests in `tabyard.options`."""

from ._async.client import AsyncTabyard
from ._async.page import AsyncPage
from ._errors import TabyardError
from ._feed import ResumableEvent
from ._sync.client import Tabyard
from ._sync.page import Page

__all__ = ["AsyncPage", "AsyncTabyard", "Page", "ResumableEvent", "Tabyard", "TabyardError"]
