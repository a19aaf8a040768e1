"""Previews, new versions of documents, and taking an import back."""

import json

import pytest

from server.importing.storing import Store
from tests.server.desk import Desk

STORY = "Ann left Oslo on the first ferry of the day.\nHer brother stayed behind to sell the house.\n"
MORE = "Bob followed in the spring.\n"
ENGLISH = ("Peter went up the hill.", "Then John came after him.", "They saw the city below.")
EWONDO = ("Petrus angabed nkol.", "Ndo Yoannes angazu mvus.", "Bengayen tisoan a si.")


def record(text, *names, **fields):
    spans = [[text.index(words), text.index(words) + len(words), kind] for words, kind in names]
    return json.dumps({"text": text, "label": spans, **fields}) + "\n"


def take_back(desk, number=1, **how):
    return desk.workspace.run("imports", "c", "--take-back", number, **how).stderr


def mark(desk, name, words, kind="Person"):
    start = desk.texts()[name].index(words)
    desk.workspace.append(f"c/{name}", f"T{start + 50}\t{kind} {start} {start + len(words)}\t{words}")


@pytest.fixture
def bible(workspace, tmp_path):
    desk = Desk(workspace, tmp_path, "projection")

    def sides(numbers, source=ENGLISH, target=EWONDO):
        texts = ("".join(f"MAT 5:{n}\t{side[n - 1]}\n" for n in numbers) for side in (source, target))
        first, second = map(desk.file, ("one.tsv", "two.tsv"), texts)
        return "--source", first, "--target", second

    desk.sides = sides
    return desk


def test_dry_run_shows_guesses_names_and_what_is_left_out_and_stores_nothing(desk):
    desk.file("a.conll", "Ann B-PER\nleft O\nOslo B-LOC\n")
    folder, before = desk.file("photo.jpg", b"\xff\xd8").parent, desk.tree()
    shown = desk.workspace.run("import", "c", folder, "--dry-run", "--done").stdout
    for part in ("CoNLL", "utf-8", "a: [PER Ann] left [LOC Oslo]", "photo.jpg", "Would import 1 document"):
        assert part in shown
    assert desk.tree() == before
    assert not desk.workspace.run("imports", "c").stdout


def test_guess_is_corrected_by_its_key_and_an_unknown_key_is_refused(desk):
    path = desk.file("a.conll", "Ann B-PER\n")
    assert "`colour`" in desk.bring(path, "--set", "colour=red", fails=True)
    assert "Choose from" in desk.bring(path, "--set", "format=pdf", fails=True)
    desk.bring(path, "--set", "format=text")
    assert desk.texts() == {"a": "Ann B-PER\n"}


def test_import_is_taken_back_whole_with_its_types_and_can_come_in_again(desk):
    desk.file("b.txt", STORY)
    folder = desk.file("a.jsonl", record("At six Ann left.", ("six", "Hour"), ("Ann", "PER"), id=7)).parent
    before = desk.tree()
    desk.bring(folder, "--done")
    desk.workspace.run("suggest", "c")
    assert "2 documents are in the bin" in take_back(desk)
    assert {path: content for path, content in desk.tree().items() if ".bin" not in path.parts} == before
    assert "taken back" in desk.workspace.run("imports", "c").stdout
    assert "already" in take_back(desk, fails=True)
    assert "has no import 9" in take_back(desk, 9, fails=True)
    assert "Imported 2 documents" in desk.bring(folder)
    assert not desk.workspace.status("c")["problems"]


@pytest.mark.parametrize("work", ["mark", "reject", "done", "edit", "note"])
def test_taking_back_keeps_a_document_that_was_worked_on(desk, work):
    desk.file("a.txt", STORY)
    desk.bring(desk.file("b.txt", MORE).parent)
    if work == "mark":
        mark(desk, "a", "Ann")
    elif work == "done":
        desk.workspace.run("done", "c/a")
    elif work == "edit":
        (desk.data / "a.txt").write_text(STORY + "Typed by hand.\n")
    else:
        desk.bring(desk.file("p.jsonl", record(STORY, ("Oslo", "Person"))), "--predictions-of", "other")
        if work == "note":
            desk.workspace.append("c/a", "#1\tAnnotatorNotes T100001\task Eve")
        else:
            desk.workspace.delete("c/a", "Oslo")
    kept = desk.workspace.ann("c/a").read_bytes()
    assert "since the import: a." in take_back(desk)
    assert (list(desk.texts()), desk.workspace.ann("c/a").read_bytes()) == (["a"], kept)


def test_taking_back_follows_a_rename_and_spares_a_later_import_of_the_same_text(desk):
    desk.file("a.txt", STORY)
    folder = desk.file("b.txt", MORE).parent
    desk.bring(folder)
    desk.workspace.run("status")
    for suffix in (".txt", ".ann"):
        (desk.data / f"a{suffix}").rename(desk.data / f"moved{suffix}")
        (desk.data / f"b{suffix}").unlink()
    desk.bring(folder / "b.txt")
    take_back(desk)
    assert list(desk.texts()) == ["b"]


def test_fuller_and_mended_text_keeps_the_work_and_can_be_taken_back_and_imported_again(desk):
    desk.bring(desk.file("a.txt", STORY))
    mark(desk, "a", "Oslo", "Location")
    desk.workspace.run("done", "c/a")
    newer = desk.file("a.txt", MORE + STORY.replace("ferry", "boat"))
    for number in (2, 3):
        assert "1 new version" in desk.bring(newer)
        assert desk.texts() == {"a": newer.read_text()}
        assert desk.workspace.marks("c/a").human["T59"].fits(newer.read_text())
        assert "nothing to export" in desk.export(fails=True, to=desk.folder / "none")
        take_back(desk, number)
        assert desk.texts() == {"a": STORY}
        desk.export(to=desk.folder / f"{number}.jsonl")
        assert desk.names(desk.folder / f"{number}.jsonl") == [("Oslo", "Location")]


def test_update_that_was_worked_on_is_not_taken_back(desk):
    desk.bring(desk.file("a.txt", STORY))
    desk.bring(desk.file("a.txt", STORY + MORE))
    mark(desk, "a", "Bob")
    assert "since the import: a." in take_back(desk, 2) + take_back(desk, 1)
    assert (desk.texts(), desk.workspace.human("c/a")) == ({"a": STORY + MORE}, [("Bob", "Person")])


def test_version_that_lacks_a_marked_name_updates_nothing(desk):
    desk.bring(desk.file("a.txt", STORY + "Xu.\n"))
    mark(desk, "a", "Xu")
    before = desk.tree()
    assert "Not updated" in desk.bring(desk.file("a.txt", STORY))
    assert desk.tree() == before


def test_failure_after_an_update_takes_the_update_back(desk, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    desk.bring(desk.file("a.txt", STORY))
    with monkeypatch.context() as patch:
        patch.setattr(Store, "add", fail)
        desk.bring(desk.file("a.txt", STORY + MORE), fails=True)
    assert desk.texts() == {"a": STORY}
    assert len(desk.workspace.run("imports", "c").stdout.splitlines()) == 1
    assert "1 new version" in desk.bring(desk.file("a.txt", STORY + MORE))


def test_text_that_is_there_without_labels_takes_them(desk):
    desk.bring(desk.file("a.txt", MORE))
    desk.bring(desk.file("b.jsonl", record(MORE.strip(), ("Bob", "Person"))), "--done")
    desk.export()
    assert (list(desk.texts()), desk.names()) == (["a"], [("Bob", "Person")])
    assert "other labels" in desk.bring(desk.file("b.jsonl", record(MORE.strip(), ("spring", "Misc"))))


@pytest.mark.parametrize("second", [(1, 2, 3), (2, 3), (1, 3)])
def test_rest_of_a_half_translated_chapter_joins_it(bible, second):
    bible.bring(*bible.sides([2]))
    mark(bible, "MAT-005", "Yoannes")
    bible.bring(*bible.sides(second))
    verses = sorted({2, *second})
    text = "MAT 5\n\n" + "".join(f"{n}\n{ENGLISH[n - 1]}\n\n{EWONDO[n - 1]}\n\n" for n in verses)
    assert bible.texts() == {"MAT-005": text}
    [line] = bible.workspace.marks("c/MAT-005").human.values()
    assert line.span.start == text.index("Yoannes")
    assert "Imported 0 documents into" in bible.bring(*bible.sides(second))


def test_right_upload_mends_a_swapped_one_and_another_translation_replaces_nothing(bible):
    bible.bring(*bible.sides((1, 2, 3), EWONDO, ENGLISH))
    for name in ("Peter", "Yoannes"):
        mark(bible, "MAT-005", name)
    bible.bring(*bible.sides((1, 2, 3)))
    text = bible.texts()["MAT-005"]
    assert f"1\n{ENGLISH[0]}\n\n{EWONDO[0]}" in text
    assert [line.tail for line in bible.workspace.marks("c/MAT-005").human.values() if line.fits(text)] == [
        "Peter",
        "Yoannes",
    ]
    french = ("Pierre monta sur la colline.", "Puis Jean le suivit.", "Ils virent la ville.")
    assert "another text" in bible.bring(*bible.sides((1, 2, 3), ENGLISH, french))
    assert bible.texts() == {"MAT-005": text}


@pytest.mark.parametrize(("name", "size"), [("a.jsonl", 3), ("b.jsonl", 3), ("a.jsonl", 250)])
def test_records_that_are_there_are_not_added_again(desk, name, size):
    old = [record(f"Ann paid {number} crowns.", ("Ann", "Person")) for number in range(size)]
    desk.bring(desk.file("a.jsonl", "".join(old)), "--done")
    desk.bring(desk.file(name, "".join([record("Then Bob left.", ("Bob", "Person")), *old])), "--done")
    desk.export()
    assert sorted(each["text"] for each in desk.records()) == sorted(
        ["Then Bob left.", *(json.loads(x)["text"] for x in old)]
    )
    assert sorted(desk.names()) == [("Ann", "Person")] * size + [("Bob", "Person")]


def test_page_saved_again_with_another_date_line_is_a_likely_duplicate(desk):
    first, again = (desk.file(f"{day}.html", f"<h1>Away</h1><p>Read on {day} May.</p><p>{STORY}</p>") for day in (3, 9))
    assert "Left out 9: it is a likely duplicate of 3." in desk.bring(first, again)
    assert "likely duplicate of 3." in desk.bring(again)
    desk.bring(again, "--separate")
    assert list(desk.texts()) == ["3", "9"]


def test_unrelated_files_of_the_same_name_replace_nothing(desk):
    desk.bring(desk.file("a.txt", "Ann left the house.\n"))
    desk.bring(desk.file("a.txt", STORY))
    for number in (1, 2):
        desk.bring(desk.file("all.jsonl", record(f"Bob paid {number} crowns.")))
    assert sorted(desk.texts()) == ["a", "a-2", "all", "all-2"]


def test_source_file_of_a_pair_stays_with_its_annotated_translation(bible):
    bible.file("acts.en.txt", "1 Peter left.\n")
    bible.bring(bible.file("acts.ewo.txt", "1 Petrus ake.\n").parent)
    mark(bible, "acts.ewo", "Petrus")
    take_back(bible)
    assert list(bible.texts()) == ["acts.en", "acts.ewo"]
