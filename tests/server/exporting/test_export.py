import csv
import hashlib
import re
import shutil
from pathlib import Path

import pytest

from brat_plugin.standoff.annotations import Annotations
from server.annotation import actions
from server.documents.locking import change_document
from server.documents.records import Action

VERSES = """\
1
[Person Paul] met [Person Silas] in [Location Rome].

[Person Silas] ai [Person Paulus] a [Location Roma].

2
Peter left.

[Person Petrus] akë.

3
It rained.

Mvëng anoe.
"""


def test_only_done_documents_are_exported(desk):
    for name in "abc":
        desk.workspace.write(f"c/{name}", f"Paul wrote {name}.\n")
        desk.suggest(name, "Paul", "Person")
    desk.workspace.run("done", "c/b", "--accept")
    assert "1 document," in desk.export()
    assert desk.records() == [{"text": "Paul wrote b.", "label": [[0, 4, "Person"]], "document": "b"}]


def test_done_document_without_names_is_all_outside(desk):
    desk.finish(a="It rained.\n")
    desk.export("conll")
    assert desk.out.read_text() == "It\tO\nrained\tO\n.\tO\n\n"


@pytest.mark.parametrize("form", ["jsonl", "brat"])
def test_nothing_done_writes_nothing_and_says_how_to_finish(desk, form):
    desk.workspace.write("c/a", "[Person Paul] wrote.\n")
    assert "brat-assist done" in desk.export(form, fails=True)
    assert [path.name for path in desk.folder.iterdir()] == ["project"]


def test_conll_splits_a_token_where_a_span_ends(desk):
    desk.finish(a='"[Location Улаанбаатар]"-т [Person Бат]ын\n')
    desk.export("conll")
    assert desk.out.read_text().split() == [
        *('"', "O", "Улаанбаатар", "B-Location", '"', "O", "-", "O", "т", "O"),
        *("Бат", "B-Person", "ын", "O"),
    ]


def test_nested_span_is_kept_except_in_conll_which_says_so(desk):
    desk.workspace.write("c/a", "[Organization Bank of Mongolia] fell.\n")
    desk.workspace.append("c/a", "T2\tLocation 8 16\tMongolia")
    desk.workspace.run("done", "c/a")
    desk.export()
    assert desk.names() == [("Bank of Mongolia", "Organization"), ("Mongolia", "Location")]
    desk.export("brat", to=desk.folder / "brat")
    assert len(Annotations.parse((desk.folder / "brat/a.ann").read_bytes()).human) == 2
    assert "nested or overlapping spans: 1" in desk.export("conll", "--scheme", "BIOES")
    assert desk.out.read_text().split()[1::2] == ["B-Organization", "I-Organization", "E-Organization", "O", "O"]


def test_same_spans_without_the_state_folder(desk):
    desk.workspace.write("c/a", "Paul met [Person Silas].\n")
    desk.suggest("a", "Paul", "Person")
    desk.workspace.run("done", "c/a", "--accept")
    desk.export()
    before = desk.out.read_bytes()
    shutil.rmtree(desk.workspace.root / "state")
    desk.export()
    assert desk.out.read_bytes() == before


def test_name_across_two_lines_of_a_windows_file_stays_one_name(desk):
    desk.finish(a="\ufeffOne.\r\nIn [Location New\r\nYork] lives [Person Ann].\r\n")
    desk.export()
    assert desk.names() == [("New\nYork", "Location"), ("Ann", "Person")]


def test_suffixes_are_trimmed_except_in_brat(mongolian):
    mongolian.finish(a="[Location ᠢᠷᠠᠨ\u202fᠤ] ᠨᠡᠷᠡ\n")
    mongolian.export()
    assert mongolian.names() == [("ᠢᠷᠠᠨ", "Location")]
    mongolian.export("brat", to=mongolian.folder / "brat")
    assert (mongolian.folder / "brat/a.ann").read_text().endswith("\tᠢᠷᠠᠨ\u202fᠤ\n")


def test_segment_with_an_unsure_span_stays_out_of_every_format(desk):
    desk.workspace.write("c/a", "[Person Ann] saw [Person Eden].\n[Person Bob] left.\n")
    desk.workspace.append("c/a", "A1\tUnsure T2")
    desk.workspace.run("done", "c/a")
    assert "unsure: 1" in desk.export()
    assert desk.names() == [("Bob", "Person")]
    desk.export("brat", to=desk.folder / "brat")
    assert (desk.folder / "brat/a.txt").read_text() == "\nBob left.\n"
    assert (desk.folder / "brat/a.ann").read_text() == "T3\tPerson 1 4\tBob\n"


def test_done_document_whose_spans_no_longer_fit_is_skipped_and_listed(desk):
    desk.finish(a="[Person Ann] left.\n", b="[Person Bob] left.\n")
    (desk.data / "a.txt").write_text("Then Ann left.\n")
    assert "Skipped c/a: Its spans no longer fit" in desk.export()
    assert desk.names() == [("Bob", "Person")]


def test_brat_export_has_no_trace_of_us_and_keeps_relations_and_notes(desk):
    desk.workspace.write("c/a", "Paul met [Person Silas].\n")
    desk.suggest("a", "Paul", "Person")
    desk.workspace.append("c/a", "R1\tMet Arg1:T100001 Arg2:T1\n#100002\tAnnotatorNotes T100001\tsee T100001")
    desk.workspace.run("done", "c/a", "--accept")
    desk.export("brat")
    assert (desk.out / "a.ann").read_text().splitlines() == [
        *("T1\tPerson 9 14\tSilas", "T2\tPerson 0 4\tPaul"),
        *("R1\tMet Arg1:T2 Arg2:T1", "#1\tAnnotatorNotes T2\tsee T100001"),
    ]
    configuration = "".join(path.read_text() for path in desk.out.glob("*.conf"))
    assert "Person" in configuration
    assert not re.search("suggest|unsure|assist", configuration, re.IGNORECASE)
    assert "relations, events, attributes and notes: 2" in desk.export(to=desk.folder / "a.jsonl")


def test_silver_data_says_so_in_its_name_and_records(desk):
    desk.finish(a="[Person Ann] left.\n")
    desk.workspace.write("c/b", "Bob left.\n")
    desk.suggest("b", "Bob", "Person")
    desk.export("jsonl", "--include-pending", to=desk.folder / "x.jsonl")
    assert not (desk.folder / "x.jsonl").exists()
    found = desk.records(desk.folder / "x.silver.jsonl")
    assert [(each["label"], each["silver"]) for each in found] == [([[0, 3, "Person"]], b) for b in (False, True)]
    assert "Silver data" in (desk.folder / "x.silver.jsonl.card.md").read_text()
    desk.export("brat", "--include-pending")
    assert (desk.folder / "out.silver/b.ann").read_text() == "A1\tSuggested T1\nT1\tPerson 0 3\tBob\n"


def test_english_that_nobody_reviewed_is_not_gold(bible):
    bible.workspace.write("c/a", VERSES)
    bible.suggest("a", "Peter", "Person")
    bible.workspace.run("done", "c/a")
    bible.export()
    assert [name for name, _ in bible.names()] == ["Silas", "Paulus", "Roma", "Petrus"]
    assert "nobody reviewed: 1" in bible.export("jsonl", "--side", "source")
    assert [each["text"] for each in bible.records()] == ["Paul met Silas in Rome.", "It rained."]
    bible.export("parallel")
    assert bible.records()[1] == {
        **{"document": "a", "reference": "2", "source": "Peter left.", "source_spans": None},
        **{"target": "Petrus akë.", "target_spans": [{"start": 0, "end": 6, "label": "Person"}]},
    }
    bible.export("brat", to=bible.folder / "brat")
    assert "Peter" not in (bible.folder / "brat/a.ann").read_text()


def test_paired_files_export_both_sides(bible):
    bible.workspace.write("c/a.en", "1 [Person Paul] left.\n")
    bible.finish(**{"a.ewo": "1 [Person Paulus] akë.\n"})
    bible.export("parallel")
    assert [(each["source"], each["target"]) for each in bible.records()] == [("Paul left.", "Paulus akë.")]
    bible.export("brat", to=bible.folder / "brat")
    assert sorted(path.name for path in bible.folder.glob("brat/*.txt")) == ["a.en.txt", "a.ewo.txt"]


def test_name_translations_are_paired_and_stay_text_in_a_spreadsheet(bible):
    bible.finish(a=VERSES + "\n4\n[Misc =1+1] is\n\n[Misc @SUM(A1)] anë\n")
    assert "no clear counterpart in their source verse: 1" in bible.export("names")
    with bible.out.open(encoding="utf-8-sig", newline="") as file:
        assert [row[:3] for row in csv.reader(file)] == [
            *(["source", "translation", "type"], ["'=1+1", "'@SUM(A1)", "Misc"], ["Paul", "Paulus", "Person"]),
            *(["Rome", "Roma", "Location"], ["Silas", "Silas", "Person"]),
        ]


def test_splits_stay_as_the_corpus_grows_and_share_no_segment(desk):
    def split():
        desk.export("jsonl", "--split", "40/30/30")
        return {path.stem: desk.records(path) for path in desk.out.iterdir()}

    desk.finish(**{f"d{number}": f"Day {number}.\nRead  MORE.\n" for number in range(10)})
    before = split()
    desk.finish(**{f"e{number}": f"Night {number}.\nRead more.\n" for number in range(10)})
    after = split()
    assert before.keys() == after.keys() == {"train", "dev", "test"}
    assert all(record in after[name] for name, found in before.items() for record in found)
    assert [name for name, found in after.items() if any("Read" in each["text"] for each in found)] == ["test"]
    desk.export("brat", "--split", "40/30/30")
    assert {path.parent.name for path in desk.out.rglob("*.txt") if "Read" in path.read_text()} == {"test"}


def test_data_card_tells_who_reviewed_and_how_and_is_the_same_every_time(desk):
    desk.workspace.write("c/a", "Ann, Bob and Cy met [Person Di].\n")
    for name in ("Ann", "Bob", "Cy"):
        desk.suggest("a", name, "Person")
    with desk.workspace.project() as project:
        change_document(
            project.collection("c"), "a", lambda locked: actions.accept(locked, {"T100001"}, Action("review", "<one>"))
        )
        change_document(
            project.collection("c"), "a", lambda locked: actions.finish(locked, Action("done", "two"), "accept")
        )
    desk.export()
    card = (desk.folder / "out.card.md").read_text()
    for row in ("Person | 4", r"\<one\> | 1 | 1", "two | 1 | 2", "one by one | 1", "in bulk | 2", "origin | 1"):
        assert f"{row} |" in card
    assert f"{hashlib.sha256(desk.out.read_bytes()).hexdigest()}  out\n" in card
    desk.export()
    assert (desk.folder / "out.card.md").read_text() == card


def test_export_replaces_only_what_an_export_made(desk):
    desk.finish(a="[Person Ann] left.\n")
    assert "is inside" in desk.export(to=desk.data / "x.jsonl", fails=True)
    (desk.folder / "link").symlink_to(desk.data)
    assert "is inside" in desk.export(to=desk.folder / "link/x.jsonl", fails=True)
    thesis = desk.file("thesis.txt", "mine")
    assert "in the way" in desk.export(to=thesis, fails=True)
    assert "in the way" in desk.export("brat", to=thesis.parent, fails=True)
    assert thesis.read_text() == "mine"
    desk.export("brat")
    (desk.out / "a.ann").write_text("corrected since")
    assert "a.ann is in the way" in desk.export("brat", fails=True)


def test_failed_export_leaves_the_earlier_one_whole(desk, monkeypatch):
    desk.finish(a="[Person Ann] left.\n")
    desk.export("brat")
    desk.finish(b="[Person Bob] left.\n")
    before = sorted(desk.folder.glob("[!p]*")), sorted(desk.out.iterdir())

    def write(path, content, write=Path.write_bytes):
        if path.name == "b.ann":
            raise OSError(28, "No space left on device")
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", write)
    assert "No space" in desk.export("brat", fails=True)
    assert (sorted(desk.folder.glob("[!p]*")), sorted(desk.out.iterdir())) == before
