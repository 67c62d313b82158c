"""Playwright for Python on a session's cdp_url: script.py CDP_URL SITE."""

import sys

from playwright.sync_api import sync_playwright

cdp_url, site = sys.argv[1:]
with sync_playwright() as playwright:
    browser = playwright.chromium.connect_over_cdp(cdp_url)
    page = browser.contexts[0].pages[0]
    page.frame_locator("iframe").get_by_role("button").click()
    with page.expect_download() as download:
        page.get_by_text("Report").click()
    print(download.value.path().name)
    stranger = browser.new_context().new_page()
    page.get_by_label("User").fill("ada")
    page.get_by_role("button", name="Sign in").click()
    page.get_by_text("You are ada").wait_for()
    assert stranger.goto(f"{site}/me").text() == "You are nobody"
    assert page.screenshot().startswith(b"\x89PNG")
    browser.close()
