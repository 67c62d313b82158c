"""Where the service is, and the token for it."""

import os
import re
from urllib.parse import quote

import httpx


class Service:
    def __init__(self, url: str | None, token: str | None) -> None:
        # Neither value is quoted in an error, since the two may have been swapped.
        self.url = setting("url", url).rstrip("/")
        if not is_plain_address(self.url):
            raise ValueError("tabyard's url must be like http://127.0.0.1:8080, with no login, query or fragment.")
        self.token = setting("token", token)
        if not re.fullmatch(r"[!-~]+", self.token):
            raise ValueError("tabyard's token has a character that no token has.")

    def address_of(self, path: str) -> str:
        """Every request's address is made here, so the token goes to no other origin."""
        path = path.removeprefix(self.url) if path.startswith(self.url + "/") else path
        if not re.fullmatch(r"/(?!/)[^\x00-\x1f\x7f]*", path):
            raise ValueError(f"Give a path on {self.url}, such as /v1/files/ID. Other addresses are not called.")
        return self.url + path


def setting(name: str, given: str | None) -> str:
    variable = f"TABYARD_{name.upper()}"
    # An empty token is not replaced: the environment's may allow far more than the one that was meant.
    value = (os.environ.get(variable, "") if given is None else given).strip()
    if not value:
        raise ValueError(f"tabyard's {name} is missing. Pass `{name}`, or leave it out and set {variable}.")
    return value


def is_plain_address(text: str) -> bool:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        return False
    return url.scheme in ("http", "https") and bool(url.host) and not (url.userinfo or "?" in text or "#" in text)


def segment(name: str) -> str:
    """Keeps an id or a model's tool name from leading to another route."""
    return quote(name, safe="", errors="replace").replace(".", "%2E")
