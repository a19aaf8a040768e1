"""A lead settles likely mistakes from the keyboard."""

from playwright.sync_api import expect

from tests.server.quality.test_mistakes import write_slips
from tests.serving import served


def test_one_key_settles_a_place_and_z_takes_that_back(workspace, page, sign_in):
    def press(key):
        with page.expect_navigation():
            page.keyboard.press(key)

    write_slips(workspace)
    before = workspace.human("c/slips")
    with served(workspace) as server:
        sign_in(server)
        page.goto(f"{server.url}mistakes/c")
        page.get_by_role("button", name="Look for mistakes").click()
        expect(page.get_by_text("Place 1 of 4.")).to_be_visible(timeout=90_000)
        page.wait_for_load_state()
        for key, shown in (("x", "1 of 3"), ("z", "1 of 4"), ("ArrowRight", "2 of 4"), ("Enter", "2 of 3")):
            press(key)
            expect(page.get_by_text(f"Place {shown}.")).to_be_visible()
        assert workspace.human("c/slips") != before
        press("z")
        expect(page.get_by_text("Place 2 of 4.")).to_be_visible()
        assert workspace.human("c/slips") == before and workspace.marks("c/slips").done
