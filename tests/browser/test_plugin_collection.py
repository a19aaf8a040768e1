"""What reaches beyond one document: Done, other teams' folders, and the login."""

import re

from playwright.sync_api import expect

from server.documents.locking import lock_document
from server.team.accounts import Accounts
from tests.browser.plugin_site import write


def test_done_asks_about_leftovers_and_opens_a_document_that_nobody_has_open(desk):
    workspace, page = desk.workspace, desk.page
    write(workspace, "queue/b", "A colleague reads [Person? Boris].\n")
    write(workspace, "queue/c 1#", "Free is [Person? Clara].\n")
    with workspace.project() as project, lock_document(project.collection("queue"), "b") as locked:
        locked.mark_open("colleague")
    desk.start("[Person? Anna] and [Person? Monday].\n", at="queue/a")
    desk.press("Enter", "Control+Enter")
    expect(page.locator("#assist-leftovers")).to_contain_text("nobody has reviewed: 1.")
    desk.press("Escape")
    assert not desk.marks().done

    desk.press("Control+Enter", "x")
    expect(desk.name).to_have_text("Clara")
    expect(desk.notice).to_have_text("queue/a is done.")
    assert desk.marks().done
    assert (desk.human(), desk.pending()) == ([("Anna", "Person")], [])

    expect(desk.button("done")).to_be_enabled()
    desk.press("Control+Enter", "a")
    expect(desk.notice).to_have_text("No other document is waiting.")
    expect(desk.left).to_have_text("✓ Done")
    assert workspace.human("queue/c 1#") == [("Clara", "Person")]
    desk.press("r")
    expect(desk.left).to_have_text("0 left")
    assert not workspace.marks("queue/c 1#").done

    desk.open("queue/a")
    expect(desk.left).to_have_text("✓ Done")
    desk.press("Control+Enter")
    expect(page).to_have_url(re.compile("queue/c"))


def test_a_folder_outside_the_collections_is_no_fault_for_a_lead(desk):
    desk.workspace.write("other-team/a", "Here is [Person Anna].\n")
    with desk.workspace.project() as project:
        password = Accounts(project).add("second-lead", "lead")
    desk.page.request.post(f"{desk.url}login", form={"name": "second-lead", "password": password})
    desk.open("other-team/a", plugin=False)
    expect(desk.current).to_contain_text("This folder is in no collection")
    expect(desk.trouble).to_be_hidden()
    desk.page.goto("about:blank")
    desk.errors[:] = [error for error in desk.errors if "404" not in error]


def test_a_dark_type_keeps_its_own_light_letters(desk):
    folder = desk.workspace.data / "still/dark"
    folder.mkdir()
    (folder / "visual.conf").write_text("[labels]\n[drawing]\nPerson\tbgColor:navy, fgColor:white\n")
    desk.start("Here is [Person? Anna].\n", at="still/dark/")
    for painted in (desk.button("type-Person"), desk.current.locator(".assist-chip")):
        expect(painted).to_have_css("color", "rgb(255, 255, 255)")


def test_brats_own_logout_ends_the_login(desk):
    desk.start("Here is [Person? Anna].\n")
    desk.page.locator("#auth_button").dispatch_event("click")
    expect(desk.page.locator("[name=password]")).to_be_visible()
    assert desk.page.request.get(f"{desk.url}api/v1/status").status == 401
    desk.errors[:] = [error for error in desk.errors if "401" not in error]
