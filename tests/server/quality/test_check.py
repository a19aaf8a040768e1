import json

import pytest

from ner.spans import Span
from projector.task import ProjectionTask
from server.documents.locking import lock_document
from server.quality.consistency import labelled_names

MARKED = "One 😀.\n[Person Zoë] met [Person Ann].\n\nThen [Person Ann] left [Location New\nYork].\n"
NAMES = [("Zoë", "Person"), ("Ann", "Person"), ("Ann", "Person"), ("New\nYork", "Location")]


def test_clean_collection_has_no_findings(desk):
    desk.finish(a=MARKED)
    assert desk.check() == ""


@pytest.mark.parametrize(
    ("annotated", "now", "cause"),
    [
        (MARKED.replace("\n", "\r\n"), lambda text: text.replace("\r", ""), "counted with CRLF line ends"),
        (MARKED, lambda text: text.replace("\n", "\r\n"), "the text now has CRLF"),
        (MARKED, lambda text: "\ufeff" + text, "byte-order mark"),
        (MARKED, lambda text: text.replace("ë", "e\u0308"), "composed letters"),
        (MARKED, lambda text: "Ann wrote:\n" + text.replace("Then", "And then"), "edited"),
    ],
    ids=["crlf", "lf", "bom", "nfd", "edit"],
)
def test_shifted_spans_are_explained_kept_out_and_repaired(desk, annotated, now, cause):
    desk.finish(a=annotated)
    (desk.data / "a.txt").write_bytes(now(desk.texts()["a"]).encode())
    first = desk.check(fails=True).splitlines()[0]
    assert first.startswith(f"c/a.ann:1: error: {'The text' if cause == 'edited' else 'T1 quotes'}")
    assert cause in first
    desk.export(fails=True)
    if cause == "edited":
        assert "gained words" in desk.check("--repair")
        desk.workspace.run("done", "c/a")
    assert desk.check("--repair") == ""
    desk.export()
    assert [(name.replace("e\u0308", "ë"), kind) for name, kind in desk.names()] == NAMES
    assert not any(desk.workspace.status("c")["decisions"].values())


@pytest.mark.parametrize(("start", "cause"), [(3, "UTF-16"), (5, "bytes")])
def test_other_units_of_offsets_are_named(desk, start, cause):
    desk.workspace.write("c/a", "😀 Ann")
    desk.workspace.append("c/a", f"T1\tPerson {start} {start + 3}\tAnn")
    assert cause in desk.check(fails=True)


def test_repair_with_no_earlier_text_version_goes_by_names_that_occur_once(desk):
    desk.workspace.write("c/a", MARKED)
    (desk.data / "a.txt").write_text("A new first line.\n" + desk.texts()["a"])
    assert desk.check("--repair") == ""


def test_span_that_cannot_be_placed_with_certainty_is_left_and_reported(desk):
    desk.finish(a="[Person Ann] met [Person Bob] and Ann.\n")
    (desk.data / "a.txt").write_text("Then Eve met Bob and Ann.\n")
    result = desk.workspace.run("check", "c", "--repair", fails=True)
    assert "“Ann” was left" in result.stderr
    assert desk.workspace.ann("c/a").read_text().splitlines()[:2] == ["T1\tPerson 0 3\tAnn", "T2\tPerson 13 16\tBob"]


def test_an_edited_text_is_one_problem_without_ids(desk):
    desk.finish(a="[Person Ann] met [Person Bob] and [Person Eve].\n")
    (desk.data / "a.txt").write_text("met Bob and Eve.\n")
    said = "The text of this document was edited, and 3 spans are no longer on their words."
    assert [each["message"] for each in desk.workspace.status("c")["problems"]] == [f"{said} Run `check`."]
    assert desk.check(fails=True) == f"c/a.ann:1: error: {said} Mend or drop “Ann” on the page Problems.\n"
    assert [json.loads(line)["entity"] for line in desk.check("--json", fails=True).splitlines()] == ["T1", "T2", "T3"]


def test_rejection_moves_with_the_text_through_a_repair(desk):
    desk.workspace.write("c/a", "[Person Ann] met [Person Bob].\n")
    desk.workspace.run("status")
    desk.workspace.delete("c/a", "Ann")
    desk.workspace.run("status")
    (desk.data / "a.txt").write_text("Then Ann met Bob.\n")
    desk.check("--repair")
    with desk.workspace.project() as project, lock_document(project.collection("c"), "a") as locked:
        assert (locked.state.rejected, locked.state.spans) == ({(5, 8)}, [(13, 16, "Person")])


def test_each_kind_of_fault_is_found_with_its_file_and_line(desk):
    desk.workspace.write(
        "c/a", "[Hour Six] in Jerus[Location a]lem, [Misc Eve] [Person Eve] [Person Eve] 東[Misc 京]\n"
    )
    desk.workspace.append("c/a", "nonsense\nA1\tNegated T99\nT9\tPerson 0 3\tS")
    desk.workspace.write("c/locked", "Text.\n")
    desk.workspace.ann("c/locked").chmod(0o444)
    for name, content in {"orphan.ann": b"", "loud.TXT": b"", "old.txt": b"\xe0"}.items():
        (desk.data / name).write_bytes(content)
    found = [json.loads(line) for line in desk.check("--json", fails=True).splitlines()]
    assert [(each["file"][2:], each["line"], each["kind"]) for each in found] == [
        *(("a.ann", 1, "type"), ("a.ann", 2, "word"), ("a.ann", 3, "conflict")),
        *(("a.ann", 7, "line"), ("a.ann", 8, "line"), ("a.ann", 9, "offsets")),
        *(("locked.ann", 0, "file"), ("loud.TXT", 0, "file"), ("old.txt", 0, "file"), ("orphan.ann", 0, "file")),
    ]
    assert "cut short" in found[5]["message"]


def test_conflicts_give_every_place_and_keep_the_sides_apart():
    spans = [Span(2, 6, "Person"), Span(8, 12, "Location"), Span(13, 17, "Misc")]
    task = ProjectionTask()
    conflict, source = labelled_names(task, [task.document("a", "1\nJuda\n\nJuda Juda\n", spans)])
    assert (conflict.side, conflict.in_conflict, source.side, source.in_conflict) == ("target", True, "source", False)
    assert [place.span for place in conflict.places] == spans[1:]


def test_verses_out_of_step_are_found(bible):
    lengths = [3, 20, 5, 30, 2, 12, 40, 4, 25, 3]
    english, ewondo = ([f"{word} " * length for length in lengths] for word in ("and", "ai"))
    for name, order in {"good": ewondo, "late": ["ai ai", *ewondo]}.items():
        verses = enumerate(zip(english, order, strict=False), 1)
        bible.workspace.write(
            f"c/{name}", "".join(f"{number}\n{one}\n\n{other}\n\n" for number, (one, other) in verses)
        )
    bible.workspace.write("c/gap", "1\nOne.\n\nMbog.\n\n2\nTwo.\n\n3\nThree.\n\nLa.\n\n3\nFour.\n\nNyin.\n")
    bible.workspace.write("c/p.en", "1 One.\n2 Two.\n3 Three.\n")
    bible.workspace.write("c/p.ewo", "1 Mbog.\n3 La.\n")
    expected = {
        "c/gap.txt:6": "Verse 2 has no translation",
        "c/gap.txt:17": "Verse 3 follows verse 3",
        "c/late.txt:4": "one verse too late",
        "c/p.en.txt:2": "Verse 2 has no translation",
    }
    found = dict(line.split(": warning: ") for line in bible.check().splitlines())
    assert found.keys() == expected.keys()
    assert all(words in found[place] for place, words in expected.items())


@pytest.mark.parametrize("other", ["second", "folder"])
def test_agreement_of_two_copies(desk, other):
    desk.workspace.run("add", "second", "--task", "text")
    desk.workspace.write("c/a", "Hi.\n[Person Ann] and [Person Bob] saw [Location Rome] and [Person Eve].\n")
    desk.workspace.write("second/a", "Hi.\r\n[Person Ann] and [Person Bob] saw [Person Rome] and Eve.\r\n")
    desk.workspace.write("c/b", "[Person Di] left.\n")
    desk.workspace.write("second/b", "Di left.\n")
    result = desk.workspace.run("check", "c", "--against", other if other == "second" else desk.data.parent / "second")
    lines = result.stdout.splitlines()
    assert lines[:2] == [
        "c/a.txt:2: Location “Rome” here, Person “Rome” there",
        "c/a.txt:2: Person “Eve” here, nothing there",
    ]
    assert [line.split() for line in lines[3:]] == [
        *(["Location", "1", "0", "0", "0.0"], ["Person", "3", "3", "2", "66.7"], ["all", "4", "3", "2", "57.1"])
    ]
    assert "Skipped b" in result.stderr


def test_real_collection_counted_with_crlf(desk, corpora):
    desk.adopt(corpora / "brat-wild/ru-translation-errors")
    errors = [line for line in desk.check(fails=True).splitlines() if ": error: " in line]
    assert len(errors) == 80
    assert all("counted with CRLF" in line for line in errors)
    assert ": error: " not in desk.check("--repair")


def test_real_slip_inside_jerusalem(bible, corpora):
    bible.adopt(corpora / "ewondo-bible")
    assert "Acts1-en-ewo.ann:23: warning: T23 “a” cuts the word “Jerusalem”" in bible.check(fails=True)


def test_a_prefix_that_the_team_leaves_out_is_no_slip(bible):
    names = {"Jesus": "u[Person Jesu]", "Peter": "u[Person Petru]", "John": "ku[Person Johane]"}
    verses = [
        f"{n}\nThen [Person {one}] came.\n\nKwase {other} efika.\n\n" for n, (one, other) in enumerate(names.items(), 1)
    ]
    bible.workspace.write("c/a", "".join(verses))
    assert "cuts the word" not in bible.check()
    bible.workspace.write("c/b", "1\nThen Jesus left.\n\nKwase uJ[Person esu] ehamba.\n")
    assert "“esu” cuts the word" in bible.check()
