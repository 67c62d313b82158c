"""Decides whether a failed call is sent again, and when."""

import random
import re
import time
from email.utils import mktime_tz, parsedate_tz

import httpx

from ._errors import TabyardError, own_problem
from ._messages import Answer
from ._routes import KEYED_ROUTES
from .replies import Problem

TAKES_KEY = re.compile("|".join(re.sub(r"\{\w+\}", "[^/]+", route) for route in KEYED_ROUTES))
SHARE_TOKEN_PREFIX = "share_"

NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
GATEWAY_STATUSES = (502, 503, 504)
FIRST_PAUSE_S = 0.25
LONGEST_PAUSE_S = 8


def takes_key(method: str, path: str, token: str) -> bool:
    # The service ignores the key of a share's holder.
    return method == "POST" and bool(TAKES_KEY.fullmatch(path)) and not token.startswith(SHARE_TOKEN_PREFIX)


class Attempts:
    """The attempts of one call. After a failure, a method gives the pause before the next, or raises the error."""

    def __init__(self, method: str, has_key: bool, retries: int, seconds: float) -> None:
        self._only_reads = method in ("GET", "HEAD")
        self._retries_left = retries if has_key or self._only_reads or method in ("PUT", "DELETE") else 0
        self._has_key = has_key
        self._deadline = time.monotonic() + seconds
        self._backoff_s = FIRST_PAUSE_S
        self._may_have_arrived = False

    @property
    def seconds_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    def after_break(self, cause: httpx.RequestError) -> float:
        self._may_have_arrived |= not isinstance(cause, NEVER_SENT)
        detail = f"No reply came from tabyard: {str(cause) or type(cause).__name__}"
        problem = own_problem("connection_failed", detail, "started" if self._may_have_arrived else "none")
        return self._retry(problem, 0)

    def after_refusal(self, answer: Answer) -> float:
        wait_s = retry_after_s(answer)
        problem = answer.problem()
        if problem is None:
            return self._after_foreign_reply(answer.status, wait_s)
        if answer.headers.get("idempotent-replayed") == "true":
            raise TabyardError(problem)
        if problem.error == "request_in_progress" and self._has_key:
            # An earlier attempt is still running. Waiting for its reply uses up no retry.
            self._may_have_arrived = True
            return self._within_deadline(problem, wait_s or 1)
        may_pass = answer.status in (429, 503) and problem.effect == "none"
        if self._may_have_arrived and not self._only_reads:
            # This refusal speaks only for the latest attempt.
            problem.effect = "started"
        if may_pass and wait_s is not None:
            return self._retry(problem, wait_s)
        raise TabyardError(problem)

    def _after_foreign_reply(self, status: int, wait_s: float | None) -> float:
        self._may_have_arrived = True
        detail = f"Something other than tabyard answered with status {status}. Check the url, and any proxy."
        if status in GATEWAY_STATUSES or (status == 429 and wait_s is not None):
            return self._retry(own_problem("connection_failed", detail, "started", status), wait_s or 0)
        raise TabyardError(own_problem("invalid_response", detail, "started", status))

    def _retry(self, problem: Problem, at_least_s: float) -> float:
        if self._retries_left <= 0:
            raise TabyardError(problem)
        self._retries_left -= 1
        pause_s = at_least_s + self._backoff_s * random.uniform(0.5, 1)
        self._backoff_s = min(self._backoff_s * 2, LONGEST_PAUSE_S)
        return self._within_deadline(problem, pause_s)

    def _within_deadline(self, problem: Problem, pause_s: float) -> float:
        if pause_s >= self.seconds_left:
            raise TabyardError(problem)
        return pause_s


def retry_after_s(answer: Answer) -> float | None:
    value = answer.headers.get("retry-after", "")
    if value.isdecimal():
        return float(value)
    date = parsedate_tz(value)
    return max(mktime_tz(date) - time.time(), 0) if date else None
