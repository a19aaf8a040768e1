import os
import shutil
import signal
import threading
import time
import urllib.request
from pathlib import Path

import pytest

from brat_plugin.host.process import BratError
from ner.messages import Message
from server.live.sidecar import Sidecar
from server.locks import Locked, hold_folder
from server.suggestions.writer import SuggestionWriter
from server.training.registry import ModelRegistry
from server.training.trainer import Trainer, WorkerLimits
from tests.serving import caught_up, eventually, served

SENTENCE = "Yesterday Anna flew to Lima again.\n"
BOTH = [("Anna", "Person"), ("Lima", "Location")]


@pytest.fixture
def runner(news, monkeypatch):
    """The runner of `c` beside no Brat, once it has caught up."""
    monkeypatch.undo()
    with news.project() as project, Sidecar(project, watch_only=True) as sidecar:
        eventually(lambda: caught_up(sidecar.runner("c")))
        yield sidecar.runner("c")


def suggested(workspace, path):
    return eventually(lambda: workspace.ann(path).exists() and workspace.pending(path))


def version(runner):
    return ModelRegistry(runner.collection).in_service().version


def test_documents_are_followed_as_they_come_change_move_and_go(news, runner):
    (news.data / "c/new/deep").mkdir(parents=True)
    (news.data / "c/new/deep/d.txt").write_text(SENTENCE)
    assert suggested(news, "c/new/deep/d") == BOTH

    (news.data / "c/new/deep/d.txt").write_text("Later Clara walked to Oslo alone.\n")
    eventually(lambda: news.pending("c/new/deep/d") == [("Clara", "Person"), ("Oslo", "Location")])

    (news.data / "c/new").rename(news.data / "c/moved")
    (news.data / "c/a.txt").unlink()
    eventually(lambda: caught_up(runner) == {"taught", "sub/b", "moved/deep/d"})


def test_a_start_with_nothing_changed_and_a_touch_train_and_write_nothing(news, runner):
    os.utime(news.data / "c/taught.txt")
    before = news.files()
    news.write("c/marker", SENTENCE)
    suggested(news, "c/marker")
    eventually(lambda: caught_up(runner))
    eventually(lambda: not runner.trainer.status.running)
    assert {path: news.files()[path] for path in before} == before
    assert (news.marks("c/marker").revision, version(runner)) == (1, 1)


def test_done_retrains_and_refreshes_what_is_pending(news, runner):
    news.write("c/next", "We met at the mill of yarl today.\n")
    news.write("c/lesson", "".join(f"We met at the mill of [Location {name}] today.\n" for name in "abcdefgh"))
    news.run("done", "c/lesson", "--reject")
    assert suggested(news, "c/next") == [("yarl", "Location")]
    assert version(runner) == 2


def test_a_collection_that_is_added_meanwhile_is_served(news, runner):
    news.write("d/known", "[Person Zedekiah] left.\n")
    news.write("d/a", "Then Zedekiah came.\n")
    news.run("add", "d", "--task", "text")
    assert suggested(news, "d/a") == [("Zedekiah", "Person")]


def is_watched(news, runner, name):
    """Whether a new document is found by an event, since no rescan is near."""
    eventually(lambda: caught_up(runner) and runner._due["rescan"] > time.monotonic() + 30)
    news.write(f"c/{name}", SENTENCE)
    return eventually(lambda: name in caught_up(runner), 20)


@pytest.mark.parametrize(("folder", "deleted"), [("data", False), ("data", True), ("data/c", False)])
def test_a_folder_that_is_replaced_by_a_copy_is_still_watched_locked_and_served(news, monkeypatch, folder, deleted):
    monkeypatch.undo()
    with news.project() as project, Sidecar(project) as sidecar:
        runner, folder = sidecar.runner("c"), news.root / folder
        eventually(lambda: caught_up(runner))
        observer, copy = sidecar._watcher._observer, shutil.copytree(folder, news.root / "copy")
        (copy / ("c/meanwhile.txt" if folder == news.data else "meanwhile.txt")).write_text(SENTENCE)
        shutil.rmtree(folder) if deleted else folder.rename(news.root / "old")
        copy.rename(folder)
        eventually(lambda: sidecar._watcher._observer is not observer and "meanwhile" in caught_up(runner), 20)
        assert is_watched(news, runner, "sub/later")
        with pytest.raises(Locked), hold_folder(news.data):
            pass
        reply = sidecar.brat.call({"action": "getDocument", "collection": "/c/", "document": "meanwhile"}, "lead")
        assert b"Yesterday Anna" in reply.body


def test_brat_waits_while_another_server_has_the_copy(news):
    with news.project() as project, Sidecar(project) as sidecar:
        copy = shutil.copytree(news.data, news.root / "copy")
        with hold_folder(copy):
            news.data.rename(news.root / "old")
            copy.rename(news.data)
            eventually(lambda: "being served already" in str(sidecar.trouble))
            with pytest.raises(BratError):
                sidecar.brat.call({"action": "whoami"}, "lead")
        eventually(lambda: not sidecar.trouble)
        assert b"lead" in sidecar.brat.call({"action": "whoami"}, "lead").body


def test_twenty_requests_make_one_round_and_one_more(news):
    rounds, release = [], threading.Event()
    trainer = Trainer(news.root, "c", lambda: (rounds.append(1), release.wait()))
    trainer.request()
    eventually(lambda: rounds)
    for _ in range(20):
        trainer.request()
    release.set()
    eventually(lambda: not trainer.status.running)
    trainer.stop()
    assert len(rounds) == 2


def test_only_the_trainers_that_worked_last_keep_their_processes(news, monkeypatch):
    monkeypatch.setattr("server.training.trainer._IDLE_WORKERS", 1)
    limits = WorkerLimits()
    first, second = trainers = [Trainer(news.root, "c", lambda: None, limits) for _ in range(2)]
    for trainer in trainers:
        trainer.request()
        eventually(lambda trainer=trainer: not trainer.status.running)
    eventually(lambda: not first._process)
    assert second._process
    news.run("done", "c/a", "--accept")
    first.request()
    assert "model 2 is in service" in str(eventually(lambda: first.status.outcome))
    for trainer in trainers:
        trainer.stop()


def refreshed_at_start(news, monkeypatch):
    """The documents that a start refreshes, and whether it starts a training process."""
    asked, write = set(), SuggestionWriter.write
    with monkeypatch.context() as patch:
        patch.setattr(SuggestionWriter, "write", lambda self, names: asked.update(names) or write(self, names))
        with news.project() as project, Sidecar(project, watch_only=True) as sidecar:
            eventually(lambda: caught_up(sidecar.runner("c")) and sidecar.runner("c")._due["train"] == float("inf"))
            return asked, sidecar.runner("c").trainer.status.running


def test_a_restart_suggests_again_only_after_a_change(news, monkeypatch):
    everything = ({"a", "sub/b"}, False)
    news.run("suggest")
    assert refreshed_at_start(news, monkeypatch) == refreshed_at_start(news, monkeypatch) == (set(), False)
    news.write("c/a", "Yesterday [Person Zedekiah] flew to Lima again.\n")
    assert refreshed_at_start(news, monkeypatch) == everything
    news.run("train", "c", "--full")
    assert refreshed_at_start(news, monkeypatch) == everything
    cache = news.root / "state/models/c/suggested.cache"
    cache.write_bytes(cache.read_bytes()[:-9])
    assert refreshed_at_start(news, monkeypatch) == everything


def test_a_restart_keeps_what_the_ranking_needs(news):
    news.run("suggest")
    with news.project() as project:
        fresh, resumed = (SuggestionWriter(project.collection("c")) for _ in range(2))
        for writer in (fresh, resumed):
            writer.session.adopt_model()
            writer.sync_documents()
        fresh_names = sorted(resumed.resume())
        fresh.refresh(fresh_names)
        assert fresh_names and (fresh._pending, fresh._last_written) == (resumed._pending, resumed._last_written)


def test_a_killed_trainer_is_replaced_and_the_old_model_serves_meanwhile(news, runner):
    with runner.collection.project.locks.hold("training c"):
        runner.trainer.request(full=True, asked=True)
        os.kill(eventually(lambda: runner.trainer._process).pid, signal.SIGKILL)
        news.write("c/meanwhile", SENTENCE)
        assert (suggested(news, "c/meanwhile"), version(runner)) == (BOTH, 1)
    eventually(lambda: version(runner) == 2)


def test_a_model_that_could_not_be_stored_is_learnt_again(news):
    news.run("done", "c/a", "--accept")
    (obstacle := news.root / "state/models/c/00002.model").mkdir()
    trainer, outcomes = Trainer(news.root, "c", lambda: None), []
    for mend in (obstacle.rmdir, trainer.stop):
        trainer.request()
        eventually(lambda: not trainer.status.running)
        outcomes.append(str(trainer.status.outcome))
        mend()
    assert "Mend that" in outcomes[0] and "model 2 is in service" in outcomes[1]


@pytest.mark.parametrize("change", [{"accounts": ["ann"]}, {"auto_train": True}, {"threshold": 0.6}])
def test_a_requested_training_finishes_when_the_settings_change(news, change):
    news.run("models", "c", "--pause")
    with news.project() as project, Sidecar(project, watch_only=True) as sidecar:
        runner = sidecar.runner("c")
        eventually(lambda: caught_up(runner))
        writer = runner._writer
        with project.locks.hold("training c"):
            runner.trainer.request(full=True, asked=True)
            eventually(lambda: not runner.trainer._queued)
            collection = project.configure("c", **change)
            assert sidecar.runner("c") is runner
            eventually(lambda: runner._writer.collection is collection)
        eventually(lambda: not runner.trainer.status.running)
        assert "model 2 is in service" in str(runner.trainer.status.outcome)
        assert (runner._writer is writer) == ("threshold" not in change)


def test_resuming_automatic_training_learns_what_was_done_meanwhile(news):
    news.run("models", "c", "--pause")
    news.run("done", "c/a", "--accept")
    with news.project() as project, Sidecar(project, watch_only=True) as sidecar:
        eventually(lambda: caught_up(runner := sidecar.runner("c")) and runner._due["train"] == float("inf"))
        project.configure("c", auto_train=True)
        eventually(lambda: version(sidecar.runner("c")) == 2)


@pytest.fixture
def patch_learning(tmp_path, monkeypatch):
    """Makes the training process run a statement before it learns."""

    def patch(statement):
        (tmp_path / "site").mkdir()
        (tmp_path / "site/sitecustomize.py").write_text(
            "import os, time\n"
            "from ner.crf.suggester import CrfSuggester\n"
            "from ner.messages import Message\n"
            "original = CrfSuggester.learn\n"
            "def learn(self, *, full, progress):\n"
            f"    {statement}\n"
            "    return original(self, full=full)\n"
            "CrfSuggester.learn = learn\n"
        )
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)

    return patch


def test_a_requested_training_is_repeated_with_settings_that_need_another_model(news, patch_learning, tmp_path):
    news.write("d/a", "Yesterday [Person Clara] flew to [Location Quito] again.\n")
    news.run("add", "d", "--task", "text")
    news.run("done", "d/a")
    news.run("train", "d")
    news.run("models", "c", "--pause")
    go_on = tmp_path / "go-on"
    patch_learning(f"while not os.path.exists({str(go_on)!r}): progress(Message('%(n)s', n=1), 0); time.sleep(0.05)")
    with news.project() as project, Sidecar(project, watch_only=True) as sidecar:
        trainer = sidecar.runner("c").trainer
        trainer.request(full=True, asked=True)
        assert eventually(lambda: trainer.status.stage) == Message("%(n)s", n=1)
        project.configure("c", start_from="d")
        runner = sidecar.runner("c")
        go_on.touch()
        eventually(lambda: not trainer.status.running)
        assert version(runner) == trainer.status.outcome.values["version"] == 3


@pytest.mark.parametrize(
    ("statement", "cause", "blames_memory"),
    [
        ("1 / 0", "ZeroDivisionError", False),
        ("raise MemoryError", "not enough memory", True),
        ("os.kill(os.getpid(), 9)", "killed", True),
        ("os._exit(3)", "exit status 3", False),
    ],
)
def test_a_failed_training_names_its_cause(news, patch_learning, monkeypatch, capfd, statement, cause, blames_memory):
    monkeypatch.setattr("server.training.trainer._ATTEMPTS", 1)
    patch_learning(statement)
    trainer = Trainer(news.root, "c", lambda: None)
    trainer.request(full=True, asked=True)
    eventually(lambda: not trainer.status.running)
    trainer.stop()
    outcome = str(trainer.status.outcome)
    assert trainer.status.failed and cause in outcome and ("memory" in outcome) == blames_memory
    assert ("Traceback" in capfd.readouterr().err) == (cause == "ZeroDivisionError")


def children(pid):
    return [
        int(child) for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
    ]


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="finds processes through Linux's /proc")
def test_ctrl_c_leaves_no_process_behind(news):
    with served(news) as server:
        with urllib.request.urlopen(f"{server.url}healthz") as reply:
            assert reply.status == 200
        news.run("done", "c/a", "--accept")
        eventually(lambda: len(children(server.process.pid)) == 2)
        started = children(server.process.pid)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(60) == 0
    assert not [pid for pid in started if Path(f"/proc/{pid}").exists()]
    assert "Traceback" not in server.log.read_text()
