"""The sync client is made from the async one, so these test only what the two do not share."""

import asyncio

import anyio
import pytest

from tabyard import AsyncTabyard, TabyardError


def test_an_open_works_as_a_block(proxy, site):
    async def job():
        async with AsyncTabyard(proxy.url).open(site.url) as page:
            proxy.faults = [proxy.drop_reply]
            assert "Ordered" in (await page.click("Order")).snapshot
            await page.upload("Photo", b"Bytes")
            assert (await page.screenshot()).startswith(b"\x89PNG")
            with pytest.raises(TabyardError, match="ambiguous_element"):
                await page.act([{"action": "click", "element": "Twin"}])
        return [step.tool async for step in page.steps(limit=2)]

    assert asyncio.run(job()) == ["open", "click", "act", "screenshot", "act", "close"]
    assert site.orders == 1


def test_an_open_can_be_awaited_or_be_a_task_and_a_cancelled_block_closes(site):
    client = AsyncTabyard()

    async def open_two():
        task = asyncio.create_task(client.open(site.url))
        return await client.open(site.url), await task

    async def cancel(first, second):
        with anyio.CancelScope() as scope:
            async with first:
                scope.cancel()
                await anyio.sleep_forever()

        async def use_second():
            async with second:
                asyncio.current_task().cancel()
                await anyio.sleep_forever()

        await asyncio.wait([asyncio.create_task(use_second())])
        async with client:
            return {session.session_id async for session in client.sessions(status="closed")}

    pages = asyncio.run(open_two())
    assert asyncio.run(cancel(*pages)) >= {page.session_id for page in pages}
