"""Each fault gives one clear message, and all else keeps working."""

import errno
import os
import sqlite3
import subprocess
from contextlib import ExitStack

import pytest

from brat_plugin.standoff.documents import MAX_SIZE
from ner.errors import UserError
from server.documents.locking import lock_document
from server.faults import explain
from server.live.sidecar import Sidecar
from server.project import Project
from server.storage.database import Restored
from tests.serving import COMMAND, caught_up, eventually

SENTENCE = "Yesterday Anna flew to Lima again.\n"
ADD = {"action": "createSpan", "collection": "/c/", "document": "a", "offsets": "[[0,9]]", "type": "Location"}
VIEW = ADD | {"action": "getDocument"}


def suggest(workspace, word, **options):
    """The one message about a fault, from a pass that still serves a new document."""
    workspace.write("c/new", SENTENCE)
    messages = [line for line in workspace.run("suggest", **options).stderr.splitlines() if word in line]
    assert len(messages) == 1 and workspace.pending("c/new")
    return messages[0]


def refusal(client, params):
    reply = client.post("/ajax.cgi", data=params).json
    assert reply["exception"] and len(reply["messages"]) == 1
    return reply["messages"][0][0]


def test_full_disk_refuses_the_edit_and_harms_nothing(news, front, monkeypatch):
    client, files = front().client("annotator"), news.files()

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as disk:
        disk.setattr("os.fsync", full)
        assert "a.ann cannot be written (No space left on device)" in refusal(client, ADD)
        assert "No space left on device" in news.run("done", "c/a", "--accept", fails=True).stderr
        assert client.post("/ajax.cgi", data=VIEW).json["text"] == SENTENCE
    assert news.files() == files and not list(news.data.rglob(".*"))
    assert "edited" in client.post("/ajax.cgi", data=ADD).json


@pytest.mark.parametrize("fault", ["ledger", "settings"])
def test_annotators_work_on_without_the_ledger_which_then_catches_up(news, front, fault):
    front = front()
    client, settings = front.client("annotator"), front.project.settings_file
    valid = settings.read_text()
    if fault == "ledger":
        front.project.ledger.documents._database.query("PRAGMA query_only = ON")
    else:
        settings.write_text(f"{valid}\nthreshold = 5\n")
        front.project.reload()
    assert client.post("/ajax.cgi", data=VIEW).json["text"] == SENTENCE
    assert "edited" in client.post("/ajax.cgi", data=ADD).json
    settings.write_text(valid)
    assert news.status("c")["decisions"]["added"] == 1


def test_read_only_file_is_left_alone(news, front):
    news.write("c/a", SENTENCE)
    news.run("status")
    news.ann("c/a").chmod(0o444)
    assert "c/a.ann cannot be written" in suggest(news, "c/a.ann", fails=True)
    assert "read-only" in refusal(front().client("annotator"), ADD)
    assert not news.ann("c/a").read_bytes()


@pytest.mark.parametrize(
    ("suffix", "damage", "cause"),
    [
        (".txt", lambda path: path.write_bytes(b"Caf\xe9\n"), "not UTF-8"),
        (".txt", lambda path: path.write_bytes(b"a" * (MAX_SIZE + 1)), "larger than 4 MB"),
        (".txt", os.mkfifo, "not a plain file"),
        (".ann", lambda path: path.mkdir(), "not a plain file"),
        (".ann", lambda path: path.symlink_to(path.name), "cannot be read"),
    ],
)
def test_unreadable_document_is_reported(news, front, suffix, damage, cause):
    path = news.data / f"c/a{suffix}"
    path.unlink()
    damage(path)
    assert cause in suggest(news, "c/a")
    assert cause in refusal(front().client("annotator"), VIEW)


def test_corrupt_model_is_replaced(news):
    for path in (news.root / "state/models").rglob("*.model"):
        path.write_bytes(path.read_bytes()[:100])
    assert "damaged" in suggest(news, ".model")
    assert ".model" not in news.run("suggest").stderr


@pytest.mark.parametrize("damage", [lambda old: b"?" * len(old), lambda old: old[: len(old) // 2], lambda old: b""])
def test_corrupt_ledger_goes_on_from_its_backup(news, damage):
    news.delete("c/sub/b", "Oslo")
    news.run("suggest")
    news.run("done", "c/a", "--accept")
    ledger = news.root / "state/ledger.sqlite"
    ledger.write_bytes(damage(ledger.read_bytes()))
    assert "goes on from the backup" in suggest(news, "ledger")
    status = news.status("c")
    assert (status["done"], status["problems"], news.pending("c/sub/b")) == (2, [], [("Anna", "Person")])


def test_damage_deep_in_the_ledger_is_mended_for_every_process(news):
    with news.project() as project:
        page = project.ledger.documents._database.value("SELECT rootpage FROM sqlite_schema WHERE name = 'documents'")
    with (news.root / "state/ledger.sqlite").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"?" * 4096)
    with news.project() as other:
        assert "restored from its backup" in news.run("status", fails=True).stderr
        assert news.status("c")["documents"] == 3
        with pytest.raises(Restored), other.ledger.documents._database.transaction():
            pass
        assert other.ledger.documents._database.value("SELECT count(*) FROM documents") == 3


def test_full_ledger_says_so_and_works_again(news):
    with news.project() as project:
        database = project.ledger.documents._database
        database.query("PRAGMA max_page_count = 1")
        with pytest.raises(sqlite3.Error) as caught, database.transaction():
            database.insert("texts", document=1, digest="", content=bytes(10**6))
        assert "is full. Free some space" in str(explain(caught.value))
        with database.transaction():
            database.update("documents", 1, rank=1)


def test_broken_settings_are_reported_once_and_the_old_ones_serve_on(news, capsys):
    with news.project() as project, Sidecar(project, watch_only=True) as sidecar:
        news.run("status")
        valid = project.settings_file.read_text()
        project.settings_file.write_text(f"{valid}\n[broken")
        assert "not valid TOML" in (trouble := str(eventually(lambda: sidecar.trouble)))
        news.write("c/new", SENTENCE)
        eventually(lambda: news.pending("c/new"))
        project.settings_file.write_text(valid)
        eventually(lambda: not sidecar.trouble)
    # A round of training that falls into that time says so too, under its collection's name.
    assert capsys.readouterr().err.splitlines().count(trouble) == 1


def test_rescan_takes_over_where_inotify_fails(news, monkeypatch, capsys):
    def no_watches_left(_):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr("watchdog.observers.Observer.start", no_watches_left)
    monkeypatch.setattr("server.live.runner._RESCAN_UNWATCHED", 0.1)
    with news.project() as project, Sidecar(project, watch_only=True) as sidecar:
        eventually(lambda: caught_up(sidecar.runner("c")))
        news.write("c/new", SENTENCE)
        eventually(lambda: news.pending("c/new"), seconds=50)
    assert capsys.readouterr().err.count("cannot be watched") == 1


def test_second_server_on_the_project_or_its_data_is_refused(news, tmp_path):
    with news.project() as project, Project.create(tmp_path / "other", news.data) as other, Sidecar(project):
        for second in (project, other):
            with pytest.raises(UserError, match="served already"), Sidecar(second):
                pass


def test_command_waits_for_an_edit_under_the_lock(news):
    with news.project() as project, ExitStack() as stack:
        with lock_document(project.collection("c"), "a"):
            words = [COMMAND, "-C", news.root, "done", "c/sub/b", "c/a", "--accept"]
            command = stack.enter_context(subprocess.Popen(words))
            eventually(lambda: news.marks("c/sub/b").done)
            with pytest.raises(subprocess.TimeoutExpired):
                command.wait(0.5)
            news.delete("c/a", "Lima")
        assert command.wait() == 0
    assert news.human("c/a") == [("Anna", "Person")]
