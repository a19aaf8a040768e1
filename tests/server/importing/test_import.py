import gzip
import json
import plistlib
import quopri
import shutil
from pathlib import Path

import pytest

from server.importing import inputs
from tests.serving import eventually, served

PAGE = '<html><head><meta charset="{}"></head><body><nav><a href="/">Нүүр</a></nav><h1>Гарчиг</h1><p>{}</p></body>'
STORY = "Бат өчигдөр Улаанбаатарт ирсэн юм. Б.Дорж угтав."


def jsonl(*records):
    return "".join(json.dumps({"text": text, "labels": spans}) + "\n" for text, spans in records)


ANN = jsonl(("Ann left Oslo.", [[0, 3, "PER"], [9, 13, "LOC"]]))


def test_pages_and_plain_text_become_one_sentence_a_line_and_repeats_are_counted(desk):
    desk.file("one.HTML", PAGE.format("utf-8", STORY))
    desk.file("one_files/frame.html", PAGE.format("utf-8", "An advertisement of some length."))
    desk.file("printed.htm", PAGE.format("utf-8", STORY.replace(" ", "\n  ")))
    desk.file("photo.jpg", b"\xff\xd8")
    folder = desk.file("b/two.txt", "\ufeffᠮᠣᠩᠭᠣᠯ\u202fᠤᠨ ᠨᠡᠷ\u180eᠡ᠃ ᠢᠷᠠᠨ\u202f\r\n\r\n").parent.parent
    said = desk.bring(folder)
    assert desk.texts() == {
        "b/two": "ᠮᠣᠩᠭᠣᠯ\u202fᠤᠨ ᠨᠡᠷ\u180eᠡ᠃\nᠢᠷᠠᠨ\u202f\n",
        "one": "Гарчиг\nБат өчигдөр Улаанбаатарт ирсэн юм.\nБ.Дорж угтав.\n",
    }
    assert "1 repeated" in said
    assert "photo.jpg" in said


@pytest.mark.parametrize("way", ["folder", "each", "zip", "gztar"])
def test_folders_that_browsers_save_beside_pages_are_passed_over_in_silence(desk, way):
    folder = desk.file("a.htm", PAGE.format("utf-8", STORY)).parent
    for name in ("a_files/frame.html", "a.files/frame.html", "a_fichiers/deep/script.txt", "a_files/script.js"):
        desk.file(name, f"<p>An advertisement of some length in {name}.")
    desk.file("my_files/b.txt", "No page has this folder.")
    paths = {"folder": [folder], "each": sorted(folder.iterdir())}.get(way)
    said = desk.bring(*paths or [shutil.make_archive(desk.folder / "pages", way, folder)])
    assert said == "Imported 2 documents into c.\n"
    assert {name.rpartition("/")[2] for name in desk.texts()} == {"a", "b"}


def test_pages_saved_as_one_file_are_read_without_their_frames(desk):
    page = "<h1>Гарчиг</h1><p>{} ирлээ.</p>"
    head = b"--x\nContent-Type: text/html; charset=windows-1251\nContent-Transfer-Encoding: quoted-printable\n\n"
    parts = (head + quopri.encodestring(page.format(name).encode("cp1251")) + b"\n" for name in ("Бат", "Зар"))
    desk.file("a.mhtml", b'Content-Type: multipart/related; boundary="x"\n\n' + b"".join(parts) + b"--x--\n")
    archive = {"WebMainResource": {"WebResourceData": page.format("Дорж").encode()}}
    desk.bring(desk.file("b.webarchive", plistlib.dumps(archive, fmt=plistlib.FMT_BINARY)).parent)
    assert desk.texts() == {"a": "Гарчиг\nБат ирлээ.\n", "b": "Гарчиг\nДорж ирлээ.\n"}
    for content in (b"", b"bplist00", plistlib.dumps([], fmt=plistlib.FMT_BINARY)):
        assert "c.mht holds no web page" in desk.bring(desk.file("c.mht", content), fails=True)


def test_byte_order_mark_of_a_page_counts_before_what_its_bundle_says(desk):
    desk.bring(desk.file("a.mht", "Content-Type: text/html; charset=windows-1251\n\n\ufeff<p>Бат ирлээ."))
    assert desk.texts() == {"a": "Бат ирлээ.\n"}


@pytest.mark.parametrize(("piece", "times"), [(b"\n", 2_000_001), (b"--x\n\n", 10_002)], ids=["lines", "parts"])
def test_bundle_with_too_many_lines_or_parts_is_refused(desk, piece, times):
    head = b'Content-Type: multipart/related; boundary="x"\n\n--x\nContent-Type: text/html\n\n<p>Text.\n'
    assert "lines or 10,000 parts" in desk.bring(desk.file("a.mht", head + piece * times), fails=True)


def test_zero_width_space_after_a_full_stop_makes_no_line(desk):
    desk.bring(desk.file("a.txt", "Бат ирсэн байна. \u200b\n"))
    assert desk.texts() == {"a": "Бат ирсэн байна.\n"}


def test_long_name_keeps_its_start_and_its_end(desk):
    desk.bring(desk.file(f"Н.Алтанхуяг {'м' * 105} 2.txt", "Text."))
    [name] = desk.texts()
    assert (name[:11], name[-3:], len(name.encode()) <= 200) == ("Н.Алтанхуяг", "м 2", True)


def test_repeating_adds_nothing_even_after_annotation_renaming_and_editing(desk):
    path = desk.file("a.jsonl", ANN)
    desk.bring(path)
    desk.workspace.delete("c/a", "Ann")
    for suffix in (".txt", ".ann"):
        (desk.data / f"a{suffix}").rename(desk.data / f"b{suffix}")
    desk.workspace.run("status")
    (desk.data / "b.txt").write_text("Ann left Oslo. Edited.\n")
    before = desk.tree()
    assert "Imported 0 documents" in desk.bring(path)
    assert desk.tree() == before


def test_another_text_of_the_same_name_overwrites_nothing(desk):
    desk.workspace.write("c/a", "[Person Bob] stays.\n")
    (desk.data / "a-2.ann").write_text("T1\tPerson 0 3\tEve\n")
    desk.bring(desk.file("a.txt", "New text.\n"))
    assert desk.texts() == {"a": "Bob stays.\n", "a-3": "New text.\n"}
    assert desk.workspace.human("c/a-2") == [("Eve", "Person")]


def test_import_that_was_killed_between_two_files_is_completed_by_the_next(desk):
    desk.bring(desk.file("a.jsonl", ANN), "--done")
    before = desk.tree()
    (desk.data / "a.txt").unlink()
    desk.bring(desk.file("a.jsonl", ANN), "--done")
    assert desk.tree() == before


def test_done_makes_training_data_but_never_of_unlabelled_or_silver_text(desk):
    assert "--done" in desk.bring(desk.file("a.txt", "Nobody read this.\n"), "--done", fails=True)
    desk.file("b.jsonl.gz", gzip.compress(ANN.encode()))
    folder = desk.file("s.jsonl", '{"text": "Bob", "label": [[0, 3, "PER"]], "silver": true}').parent
    assert "Marked done: 1" in desk.bring(folder, "--done")
    assert desk.workspace.pending("c/s") == [("Bob", "PER")]
    desk.export()
    assert desk.names() == [("Ann", "PER"), ("Oslo", "LOC")]


def test_empty_collection_takes_the_type_names_of_the_corpus(desk):
    desk.bring(desk.file("a.jsonl", ANN))
    with desk.workspace.project() as project:
        assert project.collection("c").types() == ("PER", "LOC", "Organization", "Misc")


def test_collection_in_use_keeps_its_type_names_and_declares_new_ones(desk):
    desk.workspace.write("c/old", "[Person Bob] stays.\n")
    spans = [[index, index + 1, kind] for index, kind in enumerate(("PER", "LOC", "GPE", "Цаг", "WORK OF ART"))]
    desk.bring(desk.file("a.jsonl", jsonl(("abcde", spans))))
    assert [kind for _, kind in desk.workspace.human("c/a")] == ["Person", "Location", "GPE", "Tsag", "WORK_OF_ART"]
    assert "error" not in desk.check()


@pytest.mark.parametrize("packing", [None, "gztar", "zip"])
def test_brat_folder_comes_in_byte_for_byte_with_its_relations_declared(desk, packing):
    ann = "T1\tPerson 1 4\tAnn\r\nT2\tPerson 7 10\tBob\r\nR1\tKnows Arg1:T1 Arg2:T2\r\n"
    desk.file("old/x/a.TXT", "\ufeffAnn,\r\nBob")
    desk.file("old/x/a.ann.gz", gzip.compress(ann.encode()))
    path = desk.file("old/orphan.ann", "").parent
    if packing:
        path = shutil.make_archive(desk.folder / "old", packing, path.parent, "old")
    assert "orphan.ann" in desk.bring(path)
    assert desk.texts() == {"x/a": "\ufeffAnn,\r\nBob"}
    assert desk.workspace.ann("c/x/a").read_bytes() == ann.encode()
    assert "Knows\tArg1:<ANY>" in (desk.data / "annotation.conf").read_text()


def test_text_named_alone_brings_its_annotations(desk):
    desk.bring(desk.file("a.txt", "Ann left."), desk.file("a.ann", "T1\tPerson 0 3\tAnn\n"))
    assert (desk.texts(), desk.workspace.human("c/a")) == ({"a": "Ann left."}, [("Ann", "Person")])


def test_names_from_a_file_cannot_lead_outside_or_hide(desk):
    names = ("../../up", "/root", "hidden_a", "a\nb#", "я" * 300)
    desk.bring(desk.file("a.jsonl", "".join(json.dumps({"text": x + "!", "document": x}) + "\n" for x in names)))
    assert sorted(desk.texts()) == ["_hidden_a", "a_b_", "root", "up", "я" * 90 + "_" + "я" * 9]


@pytest.mark.parametrize("text", ["2020, a year of rain.\n", "A B-52 flew.\n", "{Sic} he wrote.\n"])
def test_prose_is_not_taken_for_another_format(desk, text):
    desk.bring(desk.file("a.txt", text))
    assert desk.texts() == {"a": text}


def test_done_leaves_documents_that_are_there_and_says_so(desk):
    desk.bring(desk.file("a.jsonl", ANN))
    assert "`brat-assist done`" in desk.bring(desk.file("a.jsonl", ANN), "--done")
    assert not desk.workspace.marks("c/a").done


def test_long_file_is_cut_into_documents_that_brat_can_show(desk):
    desk.bring(desk.file("a.txt", "".join(f"Line {number}\n" for number in range(250))))
    assert [text.count("\n") for text in desk.texts().values()] == [30] * 8 + [10]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("z.jsonl", ANN + "{broken\n", "z.jsonl, line 2, is not JSON"),
        ("z.jsonl", jsonl(("Ann", [[0, 9, "PER"]])), "line 1, has a span from 0 to 9"),
        ("z.jsonl.gz", gzip.compress(ANN.encode())[:-9], "z.jsonl.gz cannot be unpacked"),
        ("z.txt.gz", gzip.compress(b"a\n" * 600_000), "z.txt.gz holds more than 1 MB"),
        ("z.txt", "a" * 20_001, "more than 20,000 characters"),
        ("z.html", "<p>" * 200_001, "more than 200,000 tags"),
        ("z.html", "<meta charset=utf-7><p>+2D0-", "z.html cannot be read in the encoding `utf-7`"),
    ],
    ids=["json", "offsets", "cut gzip", "large gzip", "long line", "large page", "half a character"],
)
def test_bad_file_is_named_and_nothing_comes_in(desk, monkeypatch, name, content, message):
    monkeypatch.setattr(inputs, "MAX_FILE", 10**6)
    before = desk.tree()
    desk.file("a.jsonl", ANN)
    assert message in desk.bring(desk.file(name, content).parent, fails=True)
    assert desk.tree() == before


def test_failure_while_writing_takes_back_documents_folders_and_types(desk, monkeypatch):
    def replace(path, target, replace=Path.replace):
        if target.name == "b.txt":
            raise OSError(28, "No space left on device")
        return replace(path, target)

    before = desk.tree()
    desk.file("a.jsonl", ANN)
    folder = desk.file("sub/b.jsonl", jsonl(("At six", [[3, 6, "Hour"]]))).parent.parent
    monkeypatch.setattr(Path, "replace", replace)
    assert "No space" in desk.bring(folder, fails=True)
    assert desk.tree() == before


def test_group_that_may_write_the_folder_may_write_new_documents(desk):
    desk.data.chmod(0o775)
    desk.bring(desk.file("a.jsonl", ANN), "--into", "new")
    assert [(desk.data / name).stat().st_mode & 0o777 for name in ("new", "new/a.ann")] == [0o775, 0o664]


def test_import_beside_a_running_serve_is_learnt_from(desk):
    lessons = jsonl(*((f"Then {name} left.", [[5, 8, "PER"]]) for name in ("Ann", "Bob", "Eve", "Ida", "Max")))
    desk.file("new.txt", "Then Ann left again.\n")
    with served(desk.workspace, "--watch-only"):
        desk.bring(desk.file("old.jsonl", lessons).parent, "--done")
        assert eventually(lambda: desk.workspace.pending("c/new")) == [("Ann", "PER")]
    assert len(desk.workspace.human("c/old")) == 5


@pytest.mark.parametrize("name", ["comcat", "keepha-ja", "meddocan", "ocwp1", "ru-translation-errors"])
def test_other_teams_collections_go_in_and_out(desk, corpora, name):
    folder = corpora / "brat-wild" / name
    desk.bring(folder, "--done")
    desk.check("--repair")
    desk.export("brat")
    for path in folder.rglob("*.ann"):
        if path.with_suffix(".txt").exists():
            copy = desk.out / path.relative_to(folder)
            assert copy.with_suffix(".txt").read_bytes() == path.with_suffix(".txt").read_bytes()
            assert len(copy.read_bytes().splitlines()) == len(path.read_bytes().splitlines())
