"""What we rely on in Brat, and what we patch in it, checked against the real thing."""

import json
import os
import pickle

import pytest

from brat_plugin.config import conf
from brat_plugin.config.writing import configure
from brat_plugin.host.process import Brat, BratError, brat_root
from ner.errors import UserError

TEXT = "Yesus ai Petrus\na Yerusalem\n"
MARKER, SPAN = "A100001\tSuggested T100001\n", "T100001\tPerson 0 5\tYesus\n"
STAMP = "#100000\tSTATUS #100000\trev 7 next 100002\n"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    home = tmp_path_factory.mktemp("brat")
    configure(home / "data", home / "data", "projection", [], home / "backups")
    brat = Brat(brat_root(None), home / "data", home / "work")
    yield brat, home / "data"
    brat.close()


class Document:
    def __init__(self, brat, folder):
        self.brat, self.folder, self.ann = brat, folder, folder / "a.ann"
        folder.mkdir()
        self.write(TEXT, MARKER + SPAN + STAMP)

    def write(self, text, lines):
        (self.folder / "a.txt").write_bytes(text.encode())
        self.ann.write_bytes(lines.encode())

    def lines(self):
        return self.ann.read_bytes().decode()

    def call(self, action, user="lead", **params):
        return self.brat.call({"action": action, "collection": f"/{self.folder.name}/", "document": "a"} | params, user)

    def ask(self, action, **params):
        return json.loads(self.call(action, **params).body)

    def span(self, *offsets, type="Person", **params):
        return self.ask("createSpan", offsets=json.dumps(offsets), type=type, **params)

    def rows(self):
        return {row[2]: row[4:] for row in self.ask("getCollectionInformation")["items"] if row[0] == "d"}


@pytest.fixture
def document(running, tmp_path):
    brat, data = running
    return Document(brat, data / tmp_path.name)


def test_suggestion_is_shown_and_the_stamp_is_not(document):
    view = document.ask("getDocument")
    assert view["entities"] == [["T100001", "Person", [[0, 5]]]]
    assert view["attributes"] == [["A100001", "Suggested", "T100001", True]]
    assert view["comments"] == view["messages"] == []
    assert view["sentence_offsets"] == [[0, 15], [16, 27]]


@pytest.mark.parametrize("kind", ["Person", "Misc"])
def test_confirming_clears_the_marker_and_keeps_the_id_and_the_stamp(document, kind):
    document.span([0, 5], type=kind, id="T100001", attributes='{"Suggested": false, "Unsure": false}')
    assert document.lines() == SPAN.replace("Person", kind) + STAMP


def test_unsure_can_be_set_although_it_has_no_check_box(document):
    document.span([0, 5], id="T100001", attributes='{"Unsure": true}')
    assert document.lines() == SPAN + STAMP + "A1\tUnsure T100001\n"


def test_deleting_a_span_deletes_its_marker(document):
    document.ask("deleteSpan", id="T100001")
    assert document.lines() == STAMP


def test_new_span_takes_the_lowest_free_id_and_lines_added_meanwhile_survive(document):
    document.ask("getDocument")
    document.write(TEXT, old := MARKER + SPAN + "T1\tLocation 18 27\tYerusalem\n" + STAMP)
    document.span([9, 15])
    assert document.lines() == old + "T2\tPerson 9 15\tPetrus\n"


def test_blank_parameter_counts_as_missing(document):
    document.span([9, 15], id="", comment="")
    assert document.lines() == MARKER + SPAN + STAMP + "T1\tPerson 9 15\tPetrus\n"


def test_editing_a_vanished_span_changes_nothing_and_says_why(document):
    with pytest.raises(BratError, match="no longer"):
        document.span([9, 15], id="T100002")
    assert document.lines() == MARKER + SPAN + STAMP


@pytest.mark.parametrize("edit", [{"offsets": "[[20, 90]]"}, {"offsets": "[[0, 2]]", "normalizations": '[["","",""]]'}])
def test_edit_that_fails_half_way_is_not_saved(document, edit):
    with pytest.raises(BratError):
        document.ask("createSpan", id="T100001", type="Misc", **edit)
    assert document.lines() == MARKER + SPAN + STAMP


def test_offsets_are_code_points_of_the_exact_text(document):
    document.write(text := "\ufeff😀\r\nᠮᠣᠩᠭᠣᠯ\u202fᠤᠨ e\u0308", "")
    document.span([4, 13])
    assert document.lines() == "T1\tPerson 4 13\tᠮᠣᠩᠭᠣᠯ\u202fᠤᠨ\n"
    view = document.ask("getDocument")
    assert (view["text"], view["messages"]) == (text, [])


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\u2028"])
@pytest.mark.parametrize("edit", [{}, {"id": "T1"}])
def test_span_over_a_line_break_is_saved_as_fragments(document, line_end, edit):
    document.write(text := f"Simon{line_end}Petrus", "T1\tPerson 0 5\tSimon\n" if edit else "")
    document.span([0, len(text)], **edit)
    assert document.lines() == f"T1\tPerson 0 5;{len(text) - 6} {len(text)}\tSimon Petrus\n"


def test_new_span_keeps_the_fragments_it_was_given(document):
    document.span([0, 5], [9, 15])
    assert document.lines().endswith("T1\tPerson 0 5;9 15\tYesus Petrus\n")


def test_sentences_that_a_span_crosses_are_shown_as_one(document):
    document.write("a\u2003b. C d. E f\n", "T1\tMisc 2 6\tb. C\n")
    (document.folder / "tools.conf").write_text("[options]\nSentences splitter:regex\n")
    assert document.ask("getDocument")["sentence_offsets"] == [[0, 9], [10, 13]]


def test_line_that_does_not_fit_the_text_is_reported_and_kept(document):
    document.write(TEXT, wrong := "T1\tPerson 1 6\tYesus\n")
    document.span([9, 15])
    assert "Unable to parse" in document.ask("getDocument")["messages"][0][0]
    assert document.lines() == wrong + "T2\tPerson 9 15\tPetrus\n"


def test_viewing_listing_and_searching_write_nothing(document):
    document.write(TEXT, "\ufeff" + (SPAN + STAMP).replace("\n", "\r\n").rstrip())
    (document.folder / "b.txt").write_text(TEXT)
    before = {path: path.read_bytes() for path in document.folder.iterdir()}
    for name in "ab":
        view = document.ask("getDocument", document=name)
        assert (len(view["entities"]), view["messages"]) == (name == "a", [])
    assert document.rows() == {"a": [1, 0, 0], "b": [0, 0, 0]}
    assert len(document.ask("searchTextInCollection", text="Petrus")["items"]) == 2
    assert {path: path.read_bytes() for path in document.folder.iterdir()} == before


def test_first_edit_creates_the_ann_with_the_access_of_its_text(document):
    document.ann.unlink()
    (document.folder / "a.txt").chmod(0o660)
    document.span([0, 5])
    assert (document.lines(), document.ann.stat().st_mode & 0o777) == ("T1\tPerson 0 5\tYesus\n", 0o660)


def test_a1_and_a2_files_are_shown_and_never_hidden_by_an_ann(document):
    document.ann.rename(document.folder / "a.a1")
    (document.folder / "a.a2").write_text("T2\tPerson 9 15\tPetrus\n")
    assert len(document.ask("getDocument")["entities"]) == 2
    with pytest.raises(BratError, match=r"\.a1"):
        document.span([18, 27])
    assert not document.ann.exists()


def test_save_replaces_the_file_whole_and_keeps_its_access(document):
    document.ann.chmod(0o664)
    if os.geteuid() == 0:
        os.chown(document.ann, 1234, 5678)
    before = document.ann.stat()
    with document.ann.open() as reader:
        document.ask("deleteSpan", id="T100001")
        assert reader.read() == MARKER + SPAN + STAMP
    after = document.ann.stat()
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)


def test_edit_that_cannot_be_saved_is_not_acknowledged(document, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BratError, match=r"a\.ann was not saved: No space"):
        document.span([9, 15])
    assert document.lines() == MARKER + SPAN + STAMP


@pytest.mark.parametrize(("validation", "issues"), [("none", []), ("all", [0])])
def test_counts_follow_the_files_and_ignore_a_stats_cache(document, validation, issues):
    (document.folder / "tools.conf").write_text(f"[options]\nValidation validate:{validation}\n")
    (document.folder / ".stats_cache").write_bytes(pickle.dumps([[9, 9, 9]]))
    assert document.rows() == {"a": [1, 0, 0, *issues]}
    document.span([9, 15])
    assert document.rows() == {"a": [2, 0, 0, *issues]}


def test_calls_run_as_the_given_user_with_no_cookie(document):
    (document.folder / "tools.conf").write_text("[options]\nAnnotation-log logfile:edits.log\n")
    assert document.call("whoami").headers == [("Content-Type", "application/json")]
    assert document.ask("whoami", user="Бат")["user"] == "Бат"
    document.span([9, 15], user="Бат")
    log = conf.annotation_log(document.folder.parent, document.folder).read_text("utf-8")
    assert f"\tБат\t/{document.folder.name}/\ta\tFINISH\tcreateSpan\t" in log


def test_preferences_belong_to_one_user_and_survive_a_restart(document):
    document.ask("saveConf", user="one", config='{"svgWidth": "90%"}')
    document.brat.restart()
    assert document.ask("loadConf", user="one")["config"] == '{"svgWidth": "90%"}'
    assert "config" not in document.ask("loadConf", user="other")


def test_collection_is_searched_with_no_document_open(document):
    reply = document.ask("searchTextInCollection", document="/NO-DOCUMENT/", text="Petrus")
    assert [item[2] for item in reply["items"]] == ["a"]


def test_downloads_work_with_any_name(document):
    assert "exception" not in document.ask("importDocument", docid="ᠮ ë", text="Yesus")
    reply = document.call("downloadFile", document="ᠮ ë", extension="txt")
    assert reply.body == b"Yesus\n"
    assert dict(reply.headers)["Content-Disposition"] == "inline; filename*=UTF-8''%E1%A0%AE%20%C3%AB.txt"
    document.ask("storeSVG", svg="<svg><defs></defs></svg>")
    assert document.call("retrieveStored", suffix="svg").body.endswith(b"</defs></svg>")


@pytest.mark.parametrize(
    "params", [{"action": "tag"}, {"document": "../a"}, {"extension": "txt/../a"}, {"collection": "/../work/"}]
)
def test_unlisted_actions_and_names_with_paths_are_refused(document, params):
    with pytest.raises(UserError):
        document.call(**{"action": "downloadFile", "extension": "txt"} | params)


def test_link_out_of_the_data_directory_is_not_followed(document, tmp_path):
    (tmp_path / "notes.txt").write_text("private")
    (document.folder / "b.txt").symlink_to(tmp_path / "notes.txt")
    (document.folder / "out").symlink_to(tmp_path)
    with pytest.raises(BratError, match=r"b\.txt leads outside"):
        document.ask("getDocument", document="b")
    with pytest.raises(UserError, match="not a folder of the data directory"):
        document.call("getCollectionInformation", collection=f"/{document.folder.name}/out/")


@pytest.mark.parametrize("line_break", [*"\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029", "\r\n"])
def test_line_break_in_a_field_of_the_dialog_breaks_no_line(document, line_break):
    typed = f"one{line_break}two{line_break}"
    document.write(TEXT, "")
    references = json.dumps([["Wiki", "1", typed]], ensure_ascii=line_break == "\u2029")
    document.span([0, 5], comment=typed, normalizations=references)
    written = ["#1\tAnnotatorNotes T1\tone two", "N1\tReference T1 Wiki:1\tone two", "T1\tPerson 0 5\tYesus"]
    assert sorted(document.lines().splitlines()) == written
    with pytest.raises(UserError, match="cannot hold a line break"):
        document.span([9, 15], type=f"Per{line_break}son")
    assert sorted(document.lines().splitlines()) == written


def test_edit_keeps_normalisation_lines_as_they_are(document):
    kept = "T1\tPerson 0 5\tYesus\nN1\tReference T1 Wiki:1\tJesus\nN2\tReference T1 Geo:2\n"
    document.write(TEXT, kept)
    document.span([9, 15])
    assert document.lines() == kept + "T2\tPerson 9 15\tPetrus\n"
