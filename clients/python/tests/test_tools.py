import base64
import json
from types import SimpleNamespace

import pytest
from servers import hang_up, problem, reply

from tabyard import Tabyard


def calls(name, **arguments):
    """The same call as each API sends it."""
    function = {"name": name, "arguments": json.dumps(arguments)}
    return (
        {"type": "tool_use", "id": "call", "name": name, "input": arguments},
        {"type": "function_call", "id": "item", "call_id": "call", **function},
        {"type": "function", "id": "call", "function": function},
    )


def test_the_tools_in_each_shape(client):
    anthropic, openai, chat = (client.tools(shape, "core") for shape in ("anthropic", "openai", "openai-chat"))
    assert 0 < len(anthropic) < len(client.tools("anthropic"))
    assert anthropic[0].keys() == {"name", "description", "input_schema"}
    function = {**anthropic[0], "strict": False}
    function["parameters"] = function.pop("input_schema")
    assert openai[0] == {"type": "function", **function}
    assert chat[0] == {"type": "function", "function": function}
    with pytest.raises(ValueError, match="shape"):
        client.tools("other")


def test_a_result_in_each_shape(client, page):
    asked = calls("browser_find", session_id=page.session_id, text="Terms")
    anthropic, openai, chat = (client.run_tool(call) for call in asked)
    as_object = SimpleNamespace(**asked[2] | {"function": SimpleNamespace(**asked[2]["function"])})
    for text in (anthropic.pop("content"), openai.pop("output"), chat.pop("content")):
        assert 'link "Terms"' in text
    assert anthropic == {"type": "tool_result", "tool_use_id": "call", "is_error": False}
    assert openai == {"type": "function_call_output", "call_id": "call"}
    assert chat == {"role": "tool", "tool_call_id": "call"}
    assert 'link "Terms"' in client.run_tool(as_object)["content"]
    with pytest.raises(ValueError, match="tool_use"):
        client.run_tool({"type": "text"})


def test_a_failure_is_a_result(client, page, proxy):
    twin = calls("browser_click", session_id=page.session_id, element="Twin")[0]
    result = client.run_tool(twin)
    assert result["is_error"]
    assert result["content"].startswith("error: ambiguous_element\ndetail: ")
    assert "\neffect: none\ncandidates" in result["content"]

    for name in ("browser_absent", "../tokens", ".."):
        assert "There is no tool" in client.run_tool(calls(name)[0])["content"]
    assert client.run_tool(calls("browser_click")[1] | {"arguments": "{"})["output"].startswith(
        "error: invalid_request"
    )
    assert Tabyard(token="wrong").run_tool(twin)["content"].startswith("error: unauthorized")
    proxy.faults = [hang_up]
    assert Tabyard(proxy.url, retries=0).run_tool(twin)["content"].endswith("effect: started")


@pytest.mark.usefixtures("pauses")
def test_a_models_click_is_retried_and_happens_once(proxy, page, site):
    running = reply(409, {"retry-after": "1"}, text="error: request_in_progress\ndetail: Wait.\neffect: started")
    proxy.faults = [proxy.drop_reply, running]
    result = Tabyard(proxy.url).run_tool(calls("browser_click", session_id=page.session_id, element="Order")[0])
    assert (result["is_error"], site.orders, len(proxy.requests)) == (False, 1, 3)


def test_a_batch_that_failed_with_status_200_is_an_error(proxy):
    proxy.faults = [reply(200, {"tabyard-success": "false"}, text="stopped_at: 0")]
    assert Tabyard(proxy.url).run_tool(calls("browser_act")[0])["is_error"]


def test_a_picture_is_added_where_the_shape_allows(client, proxy, page):
    path = page.call("screenshot", {"format": "jpeg"}).screenshot_path
    data = base64.b64encode(client.download(path)).decode()
    taken = reply(200, {"tabyard-picture": path}, text="Taken")

    def result_of(call, *faults):
        proxy.faults = [taken, *faults]
        return Tabyard(proxy.url).run_tool(call)

    anthropic, openai, chat = calls("browser_screenshot")
    assert result_of(anthropic)["content"] == [
        {"type": "text", "text": "Taken"},
        {"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": data}},
    ]
    assert result_of(openai)["output"] == [
        {"type": "input_text", "text": "Taken"},
        {"type": "input_image", "image_url": f"data:image/jpeg;base64,{data}", "detail": "auto"},
    ]
    assert result_of(chat)["content"] == "Taken"
    for unusable in (problem(404, "not_found"), reply(content=bytes(4_000_000))):
        result = result_of(anthropic, unusable)
        assert not result["is_error"]
        assert result["content"].startswith("note: The picture is left out.")
        assert result["content"].endswith("\nTaken")
