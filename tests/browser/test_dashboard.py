"""The dashboard in Chromium, in front of a real Brat. What needs no browser is in tests.server.web."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from server.team.accounts import Accounts
from tests.server.conftest import LESSONS
from tests.server.web.conftest import VERSES
from tests.serving import eventually, served
from tests.workspace import Workspace


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("dashboard") / "project")
    workspace.write("news/taught", LESSONS)
    workspace.write("news/next", "Yesterday [Location Anna] flew to Lima again.\n[Person ᠪᠠᠲᠤ] ᠢᠷᠡᠪᠡ\n")
    workspace.append("news/next", "A1\tUnsure T2")
    workspace.write("verses/acts", VERSES)
    for name, task in (("news", "text"), ("verses", "projection")):
        workspace.run("add", name, "--task", task)
        workspace.run("models", name, "--pause")
    workspace.run("done", "news/taught")
    return workspace


@pytest.fixture(scope="module")
def server(project):
    with served(project) as server:
        yield server


@pytest.fixture
def page(page, server, sign_in):
    """Signed in as a lead. An error on the console, or a request to another site, fails the test."""
    faults = []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith((server.url, "data:")) or faults.append(request.url))
    sign_in(server)
    yield page
    assert not faults


def tab_to(page, target):
    for _ in range(40):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"The keyboard does not reach {target}.")


def press(page, role, name):
    """With the keyboard alone."""
    tab_to(page, page.get_by_role(role, name=name, exact=True).first)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_an_inconsistent_name_leads_to_its_place_in_brat_and_is_retyped_by_keyboard(page, project):
    for name in ("news", "Consistency", "Anna", "next"):
        press(page, "link", name)
    expect(page).to_have_url(re.compile(r"index\.xhtml#/news/next\?focus=10~14"))
    expect(page.locator("#svg svg")).to_contain_text("Anna")
    page.go_back()
    press(page, "button", "Person")
    assert project.human("news/next")[0] == ("Anna", "Person")
    press(page, "button", "Undo")
    assert project.human("news/next")[0] == ("Anna", "Location")


def test_retraining_shows_its_progress_and_then_its_outcome(page, server):
    page.goto(f"{server.url}training/news")
    press(page, "button", "Retrain")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("status")).to_contain_text("Model 1 is in service")


def test_one_digit_answers_each_untyped_name_and_suggestions_follow(page, server, project):
    page.goto(f"{server.url}waiting/verses")
    tab_to(page, page.get_by_role("radiogroup", name="Paul").get_by_role("radio", name="Later"))
    for key in ("Digit1", "Digit3", "Digit2", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_have_text("2 answers are saved.")
    expect(page.get_by_role("rowheader")).to_have_text([re.compile("Corinth")])
    eventually(lambda: ("Paulus", "Person") in project.pending("verses/acts"))


def test_files_are_uploaded_and_a_download_leaves_out_options_that_its_format_lacks(page, server):
    page.goto(f"{server.url}upload/news")
    page.locator("main").get_by_label("Files", exact=True).set_input_files(
        {"name": "мэдээ.txt", "mimeType": "text/plain", "buffer": b"It snowed.\n"}
    )
    press(page, "button", "Preview")
    press(page, "button", "Import")
    expect(page.get_by_role("status")).to_contain_text("1 document is added.")
    page.get_by_role("link", name="Export").click()
    page.get_by_label("Tokens and tags").check()
    page.get_by_role("radio", name="Brat").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert "news/taught.ann" in archive.namelist()


def test_a_double_click_and_a_reload_leave_the_password_that_was_shown(page, server, project):
    project.run("user", "add", "bea")
    page.goto(f"{server.url}accounts")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="New password").last.dblclick()
    password = page.locator(".secret").inner_text()
    page.reload()
    expect(page.locator(".secret")).to_have_count(0)
    with project.project() as opened:
        assert Accounts(opened).verify("bea", password)


def test_a_limit_outlasts_saving_in_an_older_tab(page, server, project):
    project.run("user", "add", "cem")
    older = page.context.new_page()
    for tab in (older, page):
        tab.goto(f"{server.url}settings/verses")
    page.get_by_label("Leads, and only these annotators:").check()
    page.get_by_label("cem").uncheck()
    for tab in (page, older):
        tab.get_by_role("button", name="Save", exact=True).click()
        expect(tab.get_by_role("status")).to_have_text("The settings are saved.")
    expect(older.get_by_label("cem")).not_to_be_checked()


def test_every_page_fits_a_narrow_window_in_french_and_traditional_script_stands_upright(page, server):
    page.set_viewport_size({"width": 360, "height": 640})
    press(page, "button", "Français")
    page.goto(f"{server.url}documents/news")
    addresses = page.locator("header a, .side a").evaluate_all("links => links.map(link => link.href)")
    for address in (*addresses, f"{server.url}waiting/verses", f"{server.url}unsure/news"):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
    expect(page.locator(".quote")).to_have_css("writing-mode", "vertical-lr")
    assert page.evaluate("document.fonts.ready.then(fonts => [...fonts].map(font => font.status))") == ["loaded"]


def test_the_printed_address_leads_a_real_browser_to_the_login_and_a_refusal_is_a_page(browser, server):
    with browser.new_context(locale="en") as context:
        stranger = context.new_page()
        stranger.goto(server.url)
        stranger.get_by_label("Name").fill("lead")
        stranger.get_by_label("Password").fill(server.password)
        press(stranger, "button", "Sign in")
        stranger.goto(f"{server.url}documents/nowhere")
        expect(stranger.get_by_role("alert")).to_have_text("There is no such collection.")
