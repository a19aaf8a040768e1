"""Files that other programs and other people change."""

import os
import shutil
import stat
import sys
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from brat_plugin.host.process import Brat, brat_root
from brat_plugin.standoff.documents import Changed, DocumentFiles
from ner.spans import Span
from server.annotation import actions
from server.documents.locking import change_document, lock_document
from server.documents.records import Action
from server.documents.stable_files import DocumentBusy
from server.live.sidecar import Sidecar
from server.suggestions.writer import SuggestionWriter
from tests.serving import caught_up, eventually

BRAT, SIDECAR, GROUP = 61001, 61002, 61003


def files_with_lost_work(workspace):
    return [each["file"] for each in workspace.status("c")["problems"] if "vanished" in each["message"]]


def move(workspace, old, new):
    (workspace.data / new).parent.mkdir(exist_ok=True)
    for suffix in (".txt", ".ann"):
        (workspace.data / f"{old}{suffix}").rename(workspace.data / f"{new}{suffix}")


@contextmanager
def as_user(user):
    groups = os.getgroups()
    os.setgroups([GROUP])
    os.setresgid(user, user, 0)
    os.setresuid(user, user, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)
        os.setresgid(0, 0, 0)
        os.setgroups(groups)


@pytest.mark.skipif(sys.platform != "linux" or os.getuid() != 0, reason="needs root, to be two other users")
@pytest.mark.parametrize("text_owner", [BRAT, SIDECAR])
@pytest.mark.parametrize("ann_mode", [None, 0o644, 0o660])
def test_brat_as_another_user_of_the_group_can_write_what_we_wrote(text_owner, ann_mode):
    with tempfile.TemporaryDirectory() as folder:
        files = DocumentFiles(f"{folder}/a", "a")
        for path, owner, mode in (
            (Path(folder), BRAT, 0o770),
            (files.txt, text_owner, 0o644),
            (files.ann, BRAT, ann_mode),
        ):
            if mode:
                path.touch()
                os.chown(path, owner, GROUP)
                path.chmod(mode)
        with as_user(SIDECAR):
            files.replace_annotations(b"", b"first\n")
            files.replace_annotations(b"first\n", b"second\n")
        with as_user(BRAT), files.ann.open("r+") as file:
            assert file.read() == "second\n"


def test_server_removes_the_temporary_files_of_a_killed_writer(workspace):
    old, recent = (workspace.data / f".{name}.brat-assist-tmp" for name in ("old", "recent"))
    old.touch()
    recent.touch()
    os.utime(old, (0, 0))
    with workspace.project() as project, Sidecar(project, watch_only=True):
        eventually(lambda: not old.exists())
    assert recent.exists()


@pytest.mark.parametrize("work", [None, "a span", "a note", "a rejection"])
def test_only_a_file_that_holds_nobodys_work_is_written_without_waiting_for_the_disk(news, monkeypatch, work):
    news.write("c/new", "Yesterday Anna flew to Lima again.\n")
    if work == "a rejection":
        news.run("suggest")
        news.delete("c/new", "Anna")
    elif work:
        news.append("c/new", "T1\tMisc 0 9\tYesterday" if work == "a span" else "#1\tAnnotatorNotes #1\tlook")
    synced = []
    monkeypatch.setattr("os.fsync", synced.append)
    with news.project() as project, lock_document(project.collection("c"), "new") as locked:
        locked.write(
            locked.state.annotations.with_suggestions([Span(28, 33, "Person")], locked.state.text), Action("model")
        )
    assert bool(synced) == bool(work)


def test_rewritten_file_keeps_its_mode(news):
    news.ann("c/a").chmod(0o664)
    news.run("done", "c/a", "--accept")
    assert stat.S_IMODE(news.ann("c/a").stat().st_mode) == 0o664


@pytest.mark.parametrize("moment", ["os.fsync", "pathlib.Path.replace"])
def test_edit_that_races_our_replace_is_kept(tmp_path, monkeypatch, moment):
    """Stock Brat empties the file just before that call of ours, and fills it a little later."""
    files, original, writers = DocumentFiles(f"{tmp_path}/a", "a"), {"os.fsync": os.fsync}.get(moment, Path.replace), []
    files.ann.write_bytes(b"old\n")

    def finish(file):
        with file:
            file.write(b"old\nedit\n")

    def racing(*arguments):
        if not writers:
            writers.append(threading.Timer(0.02, finish, [files.ann.open("wb")]))
            writers[0].start()
        return original(*arguments)

    monkeypatch.setattr(moment, racing)
    monkeypatch.setattr("brat_plugin.standoff.documents.QUIET", 30)
    with pytest.raises(Changed):
        files.replace_annotations(b"old\n", b"ours\n")
    writers[0].join()
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old\nedit\n"]


def test_write_of_ours_that_brat_undoes_is_no_rejection(news):
    news.write("c/new", "Yesterday Boris flew to Oslo again.\n")
    news.run("suggest")
    suggested = news.pending("c/new")
    news.ann("c/new").write_text("T1\tMisc 0 9\tYesterday\n")
    news.run("suggest")
    assert suggested and news.pending("c/new") == suggested and news.human("c/new") == [("Yesterday", "Misc")]
    assert not files_with_lost_work(news)


def race(news, path, edit):
    """Stock Brat reads the file, a model writes it, and Brat saves an edit of what it had read."""
    news.run("status")
    read = news.marks(path)
    with news.project() as project, lock_document(project.collection("c"), path[2:]) as locked:
        more = locked.state.annotations.with_suggestions([Span(28, 33, "Person")], locked.state.text)
        locked.write(more, Action("model"))
    news.ann(path).write_bytes(edit(read).to_bytes())


def test_deletions_that_race_writes_of_ours_are_rejections_and_what_we_wrote_is_none(news):
    news.accept("c/a", "Anna")
    for words in ("Lima", "Anna"):
        race(news, "c/a", lambda read: read.without({news.id_of("c/a", words)}))  # noqa: B023
    news.run("suggest")
    assert (news.pending("c/a"), news.human("c/a"), files_with_lost_work(news)) == ([], [], [])
    assert news.status("c")["decisions"] == {"accepted": 1, "corrected": 0, "rejected": 2, "added": 0}


@pytest.mark.parametrize("since", ["added", "accepted", "done"])
def test_copy_from_before_somebodys_work_decides_nothing(news, since):
    copy = news.marks("c/a").without({news.id_of("c/a", "Lima")})
    {
        "added": lambda: news.append("c/a", "T1\tMisc 0 9\tYesterday"),
        "accepted": lambda: news.accept("c/a", "Anna"),
        "done": lambda: news.run("done", "c/a", "--accept"),
    }[since]()
    race(news, "c/a", lambda read: copy)
    assert len(files_with_lost_work(news)) == 1 and not news.status("c")["decisions"]["rejected"]


def test_id_that_stock_brat_has_given_to_other_words_is_a_deletion_and_an_addition(news):
    news.append("c/a", "T1\tMisc 0 9\tYesterday")
    news.run("status")
    news.ann("c/a").write_text(news.ann("c/a").read_text().replace("0 9\tYesterday", "15 19\tflew"))
    assert news.status("c")["decisions"] == {"accepted": 0, "corrected": 0, "rejected": 1, "added": 2}


def test_file_whose_save_has_stalled_is_neither_read_nor_written(news, monkeypatch):
    monkeypatch.setattr("server.documents.locking.QUIET", 10)
    monkeypatch.setattr(DocumentFiles, "age", lambda files: 20)
    news.ann("c/a").write_bytes(b"")
    with news.project() as project, pytest.raises(DocumentBusy):
        change_document(
            project.collection("c"), "a", lambda locked: actions.finish(locked, Action("done", "lead")), patience=0
        )
    assert not news.ann("c/a").read_bytes()


def test_acceptance_that_brat_undoes_is_reported(news):
    before = news.ann("c/a").read_bytes()
    with news.project() as project:
        accepted = {news.id_of("c/a", "Anna")}
        change_document(
            project.collection("c"), "a", lambda locked: actions.accept(locked, accepted, Action("review", "lead"))
        )
    news.ann("c/a").write_bytes(before)
    assert len(files_with_lost_work(news)) == 1


def test_emptied_file_that_we_never_stamped_is_reported_even_after_a_new_edit(workspace):
    workspace.write("c/a", "[Person Anna] left.\n" * 9)
    workspace.run("add", "c", "--task", "text")
    workspace.ann("c/a").write_text("T1\tMisc 5 9\tleft\n")
    assert len(files_with_lost_work(workspace)) == 1 and not workspace.status("c")["decisions"]["rejected"]


def test_authors_come_from_brats_annotation_log(news):
    tools = news.data / "c/tools.conf"
    tools.write_text(tools.read_text().replace("[options]", "[options]\nAnnotation-log logfile:edits.log"))
    brat = Brat(brat_root(None), news.data, news.root / "other-brat")
    place = {"collection": "/c/", "document": "a"}
    try:
        brat.call(place | {"action": "deleteSpan", "id": news.id_of("c/a", "Anna")}, "first")
        brat.call(place | {"action": "createSpan", "offsets": "[[0,9]]", "type": "Location"}, "second")
        brat.call(place | {"action": "getDocument"}, "viewer")
    finally:
        brat.close()
    assert "first, second  edited" in news.run("history", "c/a").stdout
    news.accept("c/a", "Lima")
    news.run("status")
    with news.project() as project:
        found = project.ledger.documents._database.query("SELECT kind, author FROM decisions ORDER BY id")
    assert list(map(tuple, found)) == [("rejected", "first"), ("added", "second"), ("accepted", "")]


def test_collection_renamed_away_and_back_loses_and_invents_no_decision(news):
    news.delete("c/a", "Anna")
    news.run("suggest")
    status, files = news.status("c"), news.files()
    (news.data / "c").rename(news.data / "away")
    assert "Put it back" in news.run("suggest", fails=True).stderr
    assert news.status("c")["documents"] == 0
    (news.data / "away").rename(news.data / "c")
    news.run("suggest")
    assert (news.status("c")["decisions"], news.files()) == (status["decisions"], files)


def test_collection_renamed_while_it_is_read_is_whole_when_it_is_back(news, monkeypatch):
    def read_after_the_move(files):
        (news.data / "c").rename(news.data / "away")
        return files.txt.read_text()

    news.delete("c/a", "Anna")
    with monkeypatch.context() as moving:
        moving.setattr(DocumentFiles, "read_text", read_after_the_move)
        news.run("status")
    (news.data / "away").rename(news.data / "c")
    assert (news.status("c")["problems"], news.status("c")["decisions"]["rejected"]) == ([], 1)


def test_server_follows_a_collection_that_was_renamed_away_and_back(news):
    news.delete("c/a", "Anna")
    with news.project() as project, Sidecar(project, watch_only=True) as sidecar:
        runner = sidecar.runner("c")
        eventually(lambda: caught_up(runner))
        (news.data / "c").rename(news.data / "away")
        assert "Put it back" in str(eventually(lambda: runner.trouble))
        (news.data / "away").rename(news.data / "c")
        eventually(lambda: not runner.trouble)
        news.write("c/sub/new", "Later Clara walked to Oslo alone.\n")
        eventually(lambda: news.pending("c/sub/new"), seconds=50)
    assert news.pending("c/a") == [("Lima", "Location")] and not files_with_lost_work(news)
    assert sum(news.status("c")["decisions"].values()) == 1


@pytest.mark.parametrize("moves", [[("c/a", "c/sub/z")], [("c/a", "d/a")], [("c/sub/b", "c/x"), ("c/a", "c/sub/b")]])
def test_moved_document_keeps_its_history(news, moves):
    news.run("add", "d", "--task", "text")
    news.delete("c/a", "Anna")
    before = {old: news.run("history", old).stdout for old, _ in moves}
    for old, new in moves:
        move(news, old, new)
    assert {old: news.run("history", new).stdout for old, new in reversed(moves)} == before


def test_document_that_is_moved_over_another_gets_its_own_suggestions(news):
    with news.project() as project:
        writer = SuggestionWriter(project.collection("c"))
        writer.sync_documents()
        move(news, "c/sub/b", "c/a")
        writer.sync_documents()
        assert "Oslo" in writer.session.documents["a"].text and not writer.refresh(["a"])


def test_document_that_could_not_be_written_is_no_longer_reported_once_it_is_gone(news):
    news.write("c/new", "Yesterday Boris flew to Oslo again.\n")
    news.ann("c/new").chmod(0o444)
    with news.project() as project:
        writer = SuggestionWriter(project.collection("c"))
        writer.session.adopt_model()
        writer.refresh(sorted(writer.sync_documents().changed))
        assert list(writer.failures) == ["new"]
        (news.data / "c/new.txt").unlink()
        writer.sync_documents()
    assert not writer.failures


def test_write_that_would_make_a_file_too_large_to_read_is_refused(news, monkeypatch):
    news.write("c/long", "Yesterday Anna flew to Lima again.\n" * 30)
    monkeypatch.setattr("brat_plugin.standoff.documents.MAX_SIZE", 2000)
    assert "c/long.ann would be larger" in news.run("suggest", fails=True).stderr
    assert (news.pending("c/long"), news.status("c")["problems"]) == ([], [])


def test_copy_takes_no_history_from_its_original(news):
    news.delete("c/a", "Anna")
    before = news.run("history", "c/a").stdout
    for suffix in (".txt", ".ann"):
        shutil.copy(news.data / f"c/a{suffix}", news.data / f"c/0{suffix}")
    (news.data / "c/a.txt").write_text("Yesterday Anna flew to Lima again. So.\n")
    news.run("status")
    assert news.run("history", "c/a").stdout.partition("\n")[2] == before  # The first row is the text edit.


@pytest.mark.parametrize("seen_between", [True, False])
def test_edited_text_gets_its_suggestions_redone_and_keeps_its_rejections(news, seen_between):
    news.delete("c/a", "Anna")
    if seen_between:
        news.run("suggest")
    text = "It rained all day.\nYesterday Anna flew to Lima again.\n"
    (news.data / "c/a.txt").write_text(text)
    news.run("suggest")
    assert news.pending("c/a") == [("Lima", "Location")]
    assert all(line.fits(text) for line in news.marks("c/a").entities.values())
    assert news.status("c")["decisions"]["rejected"] == 1


def test_edited_text_leaves_human_lines_alone_and_tells_the_lead(news):
    news.accept("c/a", "Anna")
    human = news.marks("c/a").human
    (news.data / "c/a.txt").write_text("It rained all day.\nYesterday Anna flew to Lima again.\n")
    news.run("suggest")
    assert news.marks("c/a").human == human
    assert "Run `check`" in news.run("status").stdout
