"""Training in a process of its own, so that no request waits for it and its crash harms nothing."""

import contextlib
import json
import logging
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import IO, NamedTuple, cast

from ner.messages import Message, from_json
from server.faults import explain

log = logging.getLogger(__name__)

_ATTEMPTS = 3
#: Seconds that a worker has to exit once its pipe is closed.
_EXIT_TIMEOUT = 10
#: An idle worker keeps its collection in memory, so that the next round is quick: so many of them, for so many seconds.
_IDLE_WORKERS, _IDLE_SECONDS = 2, 1800
_AUTOMATIC_ROUNDS_AT_ONCE = 2


class Training(NamedTuple):
    """What the trainer is doing, and how its last round ended."""

    running: bool = False
    stage: Message | None = None
    share: float = 0.0
    #: None if there was nothing new to learn.
    outcome: Message | None = None
    failed: bool = False
    #: Whether the round made a model, in service or not.
    trained: bool = False


class _Request(NamedTuple):
    """The options of `train.train`. Unless it `learns`, the worker only reads the documents."""

    full: bool = False
    asked: bool = False
    learns: bool = True


class WorkerLimits:
    """What the trainers of one server share, so that its memory does not grow with the number of its collections."""

    def __init__(self) -> None:
        self.automatic_rounds = threading.Semaphore(_AUTOMATIC_ROUNDS_AT_ONCE)
        self._lock = threading.Lock()
        self._latest: list[Trainer] = []

    def note_idle(self, trainer: "Trainer") -> None:
        """Let this trainer keep its worker, in place of the one that has waited longest."""
        with self._lock:
            order = [trainer, *(other for other in self._latest if other is not trainer)]
            self._latest = order[:_IDLE_WORKERS]
        for other in order[_IDLE_WORKERS:]:
            other.release_worker()


class Trainer:
    """Runs one round at a time for a collection. However often it is asked meanwhile, one more round follows."""

    def __init__(
        self, root: Path, name: str, on_finished: Callable[[], None], limits: WorkerLimits | None = None
    ) -> None:
        self.status = Training()
        self._limits = limits or WorkerLimits()
        self._released = False
        self._root, self._name, self._on_finished = root, name, on_finished
        self._wake = threading.Condition()
        self._queued: _Request | None = None
        self._settings_changed = False
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False
        self._thread = threading.Thread(target=self._run, name=f"trainer of {name}", daemon=True)
        self._thread.start()

    def request(self, *, full: bool = False, asked: bool = False) -> None:
        """Queue a round, with the options of `train.train`."""
        with self._wake:
            queued = self._queued or _Request()
            self._queued = _Request(full or queued.full, asked or queued.asked)
            self.status = self.status._replace(running=True)
            self._wake.notify()

    def prepare(self) -> None:
        """Have a worker read the collection now, if there is none, because a round is likely to follow."""
        with self._wake:
            if not (self._process or self._queued or self.status.running):
                self._queued = _Request(learns=False)
                self._wake.notify()

    def release_worker(self) -> None:
        """End the worker, unless there is work for it."""
        with self._wake:
            self._released = True
            self._wake.notify()

    def note_new_settings(self) -> None:
        """A running round that somebody asked for finishes, and then learns whatever the new settings change."""
        self._settings_changed = True

    def stop(self) -> None:
        with self._wake:
            self._stopped = True
            self._wake.notify()
            if self._process:
                self._process.kill()
        self._thread.join()

    def _run(self) -> None:
        while not self._stopped:
            with self._wake:
                self._wake.wait_for(lambda: self._queued or self._released or self._stopped, _IDLE_SECONDS)
                queued = self._queued
            if queued is None:
                self._released = False
                self._discard_worker()
            elif queued.asked:
                self._run_queued()
            elif self._limits.automatic_rounds.acquire(timeout=0.1):
                try:
                    self._run_queued()
                finally:
                    self._limits.automatic_rounds.release()
        self._discard_worker()

    def _run_queued(self) -> None:
        with self._wake:
            request, self._queued, self._settings_changed = cast(_Request, self._queued), None, False
        result = self._run_round(request)
        while request.asked and self._settings_changed:
            self._settings_changed = False
            repeated = self._run_round(request._replace(full=request.full and result.failed))
            result = repeated if repeated.outcome else result
        if result.outcome and not self._stopped and not (result.failed and result.outcome == self.status.outcome):
            log.log(logging.WARNING if result.failed else logging.INFO, "%s: %s", self._name, result.outcome)
        with self._wake:
            last = result if result.outcome or request.asked else self.status
            is_due = self._queued is not None and self._queued.learns
            self.status = Training(is_due, outcome=last.outcome, failed=last.failed, trained=last.trained)
            self._released = False
        self._limits.note_idle(self)
        self._on_finished()

    def _run_round(self, request: _Request) -> Training:
        """How the round ended. A worker that dies is replaced."""
        for _ in range(_ATTEMPTS):
            try:
                process = self._worker()
            except OSError as error:
                return Training(outcome=explain(error), failed=True)
            if process is None:
                return Training()
            # A dying worker breaks the pipe, or leaves half a line in it.
            with contextlib.suppress(OSError, ValueError):
                requests, replies = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
                requests.write(json.dumps(request._asdict()).encode() + b"\n")
                requests.flush()
                for reply in map(json.loads, replies):
                    if "outcome" in reply:
                        return Training(
                            outcome=reply["outcome"] and from_json(reply["outcome"]),
                            failed=reply["failed"],
                            trained=reply.get("trained", False),
                        )
                    self.status = self.status._replace(stage=from_json(reply["stage"]), share=reply["share"])
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_EXIT_TIMEOUT)
            exit_status = process.returncode
            self._discard_worker()
        return Training(outcome=_explain_exit(exit_status), failed=True)

    def _worker(self) -> subprocess.Popen[bytes] | None:
        """The worker process, started if need be. None once the trainer is stopped."""
        with self._wake:
            if self._process is None and not self._stopped:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "server.training.worker", str(self._root), self._name],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    start_new_session=True,  # The terminal's Ctrl-C is for the sidecar, which then stops the worker.
                )
            return self._process

    def _discard_worker(self) -> None:
        with self._wake:
            process, self._process = self._process, None
        if process:
            with contextlib.suppress(BrokenPipeError), process:
                process.kill()


def _explain_exit(status: int | None) -> Message:
    if status == -signal.SIGKILL:
        return Message(
            "the training process keeps being killed, perhaps for lack of memory. The old model stays in service."
        )
    return Message(
        "the training process keeps stopping (exit status %(status)s); the server's log may say why. "
        "The old model stays in service.",
        status=str(status),
    )
