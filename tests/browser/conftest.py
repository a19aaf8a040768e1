import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.plugin_site import Desk, set_up
from tests.serving import served
from tests.workspace import Workspace

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    """The machine's Chromium, or else the one that `playwright install chromium` fetches."""
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found, args=["--disable-quic", "--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A page on which a script error fails the test."""
    errors = []
    with browser.new_context(viewport={"width": 1280, "height": 800}, locale="en") as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        yield page
    assert not errors


@pytest.fixture
def sign_in(page):
    def sign_in(server, name="lead", password=None):
        page.goto(f"{server.url}login")
        page.fill("[name=name]", name)
        page.fill("[name=password]", password or server.password)
        with page.expect_navigation():
            page.keyboard.press("Enter")

    return sign_in


@pytest.fixture(scope="session")
def plugin_site(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("plugin"))
    password = set_up(workspace)
    with served(workspace) as server:
        yield server.url, workspace, password


@pytest.fixture
def desk(page, plugin_site):
    """An annotator who has signed in. An error in the browser's console fails the test."""
    desk = Desk(page, *plugin_site)
    desk.sign_in()
    yield desk
    assert not desk.errors
