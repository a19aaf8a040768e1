"""Markup in a document, a file name, a type or a user name stays text on every page, Brat's own included."""

from urllib.parse import quote, urldefrag

import pytest
from playwright.sync_api import expect

from server.team.accounts import Accounts
from tests.serving import served
from tests.workspace import Workspace

#: It closes a comment and an attribute, and makes an element that is easy to find. It has no space and no slash.
MARKUP = "--.-->\"'><ins>"
#: Well-formed, as it must be to get into Brat's XHTML.
ELEMENT = "<ins/>"
DOCUMENT, FOLDER, USER = f"doc{MARKUP}", f"sub{MARKUP}", f"={MARKUP}{ELEMENT}"
#: Notes each such element, however briefly it is on the page, and all that the page's policy blocks.
WATCH = """
    new MutationObserver(() => document.querySelector('ins') && report('an element in ' + location.href))
        .observe(document, {childList: true, subtree: true});
    addEventListener('securitypolicyviolation', event => report(event.violatedDirective + ' in ' + location.href));
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("markup") / "project")
    words = f"{ELEMENT}{MARKUP}"
    for path in (f"c/{DOCUMENT}", f"c/{FOLDER}/inner"):
        workspace.write(path, f"[Person {words}] met Paul and {words} .\n")
    workspace.run("add", "c", "--task", "text")
    start = len(words) + 5
    for line in (
        f"T2\t{ELEMENT} {start} {start + 4}\tPaul",
        f"#1\tAnnotatorNotes T1\t{words}",
        "A1\tUnsure T1",
        f"A2\tUnsure T9{ELEMENT}",
        f"T3\tPerson {start - 1} {start + 4}\t Paul",
    ):
        workspace.append(f"c/{DOCUMENT}", line)
    (workspace.data / "c/README").write_text(words)
    with workspace.project() as project:
        password = Accounts(project).add(USER, "lead")
        Accounts(project).add_token(USER, words)
    with served(workspace) as server:
        yield server._replace(password=password)


@pytest.fixture
def page(page, server, sign_in):
    reports = []
    page.expose_function("report", lambda what: reports.append(what))
    page.add_init_script(WATCH)
    sign_in(server, USER)
    yield page
    assert not reports


def test_brats_page_keeps_markup_as_text(page, server):
    page.goto(f"{server.url}index.xhtml#/c/")
    rows = page.locator("#document_select tbody tr")
    expect(rows).to_have_count(3)
    assert {row.get_attribute("data-doc") for row in rows.all()} == {"../", f"{FOLDER}/", DOCUMENT}
    rows.filter(has_text=DOCUMENT).dblclick()

    expect(page.locator("#svg .text")).to_contain_text(f"{ELEMENT}{MARKUP}")
    expect(page.locator("#messagepullup")).to_contain_text(f"T9{ELEMENT}")
    for span, shown in (("T1", f"Note: {ELEMENT}{MARKUP}"), ("T2", ELEMENT)):
        page.locator(f"rect[data-span-id={span}]").dispatch_event("mouseover")
        expect(page.locator("#commentpopup")).to_contain_text(shown)
    page.locator("rect[data-span-id=T1]").dispatch_event("dblclick")
    expect(page.locator("#span_selected")).to_have_text(f"{ELEMENT}{MARKUP}")


def test_link_to_a_document_that_is_not_there_keeps_markup_as_text(page, server):
    page.goto(f"{server.url}index.xhtml#/c/{quote(f'missing{MARKUP}')}")
    expect(page.locator("#messagepullup")).to_contain_text(f"missing{MARKUP}")


def test_every_page_of_the_dashboard_keeps_markup_as_text(page, server):
    span = {"action": "createSpan", "collection": f"/c/{FOLDER}/", "document": "inner", "type": "Person"}
    assert "edited" in page.request.post(f"{server.url}ajax.cgi", form=span | {"offsets": "[[1,4]]"}).json()
    left, seen, texts = {server.url}, {f"{server.url}index.xhtml"}, []
    while left:
        seen.add(url := left.pop())
        if "text/html" in page.request.head(url).headers["content-type"]:
            page.goto(url)
            texts.append(page.inner_text("body"))
            links = page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
            left |= {urldefrag(link).url for link in links if link.startswith(server.url)} - seen
    assert all(any(name in text for text in texts) for name in (DOCUMENT, FOLDER, USER))
