"""The whole loop in Brat's own dialogs, as an annotator without our keys would go through it."""

import json

import pytest
from playwright.sync_api import expect

from tests.serving import eventually, served

VERSES = """\
Chapter 1

1
[Person Peter] and [Person John] went to [Location Samaria].

😀 Petrus ai Yohannes bëngakë a Samaria.

2
Then [Person Peter] praised the Lord in [Location Galilee].

Ndò Petrus angalugu Nti a Galilea.

3
Barnabas followed them.

Barnabas angatoṅ bò.
"""

#: Where Brat drew some words of the text.
PLACE = """words => {
    const walker = document.createTreeWalker(document.querySelector('#svg g.text'), NodeFilter.SHOW_TEXT);
    let found;
    while (walker.nextNode()) {
        const at = walker.currentNode.data.indexOf(words);
        if (at < 0) continue;
        const range = document.createRange();
        range.setStart(walker.currentNode, at);
        range.setEnd(walker.currentNode, at + words.length);
        found = range.getBoundingClientRect().toJSON();
    }
    return found;
}"""


class Brat:
    def __init__(self, page, server, workspace, path):
        self.page, self.workspace, self.path = page, workspace, path
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(f"{server.url}index.xhtml#/{path}")
        expect(page.locator("#svg g.text")).to_be_visible()

    def box(self, words):
        return self.page.locator(f'rect[data-span-id="{self.workspace.id_of(self.path, words)}"]')

    def edit(self, words, *keys):
        self.box(words).dblclick(force=True)
        self.answer(*keys)

    def add(self, words, key):
        place = self.page.evaluate(PLACE, words)
        self.page.mouse.dblclick(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2)
        self.answer(key, "Enter")

    def answer(self, *keys):
        expect(self.page.locator("#span_form")).to_be_visible()
        with self.page.expect_response(lambda reply: "Span&" in (reply.request.post_data or "")):
            for key in keys:
                self.page.keyboard.press(key)
        expect(self.page.locator("#waiter")).to_be_hidden()

    def assert_no_complaint(self):
        expect(self.page.locator("#messages .error")).to_have_count(0)


def exported(workspace, name):
    path = workspace.root / "corpus.jsonl"
    workspace.run("export", name, "--format", "jsonl", "--output", path)
    records = map(json.loads, path.read_text().splitlines())
    return [(record["text"][start:end], kind) for record in records for start, end, kind in record["label"]]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_chapter_is_reviewed_and_exported(workspace, page, sign_in, line_end):
    workspace.run("add", "v", "--task", "projection")
    workspace.write("v/one", ("\ufeff" * (line_end != "\n")) + VERSES.replace("\n", line_end))
    workspace.run("suggest")
    with served(workspace) as server:
        sign_in(server)
        brat = Brat(page, server, workspace, "v/one")
        expect(brat.box("Yohannes")).to_have_attribute("stroke-dasharray", "3,3")
        drawn, word = brat.box("Yohannes").bounding_box(), page.evaluate(PLACE, "Yohannes")
        assert word["left"] < drawn["x"] + drawn["width"] / 2 < word["right"]

        brat.edit("Yohannes", "Enter")
        expect(brat.box("Yohannes")).not_to_have_attribute("stroke-dasharray", "3,3")
        brat.edit("Galilea", "m", "Enter")
        brat.edit("Petrus", "Delete")
        brat.add("Nti", "p")
        brat.assert_no_complaint()

        workspace.run("done", "v/one", "--reject")
    assert exported(workspace, "v") == [("Yohannes", "Person"), ("Nti", "Person"), ("Galilea", "Misc")]


def test_a_name_marked_in_the_english_is_suggested_in_the_translation(workspace, page, sign_in):
    workspace.write("v/one", VERSES.replace("Barnabas angatoṅ", "Barnabe angatoṅ"))
    workspace.run("add", "v", "--task", "projection")
    with served(workspace) as server:
        eventually(lambda: workspace.pending("v/one"))
        sign_in(server)
        Brat(page, server, workspace, "v/one").add("Barnabas", "p")
        eventually(lambda: ("Barnabe", "Person") in workspace.pending("v/one"))


def test_reviewed_news_teaches_a_model_that_improves_another_document(workspace, page, sign_in):
    workspace.run("add", "n", "--task", "mongolian")
    workspace.write("n/one", "Улаанбаатар хотод цас оров.\nЯпон болон Солонгос зочид ирэв.\nБүгд тэмдэглэв.\n")
    workspace.write(
        "n/lesson", "".join(f"Бид [Misc {name}] тэмдэглэв.\n" for name in ("наадам", "шинэ жил", "ой", "баяр") * 3)
    )
    workspace.write("n/other", "Бид хурим тэмдэглэв.\n")
    with served(workspace) as server:
        eventually(lambda: len(workspace.pending("n/one")) >= 3)
        assert workspace.pending("n/other") == []
        sign_in(server)
        brat = Brat(page, server, workspace, "n/one")
        expect(brat.box("Улаанбаатар")).to_have_attribute("stroke-dasharray", "3,3")
        brat.edit("Улаанбаатар", "Enter")
        brat.edit("Япон", "o", "Enter")
        brat.edit("Солонгос", "Delete")
        brat.add("Бүгд", "m")
        brat.assert_no_complaint()

        workspace.run("done", "n/one", "--reject")
        assert exported(workspace, "n") == [("Улаанбаатар", "Location"), ("Япон", "Organization"), ("Бүгд", "Misc")]
        workspace.run("done", "n/lesson", "--reject")
        eventually(lambda: workspace.pending("n/other") == [("хурим", "Misc")])
