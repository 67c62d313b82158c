import itertools
import json
import socket
import threading

import httpx
import pytest
from servers import PATIENCE_S, hang_up, problem, reply

from tabyard import Tabyard, TabyardError

BUSY = problem(429, "quota_exceeded", retry_after="7")

pytestmark = pytest.mark.usefixtures("pauses")


def failure_of(call):
    with pytest.raises(TabyardError) as caught:
        call()
    return caught.value.code, caught.value.effect


def test_a_click_whose_reply_is_lost_happens_once(proxy, page, site):
    proxy.faults = [proxy.drop_reply, reply(502, html="Bad gateway"), hang_up]
    through_proxy = Tabyard(proxy.url).page(page.session_id)
    assert "Ordered" in through_proxy.click("Order").snapshot
    assert (site.orders, len(proxy.keys), len(set(proxy.keys))) == (1, 4, 1)
    through_proxy.click("Order")
    assert site.orders == 2


def test_a_retry_waits_for_the_attempt_that_still_runs(proxy, page, site):
    def hang_up_midway(request):
        threading.Thread(target=proxy.forward, args=[request]).start()
        site.got_order.wait(PATIENCE_S)

    def see_it_running(request):
        running = proxy.forward(request)
        refusals.append(running.json().get("error"))
        site.may_answer.set()
        return running

    refusals = []
    site.may_answer.clear()
    proxy.faults = [hang_up_midway, see_it_running]
    clicked = Tabyard(proxy.url, retries=1).page(page.session_id).click("Order", settle_ms=20_000)
    assert (refusals, clicked.success, site.orders) == (["request_in_progress"], True, 1)


def test_an_open_whose_reply_is_lost_makes_one_session(client, proxy, site):
    proxy.faults = [proxy.drop_reply, proxy.forward, proxy.drop_reply]
    with Tabyard(proxy.url).open(site.url, thread_id=site.url):
        pass
    assert [session.status for session in client.sessions(thread_id=site.url)] == ["closed"]


def test_a_replayed_error_keeps_its_effect(proxy, page):
    proxy.faults = [proxy.drop_reply]
    assert failure_of(lambda: Tabyard(proxy.url).page(page.session_id).click("Twin")) == ("ambiguous_element", "none")


@pytest.mark.parametrize(
    ("faults", "failure"),
    [
        ([hang_up] * 3, ("connection_failed", "started")),
        ([BUSY] * 3, ("quota_exceeded", "none")),
        ([hang_up, BUSY, BUSY], ("quota_exceeded", "started")),
        ([hang_up, problem(401, "unauthorized")], ("unauthorized", "started")),
        ([problem(429, "quota_exceeded")], ("quota_exceeded", "none")),
        ([problem(429, "quota_exceeded", retry_after="3600")], ("quota_exceeded", "none")),
        ([problem(503, "database_unavailable", "started", retry_after="1")], ("database_unavailable", "started")),
        ([problem(502, "connection_failed", "started")], ("connection_failed", "started")),
    ],
)
def test_where_the_attempts_end(proxy, faults, failure):
    proxy.faults = list(faults)
    assert failure_of(lambda: Tabyard(proxy.url, retries=2).page("id").click("Order")) == failure
    assert len(proxy.requests) == len(faults)


def test_retry_after_is_honoured(proxy, pauses):
    proxy.faults = [BUSY, problem(503, "at_capacity", retry_after="Wed, 21 Oct 2015 07:28:00 GMT")]
    assert Tabyard(proxy.url).approvals() == []
    assert len(pauses) == 2
    assert pauses[0] >= 7


@pytest.mark.parametrize(
    "call",
    [
        lambda url: Tabyard(url).upload(b"Bytes"),
        lambda url: Tabyard(url).create_token(),
        lambda url: Tabyard(url).approve("id"),
        lambda url: Tabyard(url).request("POST", "/v1/sessions/id/share", headers={"Idempotency-Key": "ignored"}),
        lambda url: Tabyard(url, "share_token").page("id").call("input"),
    ],
)
def test_a_call_whose_key_would_not_count_is_sent_once(proxy, call):
    proxy.faults = [hang_up]
    assert failure_of(lambda: call(proxy.url)) == ("connection_failed", "started")
    assert len(proxy.requests) == 1


def test_a_refused_connection_has_no_effect():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        page = Tabyard(f"http://127.0.0.1:{unheard.getsockname()[1]}").page("id")
        assert failure_of(lambda: page.click("Order")) == ("connection_failed", "none")


def test_a_reply_that_never_comes_or_never_ends_meets_the_deadline(proxy):
    over = threading.Event()

    def stay_silent(request):
        over.wait(PATIENCE_S)

    def trickle(request):
        spaces = itertools.takewhile(lambda _: not over.wait(0.02), itertools.repeat(b" "))
        return httpx.Response(200, headers={"content-length": "1000000"}, content=spaces)

    try:
        for fault in (stay_silent, trickle):
            proxy.faults = [fault]
            with pytest.raises(TabyardError, match=r"timed out|too slow"):
                Tabyard(proxy.url, timeout=0.3).page("id").click("Order")
    finally:
        over.set()


def test_a_calls_own_waits_fit_in_its_deadline():
    def answer(request):
        allowed.append(request.extensions["timeout"]["read"])
        return httpx.Response(200, json={"success": True, "events": [{}], "next_cursor": "1"})

    allowed = []
    with httpx.Client(transport=httpx.MockTransport(answer)) as http:
        client = Tabyard(http=http)
        page = client.page("id")
        page.ask_human("Help", wait_ms=300_000)
        page.click("Order", timeout_ms=120_000, settle_ms=120_000)
        page.act([{"action": "wait", "ms": 100_000}] * 3)
        next(client.events(wait_ms=300_000))
        client.run_tool({"type": "function_call", "name": "ask_human", "arguments": json.dumps({"wait_ms": "300000"})})
    assert len(allowed) == 5
    assert min(allowed) > 300
