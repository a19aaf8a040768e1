"""Menksoft text in an import, in `tag`, in lists and on Problems."""

import json

import pytest

from mongolian.orthography.scripts import from_latin
from mongolian.task import MongolianTask
from ner.spans import Span
from server.annotation.text_edits import replace_text
from server.documents.locking import lock_document
from server.documents.records import Action
from tests.mongolian.test_menksoft import IRAN, NEW, OLD, SARA, STOP, UN

NAME = from_latin("iran")


@pytest.fixture
def collection(workspace):
    (workspace.data / "c").mkdir()
    workspace.run("add", "c", "--task", "mongolian")
    return workspace


def test_prose_is_converted_and_cut_into_sentences_and_the_preview_says_so(collection, tmp_path):
    (tmp_path / "a.txt").write_text(f"{SARA}{STOP} {OLD}\n", "utf-8")
    assert "Converted from Menksoft" in collection.run("import", "c", tmp_path / "a.txt", "--dry-run").output
    collection.run("import", "c", tmp_path / "a.txt")
    assert (collection.data / "c/a.txt").read_text("utf-8") == from_latin("sar_a᠃\n") + f"{NEW}\n"


@pytest.mark.parametrize(
    "files",
    [
        {"a.jsonl": json.dumps({"text": OLD, "label": [[5, 9, "Location"]]})},
        {"a.conll": f"{SARA} O\n{IRAN} B-Location\n{STOP} O\n"},
        {"a.txt": OLD, "a.ann": f"T1\tLocation 5 9\t{IRAN}\n#1\tAnnotatorNotes T1\tkept\n"},
    ],
)
def test_spans_and_tokens_are_imported_with_their_words(collection, tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).write_text(content, "utf-8")
    collection.run("import", "c", tmp_path / next(iter(files)), "--done")
    assert collection.human("c/a") == [(NAME, "Location")]
    collection.run("check", "c")
    collection.run("export", "c", "--format", "conll", "--output", tmp_path / "out.conll")
    rows = [line.split() for line in (tmp_path / "out.conll").read_text("utf-8").splitlines()]
    assert rows[:2] == [[from_latin("sar_a"), "O"], [NAME, "B-Location"]]


@pytest.mark.parametrize("task", ["text", "projection"])
def test_another_task_is_told_what_the_letters_are(workspace, tmp_path, task):
    workspace.write("t/a", f"1\nThe moon.\n\n{OLD}\n")
    workspace.run("add", "t", "--task", task)
    assert "look like Mongolian in Menksoft" in workspace.run("check", "t").output
    (tmp_path / "b.txt").write_text(f"1\nThe sun.\n\n{IRAN}\n", "utf-8")
    assert "look like Mongolian in Menksoft" in workspace.run("import", "t", tmp_path / "b.txt").output


def test_lists_and_tag_are_converted_and_offsets_fit_the_text(collection, site):
    place = "\ue319\ue291\ue2ee\ue313\ue26c\ue2f9"
    (collection.root / "lists/c").mkdir(parents=True, exist_ok=True)
    (collection.root / "lists/c/places.txt").write_text(place, "utf-8")
    line = f"{SARA} {place} {UN} {SARA}"
    expected = {"text": from_latin("sar_a jvgdal-vn sar_a"), "label": [[6, 12, "Location"]]}
    assert json.loads(collection.run("tag", "c", "-", input=line).stdout) == expected
    served = site()
    [answer] = served.client("lead").post("/api/v1/tag/c", json={"lines": [line]}).json["lines"]
    assert answer.items() >= expected.items()
    [[found]] = served.sidecar.runner("c").tag([line])
    assert found.span == Span(5, 11, "Location")


def test_problems_converts_a_done_document_with_its_spans_and_undoes_that(collection, site):
    collection.write("c/a", f"{SARA} [Location {IRAN}] {UN}{STOP}\n")
    collection.run("done", "c")
    served, file = site(), collection.data / "c/a.txt"
    lead = served.visitor().open("/problems/c")
    assert MongolianTask().flaws("a", f"12 {OLD}")[0].offset == 3
    assert "1 document is in Menksoft’s encoding" in lead.text

    lead.press("Convert to Unicode")
    assert "No problem was found" in lead.text
    assert (file.read_text("utf-8"), collection.human("c/a")) == (f"{NEW}\n", [(NAME, "Location")])
    assert [row.name for row in served.project.collection("c").documents() if row.done and not row.exclusion] == ["a"]

    lead.press("Undo")
    assert (file.read_text("utf-8"), collection.human("c/a")) == (f"{OLD}\n", [(IRAN, "Location")])
    assert [row.name for row in served.project.collection("c").documents() if row.done and not row.exclusion] == ["a"]


def test_spans_follow_a_conversion_and_its_undoing_wherever_a_text_is_replaced(collection):
    """An annotator's own copy gets its document's text in this way."""
    collection.write("c/a", f"{SARA} [Location {IRAN}] {UN}{STOP}")
    with collection.project() as project, lock_document(project.collection("c"), "a") as locked:
        for text, name in ((NEW, NAME), (OLD, IRAN)):
            replace_text(locked, text, Action("repair"), drop_stranded=True)
            assert collection.human("c/a") == [(name, "Location")]
