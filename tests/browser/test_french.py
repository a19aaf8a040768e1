"""Every page of the dashboard in French, in a project with faults: no English and no command-line advice shows."""

import re

import pytest
from playwright.sync_api import expect

from tests.server.conftest import LESSONS
from tests.server.web.conftest import VERSES
from tests.serving import served
from tests.workspace import Workspace

#: English function words that are no French words. Hardly an English sentence has none of them.
ENGLISH = re.compile(
    r"\b(the|is|are|was|were|be|has|have|not|no|of|and|to|in|it|its|for|from|with|this|that|than|cannot|nothing)\b",
    re.I,
)
COMMAND_LINE = re.compile(r"(?<![\w-])--[a-z]|brat-assist [a-z]|`(serve|check|import|export|done|suggest|train|add)\b")
#: What a reader sees or hears, without the users' own text.
PAGE_TEXT = """() => {
  for (const details of document.querySelectorAll("details")) details.open = true;
  const body = document.body.cloneNode(true);
  for (const own of body.querySelectorAll(".words, bdi, blockquote, textarea, .secret")) own.remove();
  const attributes = ["title", "aria-label", "placeholder", "data-confirm", "data-too-large"];
  const labels = [...body.querySelectorAll("*")].flatMap((each) => attributes.map((name) => each.getAttribute(name)));
  return [document.title, body.textContent, ...labels].join("\\n");
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("french") / "project")
    workspace.write("news/appris", LESSONS)
    workspace.write("news/doute", "Hier [Location Anna] a vu Jerus[Location a]lem.\n")
    workspace.append("news/doute", "A1\tUnsure T1")
    workspace.append("news/doute", "T9\tPerson x y\tz")
    for name in ("decale", "copie", "perdu"):
        workspace.write(f"news/{name}", f"Voici [Person Paul] et [Person Marie], {name}.\n")
    workspace.write("verses/actes", VERSES + "\n3\nVerset seul.\n")
    workspace.write("panne/appris", LESSONS)
    for name, task in (("news", "text"), ("verses", "projection"), ("panne", "text"), ("vide", "text")):
        workspace.run("add", name, "--task", task)
        workspace.run("models", name, "--pause")
    workspace.run("done", "news/appris", "news/decale", "news/copie", "panne")
    workspace.run("train", "news")
    news = workspace.data / "news"
    (news / "decale.txt").write_text("Et voici Paul et Marie, decale.\n")
    (news / "copie.sync-conflict-20260101-120000-ABCDEFG.ann").write_text("T1\tLocation 6 10\tPaul\n")
    (news / "perdu.ann").write_bytes(b"")
    (news / "latin.txt").write_bytes(b"caf\xe9")
    workspace.run("status")
    with workspace.project() as project:
        project.configure("panne", start_from="vide")
    with served(workspace) as server:
        yield server


@pytest.fixture
def page(page, server, sign_in):
    page.context.add_cookies([{"name": "language", "value": "fr", "url": server.url}])
    sign_in(server)
    return page


def assert_french(page):
    lines = re.sub(r"«[^»]*»", "", page.evaluate(PAGE_TEXT)).splitlines()
    assert [line.strip() for line in lines if ENGLISH.search(line) or COMMAND_LINE.search(line)] == [], page.url
    assert page.locator("[lang=en]").all_inner_texts() == ["English"]


def submit(page, button):
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).first.click()


def test_every_page_is_french(page, server):
    addresses = [server.url + path for path in ("history/news/perdu", "name/news?words=Anna&side=target", "nulle-part")]
    for name in ("news", "verses", "panne"):
        page.goto(f"{server.url}documents/{name}")
        addresses += page.locator("header a, .side a").evaluate_all("links => links.map(link => link.href)")
        addresses.append(f"{server.url}problems/{name}?show=audit")
    for address in dict.fromkeys(addresses):
        page.goto(address)
        assert_french(page)
    page.goto(f"{server.url}problems/news")
    for file in ("decale.txt", "copie", "latin.txt"):
        expect(page.locator("tbody")).to_contain_text(file)


@pytest.mark.parametrize(
    ("collection", "files", "role"),
    [
        ("news", {"files": ("ancien.txt", "Бат өчигдөр хот руу явав.\n".encode("utf-16"))}, "status"),
        ("news", {"files": ("archive.zip", b"PK\x03\x04 tronque")}, "alert"),
        ("news", {"files": ("corpus.jsonl", b'{"text": "Paul", "label": [[0, 9, "Person"]]}\n{"text"')}, "alert"),
        ("verses", {"files": ("table.csv", b"un,deux,trois,quatre\nA,B,C,D\n")}, "alert"),
        ("verses", {"source": ("seul.tsv", b"MAT 2:1\tJesus.\n")}, "alert"),
        (
            "verses",
            {
                "source": ("en.usfm", b"\\id MAT\n\\c 1\n\\v 1 Jesus.\n\\v 2 Abraham.\n\\c 2\n\\v 1 Herod.\n"),
                "target": ("ewo.usfm", b"\\id MAT\n\\c 1\n\\v 1 Yesus.\n\\v 3 Yuda.\n"),
            },
            "status",
        ),
    ],
    ids=["encoding", "archive", "jsonl", "columns", "one side", "partial Bible"],
)
def test_the_outcome_of_an_upload_is_french(page, server, collection, files, role):
    page.goto(f"{server.url}upload/{collection}")
    for field, (name, content) in files.items():
        page.set_input_files(f"[name={field}]", {"name": name, "mimeType": "text/plain", "buffer": content})
    submit(page, "Aperçu")
    notice = page.get_by_role(role)
    expect(notice if role == "alert" else notice.get_by_role("listitem").first).to_be_visible()
    assert_french(page)


def test_a_failed_training_is_explained_in_french(page, server):
    page.goto(f"{server.url}training/panne")
    submit(page, "Réentraîner")
    expect(page.get_by_role("alert")).to_be_visible()
    assert_french(page)


@pytest.mark.parametrize(
    ("path", "fields", "button"),
    [
        ("export/verses", {}, "Télécharger"),
        ("accounts", {"name": "lead"}, "Ajouter un compte"),
        ("", {"name": "../dehors"}, "Ajouter"),
    ],
)
def test_a_refused_form_is_explained_in_french(page, server, path, fields, button):
    page.goto(server.url + path)
    assert_french(page)
    for name, value in fields.items():
        page.locator(f"main [name={name}]").first.fill(value)
    submit(page, button)
    expect(page.get_by_role("alert").first).to_be_visible()
    assert_french(page)
