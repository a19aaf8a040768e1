"""A lead's work from an empty folder on, in Chromium, in English and in French."""

import gzip
import hashlib
import json
import os
import re
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import pytest
from babel.messages.pofile import read_po
from playwright.sync_api import expect

import server.web
from tests.serving import eventually
from tests.workspace import Workspace

#: `serve`, with the owners of a public corpus played by a server on loopback.
SERVE = """
import json, sys
from server.cli import cli
from server.importing.public_corpora import CORPORA
CORPORA["mongolian-news"] = CORPORA["mongolian-news"]._replace(**json.loads(sys.argv[1]))
cli(["serve", "--port", "0"])
"""
RECORDS = ({"text": f"Өчигдөр {name} ирлээ.", "labels": [[8, 11, "PER"]]} for name in ("Бат", "Зул", "Туя", "Оюу"))
CORPUS = gzip.compress("\n".join(map(json.dumps, RECORDS)).encode())


class Owner(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.may_answer.wait(60)
        super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def owner(tmp_path_factory):
    folder = tmp_path_factory.mktemp("owner")
    (folder / "news.json.gz").write_bytes(CORPUS)
    with HTTPServer(("127.0.0.1", 0), partial(Owner, directory=folder)) as owner:
        owner.may_answer = threading.Event()
        threading.Thread(target=owner.serve_forever, args=(0.01,)).start()
        yield owner
        owner.may_answer.set()
        owner.shutdown()


@pytest.fixture(scope="module", params=["en", "fr"])
def site(request, owner, tmp_path_factory):
    """A project that `serve` has made in an empty folder."""
    root, address = tmp_path_factory.mktemp("empty"), f"http://127.0.0.1:{owner.server_port}"
    corpus = {"address": address, "documents": {"news.json.gz": hashlib.sha256(CORPUS).hexdigest()}, "lists": {}}
    command, log = [sys.executable, "-c", SERVE, json.dumps(corpus)], tmp_path_factory.mktemp("log") / "serve.log"
    options = {"cwd": root, "env": os.environ | {"no_proxy": "*"}, "stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with log.open("w") as errors, subprocess.Popen(command, stderr=errors, text=True, **options) as process:
        try:
            print("y", file=process.stdin, flush=True)
            url = re.search(r"http\S+", process.stdout.readline())[0]
            files = Workspace.__new__(Workspace)
            files.root, files.data = root, root / "data"
            password = re.search(r"password (\S+)", log.read_text())[1]
            yield SimpleNamespace(url=url, password=password, files=files, language=request.param)
        finally:
            process.terminate()


class Lead:
    """Finds everything by its English text, as the page's language has it."""

    def __init__(self, page, site):
        self.page, self.url, self.texts = page, site.url, {}
        for path in Path(server.web.__file__).parent.glob(f"translations/{site.language}/*.po"):
            with path.open("rb") as file:
                self.texts |= {entry.id: entry.string for entry in read_po(file) if not entry.context}

    def _(self, text):
        return self.texts[text] if self.texts else text

    def field(self, label):
        return self.page.get_by_label(re.compile(rf"^\s*{re.escape(self._(label))}")).first

    def press(self, label, role="button"):
        with self.page.expect_navigation():
            self.page.get_by_role(role, name=self._(label), exact=True).first.click()

    def sees(self, text, **values):
        expect(self.page.get_by_role("status").first).to_contain_text(self._(text) % values)

    def add_collection(self, name, task="text", types=""):
        self.page.goto(self.url)
        self.page.locator("main details").evaluate("details => details.open = true")
        self.field("Name of its folder").fill(name)
        self.field("What it holds").select_option(task)
        self.field("Entity types, with commas").fill(types)
        self.press("Add")


@pytest.fixture
def lead(page, site, sign_in):
    page.context.set_extra_http_headers({"Accept-Language": site.language})
    sign_in(site)
    if site.language == "fr" and page.get_by_role("button", name="Français").count():
        page.get_by_role("button", name="Français").click()
    expect(page.locator("html")).to_have_attribute("lang", site.language)
    return Lead(page, site)


def test_the_first_page_leads_to_a_collection_whose_types_are_chosen_and_changed(lead, page, site):
    expect(page.locator("main")).to_contain_text(lead._("Give each annotator an account."))
    site.files.write("tales/a", "[Hero Anna] met [Beast Rex] in [Town Lima].\n")
    lead.add_collection("tales", types="Hero, God")
    lead.press("Entity types", "link")
    lead.field("New type").fill("Feast")
    lead.press("Add")
    lead.field("Type to rename").select_option("Town")
    lead.field("New name").fill("Place")
    lead.press("Rename")
    lead.field("Type to merge").select_option("Beast")
    lead.field("Type that takes its spans").select_option("Hero")
    lead.press("Merge")
    lead.field("Type to remove").select_option("Place")
    lead.press("Remove it with its spans")
    assert site.files.human("tales/a") == [("Anna", "Hero"), ("Rex", "Hero")]
    lead.press("Undo")
    assert site.files.human("tales/a")[2] == ("Lima", "Place")
    expect(page.get_by_role("rowheader")).to_have_text(["Hero", "God", "Feast", "Place"])
    page.get_by_label(f"{lead._('Colour')}, Hero").fill("#123456")
    page.get_by_label(f"{lead._('Key')}, Hero").select_option("Q")
    page.get_by_label(f"{lead._('Guidance')}, Hero").fill("Also <animals>.")
    lead.press("Save")

    def is_drawn_in_its_colour():
        page.goto("about:blank")
        page.goto(f"{site.url}index.xhtml#/tales/a")
        return page.locator("rect.span_Hero").first.get_attribute("fill") == "#123456"

    eventually(is_drawn_in_its_colour)
    page.locator("#assist-bar").wait_for()
    page.keyboard.press("?")
    expect(page.locator(".assist-guidelines")).to_contain_text("Hero: Also <animals>.")


def test_a_search_leads_to_marking_its_hits_and_to_correcting_a_typo(lead, page, site):
    site.files.write("songs/a", "\n😀 Mbɔ̀lɔ́ sagn with [Person Anna].\r\nThen Mbɔ̀lɔ́ left.\r\n")
    lead.add_collection("songs")
    lead.press("Search the text", "link")
    lead.field("Words to find").fill("Mbɔ̀lɔ́")
    lead.press("Search")
    page.locator("[name=hits]").last.uncheck()
    with page.expect_navigation():
        page.get_by_role("button", name="Person").dblclick()
    lead.field("Words to find").fill("sagn")
    lead.press("Search")
    lead.press("Correct the text", "link")
    page.keyboard.type("sang")
    lead.press("Save the text")
    lead.sees("The text is saved, and its spans have followed.")
    assert (
        site.files.data / "songs/a.txt"
    ).read_bytes().decode() == "\n😀 Mbɔ̀lɔ́ sang with Anna.\r\nThen Mbɔ̀lɔ́ left.\r\n"
    assert site.files.human("songs/a") == [("Mbɔ̀lɔ́", "Person"), ("Anna", "Person")]


def test_a_document_and_its_collection_are_renamed_deleted_and_restored_on_a_small_screen(lead, page, site):
    site.files.write("old/a", "[Person Anna] left.\n")
    lead.add_collection("old")
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(f"{site.url}edit/old/a")
    lead.field("New name").fill("b")
    lead.press("Rename")
    lead.press("Move to the bin")
    lead.sees("%(name)s is in the bin.", name="b")
    expect(page.locator(".side a").first).to_be_hidden()
    page.locator(".side summary").click()
    lead.press("Settings", "link")
    lead.field("New name").fill("new")
    lead.press("Rename")
    lead.press("Move to the bin")
    lead.press("Bin", "link")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    lead.press("Restore")
    lead.press("Restore")
    assert site.files.human("new/b") == [("Anna", "Person")]


def test_a_fetched_corpus_gives_a_model_to_start_from_and_a_word_list_gives_suggestions(lead, page, site, owner):
    owner.may_answer.clear()
    lead.press("Fetch a public corpus", "link")
    with page.expect_navigation():
        page.get_by_role("form", name="mongolian-news").get_by_role("button").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    site.files.write("own/a", "Өчигдөр Жаргалтхаан ирлээ.\n")
    lead.add_collection("own", "mongolian")
    lead.press("Word lists", "link")
    for content, role in ((b"", "alert"), ("Жаргалтхаан\n".encode(), "status")):
        page.locator("[type=file]").set_input_files({"name": "сум.txt", "mimeType": "text/plain", "buffer": content})
        lead.field("What they list").select_option("Location")
        with page.expect_navigation():
            page.locator("main .primary").click()
        expect(page.get_by_role(role)).to_be_visible()
    eventually(lambda: ("Жаргалтхаан", "Location") in site.files.pending("own/a"))
    owner.may_answer.set()
    page.goto(f"{site.url}fetch")
    lead.sees("%(collection)s is fetched. Training shows its model.", collection="mongolian-news")
    eventually(lambda: page.goto(f"{site.url}settings/own") and page.locator("option[value=mongolian-news]").count())
    lead.field("Model to start from").select_option("mongolian-news")
    lead.field("Threshold, in per cent").fill("20")
    lead.press("Apply")
    with site.files.project() as project:
        own = project.collection("own")
        assert (own.settings.start_from, own.task.threshold) == ("mongolian-news", 0.2)
