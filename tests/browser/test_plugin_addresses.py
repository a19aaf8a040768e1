"""Names with an address's own signs open in Brat, and so does its Comparison mode."""

import pytest
from playwright.sync_api import expect

from tests.browser.plugin_site import Desk, write
from tests.serving import served

NAME = "Q&A #1?"


@pytest.fixture
def odd(workspace, page, sign_in):
    for collection in (NAME, "plain"):
        workspace.run("add", collection, "--task", "text")
    write(workspace, f"{NAME}/{NAME}", "Here is [Person Anna].\n")
    write(workspace, f"{NAME}/100% sure?", "There is [Location Lima].\n")
    write(workspace, f"plain/{NAME}", "Here is [Location Anna].\n")
    with served(workspace) as server:
        sign_in(server)
        yield Desk(page, server.url, workspace)
        page.goto("about:blank")


def test_odd_names_open_from_the_dashboard_brats_list_and_done_and_can_be_compared(odd):
    page, text = odd.page, odd.page.locator("#svg .text")
    page.get_by_role("link", name=NAME, exact=True).first.click()
    page.locator("a[href*='index.xhtml']", has_text=NAME).click()
    expect(text).to_contain_text("Anna")
    odd.saved()
    odd.press("Control+Enter")
    expect(text).to_contain_text("Lima")
    odd.saved()
    odd.press("Tab")
    page.locator(f'#document_select tr[data-doc="{NAME}"]').dblclick()
    expect(text).to_contain_text("Anna")
    page.reload()
    expect(odd.left).to_have_text("✓ Done")

    page.goto(odd.url + page.locator("#side-by-side_cmp a").get_attribute("href"))
    for name in ("plain/", NAME):
        page.locator(f'#document_select tr[data-doc="{name}"]').dblclick()
    for side, kind in (("first", "Person"), ("second", "Location")):
        expect(page.locator(f"#svg_{side} rect.span_{kind}")).to_be_visible()

    page.locator("#svg_second rect.span_Location").dblclick(force=True)
    with page.expect_request(lambda request: "seen=" in (request.post_data or "")):
        odd.press("m", "Enter")
    expect(page.locator("#svg_second rect.span_Misc")).to_be_visible()
    assert odd.workspace.human(f"plain/{NAME}") == [("Anna", "Misc")]
    assert not odd.errors
