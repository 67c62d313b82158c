"""The tests need TABYARD_URL and TABYARD_TOKEN: a service that may reach 127.0.0.1, and the scope `approve`."""

import os

import httpx
import pytest
from servers import PATIENCE_S, Proxy, Site, serving

from tabyard import Tabyard


@pytest.fixture(scope="session")
def client():
    with Tabyard() as client:
        yield client


@pytest.fixture
def site():
    site = Site()
    with serving(site) as site.url:
        yield site


@pytest.fixture(scope="session")
def shared_page(client):
    with serving(Site()) as url, client.open(url) as page:
        yield page


@pytest.fixture
def page(shared_page, site):
    shared_page.navigate(site.url)
    return shared_page


@pytest.fixture(scope="session")
def http():
    with httpx.Client(timeout=PATIENCE_S) as http:
        yield http


@pytest.fixture
def proxy(http):
    proxy = Proxy(os.environ["TABYARD_URL"].rstrip("/"), http)
    with serving(proxy) as proxy.url:
        yield proxy


@pytest.fixture
def pauses(monkeypatch):
    """The sync client's pauses, which are noted and not taken."""
    asked = []
    monkeypatch.setattr("tabyard._sync.transport.sleep", asked.append)
    return asked
