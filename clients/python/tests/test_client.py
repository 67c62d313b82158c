import os

import pytest
from servers import LINES, problem, reply

from tabyard import Tabyard, TabyardError


def test_settings_are_checked_without_showing_the_token(monkeypatch):
    url, token = os.environ["TABYARD_URL"], os.environ["TABYARD_TOKEN"]
    assert token not in repr(Tabyard()) + repr(Tabyard().page("id"))
    for wrong in [(token, url), (url, f"{token}\nX: y"), (f"http://a:{token}@127.0.0.1", token), (url, "")]:
        with pytest.raises(ValueError, match="tabyard's") as caught:
            Tabyard(*wrong)
        assert token not in str(caught.value)
    for variable in ("TABYARD_TOKEN", "TABYARD_URL"):
        monkeypatch.delenv(variable)
        with pytest.raises(ValueError, match=variable):
            Tabyard()


def test_the_token_goes_to_no_other_origin(proxy, site):
    client = Tabyard(site.url)
    for address in (f"{proxy.url}/v1/files/a", proxy.url.removeprefix("http:") + "/a", f"{site.url}@{proxy.url[7:]}/"):
        with pytest.raises(ValueError, match="Other addresses"):
            client.download(address)
    assert not proxy.requests
    assert client.download(f"{site.url}/note") == b"A note"

    proxy.faults = [reply(307, {"location": f"{site.url}/order"}, text="Moved")]
    with pytest.raises(TabyardError, match="invalid_response"):
        Tabyard(proxy.url).page("id").click("Order")
    assert site.orders == 0


def test_fetching(client, site):
    assert client.fetch(os.environ["SITE_URL"].rstrip("/") + "/thanks.html").http_status == 200
    assert client.fetch_text(site.url + "/long", max_chars=400).strip() == "\n\n".join(LINES)


def test_a_task_token_an_approval_and_the_feed(client, site):
    made = client.create_token(writes="ask", max_sessions=1)
    assert made.token not in f"{made} {made!r}"
    with Tabyard(token=made.token).open(site.url) as page:
        page.click("Order", settle_ms=200)
        feed = (event for event in client.events() if event.session_id == page.session_id)
        needed = next(feed)
        [held] = client.approvals(session_id=page.session_id)
        assert (needed.type, needed.approval_id, site.orders) == ("approval_needed", held.approval_id, 0)
        client.approve(held.approval_id, True, "Go ahead")
        page.act([{"action": "waitfor", "text": "Ordered"}])
        assert site.orders == 1

    closed = next(feed)
    assert closed.type == "session_closed"
    assert closed.id in [event.id for event in client.events(needed.cursor, wait_ms=0)]
    client.delete_token(made.token_id)
    with pytest.raises(TabyardError, match="unauthorized"):
        Tabyard(token=made.token).tools("openai")

    events = list(client.events(wait_ms=0, limit=2))
    for number, event in enumerate(events):
        resumed = {later.id for later in client.events(event.cursor, wait_ms=0)}
        assert resumed >= {later.id for later in events[number + 1 :]}
    first = next(client.events(limit=1))
    assert next(client.events(first.cursor)).id == events[1].id


def test_any_other_route(client, http):
    assert "period" in client.request("get", "/v1/usage", query={"from": "2020-01-01T00:00:00Z"})
    assert Tabyard(http=http).request("GET", "/v1/usage?group_by=day", query={"limit": 1})["groups"] is not None
    assert not http.is_closed


def test_a_reply_of_a_later_release_is_not_refused(proxy):
    events = [{"type": "new", "cause": "new", "size": "large", "more": 1}, {"type": "notice"}]
    proxy.faults = [
        reply(json={"snapshot": "Page", "dialog": {"type": "new"}, "events": events, "more": 2}),
        problem(422, "new_code", "partly", successor="el_2", results=[{"action": "new"}]),
        reply(json={"success": True, "more": 3}),
    ]
    page = Tabyard(proxy.url).page("id")
    clicked = page.click("Order")
    assert (clicked.snapshot, clicked.title, clicked.more, clicked.writes) == ("Page", None, 2, [])
    assert (clicked.dialog.type, clicked.events[0].cause, clicked.events[0].size) == ("new", "new", "large")
    with pytest.raises(TabyardError) as caught:
        page.click("Order")
    error = caught.value
    assert (error.code, error.effect, error.problem.successor) == ("new_code", "partly", "el_2")
    assert error.results[0].action == "new"
    assert page.call("new_tool").more == 3


def test_a_reply_that_is_not_the_services_is_an_error(proxy):
    proxy.faults = [reply(200, html="Sign in"), reply(404, json={"error": "No such route"})]
    for status in (200, 404):
        with pytest.raises(TabyardError) as caught:
            Tabyard(proxy.url).page("id").click("Order")
        assert (caught.value.code, caught.value.status, caught.value.effect) == ("invalid_response", status, "started")
