import pickle
from datetime import datetime, timedelta

import pytest
from servers import problem

from tabyard import Tabyard, TabyardError, replies


def test_a_session_closes_with_its_block_and_can_be_listed(client, site, shared_page):
    with client.open(site.url, bot_id="lister") as page:
        assert page.opened.title == "Shop"
        assert page.snapshot == page.opened.snapshot
        assert page.park().activity == "parked"
        assert "Order" in client.page(page.session_id).look().snapshot
    assert page.close().status == "closed"
    with pytest.raises(TabyardError) as caught:
        page.look()
    assert (caught.value.code, caught.value.status) == ("session_closed", 410)

    tools = [step.tool for step in page.steps(limit=1)]
    assert tools == [step.tool for step in page.steps()]
    assert (tools[0], tools[-1]) == ("open", "close")
    assert {page.session_id, shared_page.session_id} <= {session.session_id for session in client.sessions(limit=1)}
    listed = next(client.sessions(bot_id="lister", status="closed", needs_human=False))
    assert listed.session_id == page.session_id
    assert not list(client.sessions(from_=datetime.now() + timedelta(minutes=30)))


def test_closing_a_forgotten_session_is_no_error(client):
    assert client.page("00000000-0000-4000-8000-000000000000").close() is None


def test_a_failed_close_is_raised_unless_the_block_has_its_own_exception(proxy, caplog):
    proxy.faults = [problem(500, "internal_error")] * 2
    page = Tabyard(proxy.url).page("any")
    with pytest.raises(ZeroDivisionError), page:
        raise ZeroDivisionError
    assert "could not be closed" in caplog.text
    with pytest.raises(TabyardError, match="internal_error"), page:
        pass


def test_actions_keep_the_latest_snapshot(page, site):
    assert page.type("Name", "Zoë").value == "Zoë"
    clicked = page.click("Order")
    assert (clicked.target.name, clicked.writes[0].status, site.orders) == ("Order", 200, 1)
    assert page.snapshot == clicked.snapshot
    assert page.find("Ordered").total == 1
    assert page.click("Empty", snapshot_mode="none").dialog.message == "Sure?"
    assert "Kept" in page.dialog(False).snapshot
    page.click("Name", snapshot_mode="none")
    assert "Kept" in page.snapshot


def test_the_other_tools(page, site):
    read = page.read()
    terms = next(link for link in read.links if link.text == "Terms")
    assert page.follow_link(terms.id, document_id=read.document_id, expected_url=read.url).title == "Terms"
    assert page.navigate(history="back").title == "Shop"
    assert "Ready" in [message.text for message in page.console().messages]
    assert page.network(url_contains="/long").requests
    tab = page.open_tab(site.url + "/long").tab_id
    assert len(page.list_tabs().tabs) == 2
    assert page.select_tab(read.tab_id).success
    assert [tab.tab_id for tab in page.close_tab(tab).tabs] == [read.tab_id]
    assert page.ask_human("Look at this").status == "waiting"
    assert isinstance(page.call("hand_back"), replies.HandBackReply)
    for needs_scope in (lambda: page.evaluate("1"), page.storage_state):
        with pytest.raises(TabyardError) as caught:
            needs_scope()
        assert caught.value.problem.required_scope in ("evaluate", "storage")


def test_an_error_has_the_whole_problem(page):
    with pytest.raises(TabyardError) as caught:
        page.click("Twin")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.effect, error.status) == ("ambiguous_element", "none", 422)
    assert [candidate.name for candidate in error.candidates] == ["Twin", "Twin"]
    assert error.detail in str(error)

    page.type("Name", "Ada", snapshot_mode="none")
    with pytest.raises(TabyardError, match="element_not_found"):
        page.click("Absent", timeout_ms=0)
    assert "Ada" in page.snapshot


def test_a_failed_batch_raises_with_the_effect_of_all_its_commands(page):
    commands = [{"action": "fill", "element": "Name", "value": "Ada"}, {"action": "click", "element": "Twin"}]
    with pytest.raises(TabyardError) as caught:
        page.act(commands)
    error = caught.value
    assert (error.code, error.effect, error.status) == ("ambiguous_element", "started", 200)
    assert [result.success for result in error.results] == [True, False]
    assert len(error.candidates) == 2
    assert "Ada" in error.page.snapshot == page.snapshot

    with pytest.raises(TabyardError) as caught:
        page.call("act", {"commands": commands[1:]})
    assert caught.value.effect == "none"
    assert not page.act(commands, continue_on_error=True).success


def test_files_go_both_ways(client, page, tmp_path):
    path = tmp_path / "café.txt"
    path.write_text(" is here")
    page.upload("Photo", path)
    page.act([{"action": "waitfor", "text": "café.txt is here"}])
    with path.open("rb") as file:
        stored = client.upload(file)
    assert (stored.name, client.download(stored.file_id)) == ("café.txt", b" is here")
    assert page.read_file(client.upload(b"Bytes", name="a.txt").file_id).content == "Bytes"

    download = next(event for event in page.click("Note").events if event.type == "download")
    assert client.download(download.file_path) == b"A note"
    assert page.screenshot(format="jpeg").startswith(b"\xff\xd8")
    assert page.pdf().startswith(b"%PDF")
