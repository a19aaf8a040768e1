import json
import shutil

import pytest

from ner.errors import UserError
from ner.spans import Span
from server.annotation import actions, history
from server.documents.locking import lock_document
from server.documents.records import Action

BOTH = [("Anna", "Person"), ("Lima", "Location")]


def retrain(workspace):
    workspace.close_documents()
    workspace.run("train", "c", "--full")
    workspace.run("suggest")


def exported(workspace):
    path = workspace.root / "out.jsonl"
    workspace.run("export", "c", "--format", "jsonl", "--output", path)
    records = [json.loads(line) for line in path.read_text().splitlines()]
    path.unlink()
    return records


def test_a_done_document_keeps_its_bytes_through_retraining(news):
    news.accept("c/a", "Anna")
    news.run("done", "c/a", "--reject")
    before = news.files()[news.ann("c/a")]
    retrain(news)
    assert news.files()[news.ann("c/a")] == before
    assert news.human("c/a") == [("Anna", "Person")]


def test_neither_an_accepted_nor_a_deleted_suggestion_is_suggested_again(news):
    news.accept("c/a", "Anna")
    news.delete("c/a", "Lima")
    retrain(news)
    assert (news.pending("c/a"), news.human("c/a")) == ([], [("Anna", "Person")])
    assert news.status("c")["decisions"] == {"accepted": 1, "corrected": 0, "rejected": 1, "added": 0}


def test_a_rejection_does_not_affect_the_same_offsets_in_another_document(news):
    news.delete("c/a", "Anna")
    retrain(news)
    assert ("Anna", "Person") in news.pending("c/sub/b")


def test_a_deleted_human_span_is_not_suggested(news):
    news.accept("c/a", "Anna")
    news.run("suggest")
    news.delete("c/a", "Anna")
    retrain(news)
    assert news.pending("c/a") == [("Lima", "Location")]


def test_a_retyped_suggestion_is_human_work_even_if_its_marker_stayed(news):
    news.ann("c/a").write_bytes(news.ann("c/a").read_bytes().replace(b"\tLocation", b"\tPerson"))
    retrain(news)
    assert (news.pending("c/a"), news.human("c/a")) == ([("Anna", "Person")], [("Lima", "Person")])
    assert news.status("c")["decisions"]["corrected"] == 1


def test_only_the_done_document_counts_for_progress_training_and_export(news):
    status = news.status("c")
    assert (status["documents"], status["done"], status["model"]["documents"]) == (3, 1, 1)
    assert {record["document"] for record in exported(news)} == {"taught"}


def test_done_refuses_pending_suggestions_and_marks_nothing(news):
    news.write("c/plain", "It rained.\n")
    message = news.run("done", "c", fails=True).stderr
    assert "c/a (2)" in message
    assert "--accept" in message
    assert news.status("c")["done"] == 1


def test_done_takes_a_folder_or_a_file_name_and_can_be_undone(news):
    news.run("done", "c/sub/", news.data / "c/a.txt", "--accept")
    assert (news.status("c")["done"], news.human("c/a")) == (3, BOTH)
    news.run("done", "c/a", "--undo")
    assert (news.status("c")["done"], news.human("c/a"), news.pending("c/a")) == (2, [], BOTH)


def test_export_needs_no_ledger(news):
    news.run("done", "c/a", "--accept")
    before = exported(news)
    shutil.rmtree(news.root / "state")
    assert exported(news) == before


def test_a_better_model_changes_only_what_is_pending(news):
    news.write("c/new", "We met [Person Boris] at the mill of zork today.\n")
    news.append("c/new", "#1\tAnnotatorNotes T1\tchecked")
    human = news.ann("c/new").read_bytes()
    news.run("suggest")
    assert news.pending("c/new") == []
    news.write("c/more", "They ate at the mill of [Location zork] today.\n" * 5)
    news.run("done", "c/more")
    retrain(news)
    assert news.pending("c/new") == [("zork", "Location")]
    assert news.ann("c/new").read_bytes().startswith(human)


def test_a_type_that_is_no_longer_declared_is_not_suggested(news):
    conf = news.data / "c/annotation.conf"
    conf.write_text(conf.read_text().replace("Location\n", ""))
    news.run("suggest")
    assert news.pending("c/a") == [("Anna", "Person")]


def test_a_second_pass_writes_nothing(news):
    before = news.files()
    news.run("suggest")
    assert (news.files(), news.status("c")["model"]["version"]) == (before, 1)


@pytest.mark.parametrize("start", ["", "\ufeff", "😀 "])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_how_a_file_was_saved_changes_no_name(news, start, line_end):
    text = f"{start}It rained all day.{line_end}Yesterday Anna flew to Lima again.{line_end}"
    news.write("c/saved", text)
    news.run("suggest")
    assert news.pending("c/saved") == BOTH
    assert all(line.fits(text) for line in news.marks("c/saved").entities.values())


@pytest.mark.parametrize("broken", ["T7\tPerson 0 4\tAnna", "T7\tPerson 10"])
def test_a_broken_line_is_kept_and_reported_and_the_rest_works(news, broken):
    news.write("c/odd", "Yesterday Anna flew to Lima again.\n")
    news.append("c/odd", broken)
    news.run("suggest")
    assert news.ann("c/odd").read_text().startswith(broken + "\n")
    assert news.pending("c/odd") == BOTH
    assert [(each["file"], each["line"]) for each in news.status("c")["problems"]] == [("c/odd.ann", 1)]


def test_deleting_the_only_suggestion_is_a_rejection(news):
    news.write("c/one", "Yesterday Anna flew away.\n")
    news.run("suggest")
    news.delete("c/one", "Anna")
    retrain(news)
    assert news.pending("c/one") == []


def test_a_file_cut_anywhere_decides_nothing(news):
    whole = len(news.ann("c/a").read_bytes())
    for length in (0, 3, 22, 26, 29, 42, 50, whole - 12, whole - 3):
        news.ann("c/a").write_bytes(news.ann("c/a").read_bytes()[:length])
        assert "cut short" in news.run("suggest").stderr
        assert (news.pending("c/a"), news.human("c/a")) == (BOTH, [])
    assert not any(news.status("c")["decisions"].values())
    assert news.status("c")["problems"] == []


def test_lost_human_work_is_reported_until_it_is_restored(news):
    news.accept("c/a", "Anna")
    news.run("suggest")
    news.ann("c/a").write_bytes(b"")
    news.run("suggest")
    assert "Human work vanished" in news.status("c")["problems"][0]["message"]
    with news.project() as project:
        history.restore_step(project.collection("c"), "a", project.ledger.documents.find("c", "a").lost, "lead")
    assert (news.human("c/a"), news.status("c")["problems"]) == ([("Anna", "Person")], [])


def test_undoing_a_rejection_brings_the_suggestion_back_for_good(news):
    with news.project() as project:
        with lock_document(project.collection("c"), "a") as locked:
            actions.reject(locked, {news.id_of("c/a", "Anna")}, step := Action("review", "annotator"))
        history.undo_action(project.collection("c"), step.id, "annotator")
    retrain(news)
    assert news.pending("c/a") == BOTH
    assert news.status("c")["decisions"]["rejected"] == 0


def test_a_correction_keeps_the_lines_that_refer_to_the_span(news):
    anna, lima = news.id_of("c/a", "Anna"), news.id_of("c/a", "Lima")
    news.append("c/a", relation := f"R1\tVisits Arg1:{anna} Arg2:{lima}")
    with news.project() as project, lock_document(project.collection("c"), "a") as locked:
        actions.correct(locked, lima, Span(20, 27, "Person"), Action("review"))
        with pytest.raises(UserError, match="takes part in Visits"):
            actions.reject(locked, {anna}, Action("review"))
    assert news.human("c/a") == [("to Lima", "Person")]
    assert relation in news.ann("c/a").read_text()


def test_an_unsure_span_keeps_its_sentence_out_of_the_export_until_it_is_settled(news):
    anna = news.id_of("c/a", "Anna")
    with news.project() as project, lock_document(project.collection("c"), "a") as locked:
        actions.flag_unsure(locked, anna, "a ship?", Action("review"))
    news.run("done", "c/a", "--accept")
    assert {record["document"] for record in exported(news)} == {"taught"}
    with news.project() as project, lock_document(project.collection("c"), "a") as locked:
        actions.accept(locked, {anna}, Action("review"))
    assert [len(record["label"]) for record in exported(news) if record["document"] == "a"] == [2]


def test_a_blind_share_of_one_keeps_every_document_free_of_suggestions(news):
    with news.project() as project:
        project.configure("c", blind_share=1.0)
    news.run("suggest")
    assert news.pending("c/a") == []
