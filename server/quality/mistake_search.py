"""Searching for likely mistakes in a process of its own, so that no request waits while its models are trained."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import NamedTuple

from ner.messages import Message, from_json, to_json
from server.faults import EXPECTED_ERRORS, explain
from server.project import Project
from server.quality.mistakes import search

_STOPPED = Message("The search stopped, perhaps for lack of memory. The server's log may say why.")


class Search(NamedTuple):
    running: bool = False
    stage: Message | None = None
    share: float = 0.0
    error: Message | None = None


class Searcher:
    """Runs one collection's search at a time, since each takes as much memory as training."""

    def __init__(self, root: Path) -> None:
        self._root, self._starting, self._turn = root, threading.Lock(), threading.Lock()
        self._searches: dict[str, Search] = {}

    def status(self, name: str) -> Search:
        return self._searches.get(name, Search())

    def start(self, name: str) -> None:
        """Asking again while it runs does nothing."""
        with self._starting:
            if not self.status(name).running:
                self._searches[name] = Search(True, Message("waiting to start"))
                threading.Thread(target=self._run, args=(name,), name=f"search of {name}", daemon=True).start()

    def _run(self, name: str) -> None:
        command, error = [sys.executable, "-P", "-m", __name__, str(self._root), name], _STOPPED
        try:
            with (
                self._turn,
                subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True) as job,
            ):
                for reply in map(json.loads, job.stdout or ()):
                    if "error" in reply:
                        error = reply["error"] and from_json(reply["error"])
                    else:
                        self._searches[name] = Search(True, from_json(reply["stage"]), reply["share"])
        finally:
            self._searches[name] = Search(error=error)


def _work(root: Path, name: str) -> None:
    os.nice(15)
    # Libraries that print must not write into the pipe.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    threading.Thread(target=_exit_with_server, daemon=True).start()

    def send(**fields: object) -> None:
        print(to_json(fields), file=replies)

    try:
        with Project(root) as project:
            search(project.collection(name), lambda stage, share: send(stage=stage, share=share))
        send(error=None)
    except EXPECTED_ERRORS as error:
        send(error=explain(error))


def _exit_with_server() -> None:
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    _work(Path(sys.argv[1]), sys.argv[2])
