"""Training in a process of its own, so that no request waits for it and its crash harms nothing."""

import contextlib
import json
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import IO, NamedTuple, cast

log = logging.getLogger(__name__)

_ATTEMPTS = 3
#: Has glibc hand large arrays back as they are freed, which lowers the peak by a sixth.
_THRIFT = {"MALLOC_MMAP_THRESHOLD_": "2000000", "MALLOC_TRIM_THRESHOLD_": "4000000"}


class Training(NamedTuple):
    """What the trainer is doing, and how its last round ended."""

    running: bool = False
    stage: str = ""
    share: float = 0.0
    outcome: str = ""
    failed: bool = False


class Trainer:
    """Runs one round at a time for a collection. However often it is asked meanwhile, one more round follows."""

    def __init__(self, root: Path, name: str, finished: Callable[[], None]) -> None:
        self.status = Training()
        self._root, self._name, self._finished = root, name, finished
        self._wake = threading.Condition()
        self._wanted: dict[str, bool] | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False
        self._thread = threading.Thread(target=self._run, name=f"trainer of {name}", daemon=True)
        self._thread.start()

    def request(self, *, full: bool = False, asked: bool = False) -> None:
        """Queue a round; the words are those of `training.train`."""
        with self._wake:
            queued = self._wanted or {"full": False, "asked": False}
            self._wanted = {"full": full or queued["full"], "asked": asked or queued["asked"]}
            self.status = self.status._replace(running=True)
            self._wake.notify()

    def stop(self) -> None:
        with self._wake:
            self._stopped = True
            self._wake.notify()
            if self._process:
                self._process.kill()
        self._thread.join()

    def _run(self) -> None:
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._wanted or self._stopped)
                request, self._wanted = self._wanted, None
            if self._stopped or request is None:
                self._discard()
                return
            outcome, failed = self._attempt(request)
            if outcome and not self._stopped and not (failed and outcome == self.status.outcome):
                log.log(logging.WARNING if failed else logging.INFO, "%s: %s", self._name, outcome)
            with self._wake:
                if not outcome and not request["asked"]:
                    outcome, failed = self.status.outcome, self.status.failed
                self.status = Training(self._wanted is not None, outcome=outcome, failed=failed)
            self._finished()

    def _attempt(self, request: dict[str, bool]) -> tuple[str, bool]:
        """The outcome of a round, and whether it failed. A process that dies is replaced."""
        for _ in range(_ATTEMPTS):
            with contextlib.suppress(OSError, ValueError):
                if process := self._running():
                    cast(IO[bytes], process.stdin).write(json.dumps(request).encode() + b"\n")
                    cast(IO[bytes], process.stdin).flush()
                    for message in map(json.loads, cast(IO[bytes], process.stdout)):
                        if "outcome" in message:
                            return message["outcome"], message["failed"]
                        self.status = self.status._replace(**message)
            self._discard()
        return "the training process keeps stopping, perhaps for lack of memory. The old model stays in service.", True

    def _running(self) -> subprocess.Popen[bytes] | None:
        with self._wake:
            if self._process is None and not self._stopped:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "server.training.worker", str(self._root), self._name],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=_THRIFT | os.environ,
                    start_new_session=True,  # The terminal's Ctrl-C is for the sidecar, which then stops us.
                )
            return self._process

    def _discard(self) -> None:
        with self._wake:
            process, self._process = self._process, None
        if process:
            with contextlib.suppress(BrokenPipeError), process:
                process.kill()
