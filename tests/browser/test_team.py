"""Three accounts, from sharing the work out to a release of the adjudicated documents."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from server.team.accounts import Accounts
from tests.browser.annotator import Annotator
from tests.serving import served

PASSWORD = "a long password"
TEXTS = {
    "one": "Anna flew to New York again.\nThen Boris saw Lima.\n",
    "three": "Clara left New York early.\n",
    "two": "Dario stayed at home.\n",
}
PERSON, LOCATION = "p", "l"


class Member(Annotator):
    def sign_in(self, name):
        self.page.goto(f"{self.url}login")
        self.page.fill("[name=name]", name)
        self.page.fill("[name=password]", PASSWORD)
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")

    def shows(self, document):
        self.page.wait_for_url(f"**#/news/{document}")
        expect(self.page.locator("#svg .text")).to_contain_text(TEXTS[document].split()[0])
        self.saved()
        expect(self.page.locator("#waiter")).to_be_hidden()

    def annotate(self, document, *names):
        self.shows(document)
        expect(self.page.locator("#svg rect[data-span-id]")).to_have_count(0)
        for words, key in names:
            self.click(TEXTS[document].index(words))
            self.press(*["g"] * words.count(" "), key)
        self.finish()

    def finish(self):
        expect(self.page.locator('[data-command="done"]')).to_be_enabled()
        self.press("Control+Enter")


@pytest.fixture
def members(browser, workspace):
    workspace.run("add", "news", "--task", "text")
    for name, text in TEXTS.items():
        workspace.write(f"news/{name}", text)
    with workspace.project() as project:
        for name, role in {"lead": "lead", "ann": "annotator", "bob": "annotator"}.items():
            Accounts(project).add(name, role, PASSWORD)
    errors, contexts = [], [browser.new_context(viewport={"width": 1280, "height": 720}) for _ in range(3)]
    with served(workspace) as server:
        members = [Member(context.new_page(), server.url) for context in contexts]
        for member, name in zip(members, ("lead", "ann", "bob"), strict=True):
            member.page.on("pageerror", lambda error: errors.append(error.stack))
            member.sign_in(name)
        yield members
        for context in contexts:
            context.close()
    assert not errors


def test_two_people_annotate_and_the_lead_adjudicates(workspace, members):
    lead, ann, bob = members
    lead.page.goto(f"{lead.url}team/news")
    lead.page.fill("[name=share]", "100")
    lead.page.get_by_role("button", name="Save").click()
    expect(lead.page.get_by_text("The settings are saved.")).to_be_visible()

    marked = {
        ann: {
            "one": [("Anna", PERSON), ("New York", LOCATION), ("Lima", LOCATION)],
            "three": [("Clara", PERSON), ("New York", LOCATION)],
            "two": [("Dario", PERSON)],
        },
        bob: {
            "one": [("Anna", PERSON), ("York", LOCATION), ("Boris", PERSON), ("Lima", PERSON)],
            "three": [("Clara", PERSON), ("York", LOCATION)],
            "two": [("Dario", PERSON)],
        },
    }
    for member, documents in marked.items():
        member.page.get_by_role("link", name="Continue annotating").click()
        for _ in TEXTS:
            member.page.wait_for_url(lambda url, left=documents: url.partition("#/news/")[2] in left)
            document = member.page.url.partition("#/news/")[2]
            member.annotate(document, *documents.pop(document))
        expect(member.notice).to_have_text("No other document is waiting.")
    assert workspace.marks("news/two").done

    lead.page.reload()
    expect(lead.page.get_by_text("To adjudicate")).to_have_count(2)
    lead.page.get_by_role("link", name="one", exact=True).click()
    lead.shows("one")
    expect(lead.page.locator(".assist-version")).to_have_text(["↵ann:New YorkLocation", "Cbob:YorkLocation"])
    lead.press("c", "z")
    expect(lead.left).to_have_text("3 left")
    lead.saved()
    lead.press("Shift+Enter")
    expect(lead.current).to_contain_text("ann:no name")
    lead.press("x")
    lead.page.locator(".assist-version", has_text="bob").click()
    lead.finish()
    expect(lead.notice).to_have_text("No other document is waiting.")

    assert [workspace.human(f"news/{name}") for name in TEXTS] == [
        [("Anna", "Person"), ("New York", "Location"), ("Lima", "Person")],
        [("Clara", "Person"), ("New York", "Location")],
        [("Dario", "Person")],
    ]

    lead.page.goto(f"{lead.url}releases/news")
    for field, value in {"version": "1.0", "language": "eng", "licence": "cc-by-4.0"}.items():
        lead.page.fill(f"input[name={field}]", value)
    lead.page.get_by_role("button", name="Make the release").click()
    address = lead.page.get_by_role("link", name="Download").first.evaluate("link => link.href")
    with ZipFile(BytesIO(lead.page.request.get(address).body())) as release:
        files = {name: release.read(name).decode() for name in release.namelist()}
    expect(lead.page.locator("tbody tr td.figure").nth(0)).to_have_text("3")
    expect(lead.page.locator("tbody tr td.figure").nth(1)).to_have_text("6")
    assert not any(".sets" in name + content for name, content in files.items())
    [card] = (content for name, content in files.items() if name.endswith("README.md"))
    assert "span F1 46.15" in card and "The annotators saw no suggestions." in card
