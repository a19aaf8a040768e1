"""The loop that keeps one collection's suggestions fresh."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice

from brat_plugin.standoff.documents import QUIET
from ner.errors import UserError
from ner.messages import Message
from ner.spans import Suggestion
from server.faults import EXPECTED_ERRORS, explain
from server.project import Collection
from server.suggestions.session import setup_digest, suggester_settings
from server.suggestions.writer import SuggestionWriter
from server.training.outdated import relearn_if_outdated
from server.training.trainer import Trainer, WorkerLimits

log = logging.getLogger(__name__)

#: Seconds between checks of the settings, the lists and the model in service.
_CHECK_EVERY = 2
#: Seconds between rescans, for changes that raise no event, with and without a working watcher.
_RESCAN_EVERY, _RESCAN_UNWATCHED = 60, 3
#: Decisions in unfinished documents act at once through the name memory, so training on them can wait this long.
_TRAIN_AFTER = 120
_RANK_AFTER = 0.5
_DOCUMENTS_AT_ONCE = 50


class Runner:
    """A thread that records changes and rewrites suggestions: first where people just worked, then everywhere."""

    def __init__(self, collection: Collection, watched: Callable[[], bool], limits: WorkerLimits | None = None) -> None:
        self.collection = collection
        self.trainer = Trainer(collection.project.root, collection.name, self.check, limits)
        #: Why the collection is not being served with suggestions, if it is not.
        self.trouble: Message | None = None
        self._watched = watched
        self._writer: SuggestionWriter | None = None
        self._working = threading.Lock()
        self._wake = threading.Condition()
        self._noticed: set[str] = set()
        self._busy: set[str] = set()
        #: The documents to refresh, in order.
        self._stale: dict[str, None] = {}
        #: When each job is next due, on the monotonic clock.
        self._due = {"check": 0.0, "rescan": 0.0, "retry": math.inf, "train": math.inf, "rank": math.inf}
        self._stopped = False
        self._thread = threading.Thread(target=self._run, name=f"runner of {collection.name}", daemon=True)
        self._thread.start()

    def reconfigure(self, collection: Collection) -> None:
        """Follow new settings. Training goes on, and the suggester is rebuilt only if it depends on the change."""
        previous, self.collection = self.collection, collection
        if suggester_settings(collection) != suggester_settings(previous):
            self.trainer.note_new_settings()
        self.check()
        if collection.settings.auto_train and not previous.settings.auto_train:
            self._schedule("train", 0)

    def notice(self, names: Iterable[str]) -> None:
        """Read these documents again soon. It is cheap to name one that has not changed."""
        with self._wake:
            self._noticed.update(names)
            self._wake.notify()

    def rescan(self) -> None:
        self._schedule("rescan", QUIET)

    def check(self) -> None:
        """Check the settings, the lists and the model in service now."""
        self._schedule("check", 0)

    def failures(self) -> list[Message]:
        """A sentence for each document that cannot be written."""
        writer = self._writer
        return list(writer.failures.copy().values()) if writer else []

    def tag(self, lines: Sequence[str]) -> list[list[Suggestion]]:
        with self._working:
            if self._writer is None:
                raise UserError(
                    self.trouble
                    or Message(
                        "%(collection)s is still starting. Try again in a moment.", collection=self.collection.name
                    )
                )
            return self._writer.session.suggester.tag(lines)

    def stop(self) -> None:
        with self._wake:
            self._stopped = True
            self._wake.notify()
        self.trainer.stop()
        self._thread.join()

    def _schedule(self, job: str, delay: float) -> None:
        with self._wake:
            self._due[job] = min(self._due[job], time.monotonic() + delay)
            self._wake.notify()

    def _run(self) -> None:
        while True:
            with self._wake:
                if not (self._noticed or self._stale or self._stopped):
                    self._wake.wait(min(self._due.values()) - time.monotonic())
                if self._stopped:
                    break
                noticed, self._noticed = self._noticed, set()
                jobs = {job for job, due in self._due.items() if due <= time.monotonic()}
                self._due |= dict.fromkeys(jobs, math.inf)
            try:
                with self._working:
                    self._run_jobs(noticed, jobs)
            except Exception as error:  # One collection's fault must not end its loop, or another's.
                self._report_and_reset(error)
        if self._writer:
            with self._working, suppress(*EXPECTED_ERRORS):
                if not self._stale and self._due["rank"] < math.inf:
                    self._writer.rank()
                self._writer.save_checkpoint(self._stale.keys() | self._busy)

    def _run_jobs(self, noticed: set[str], jobs: set[str]) -> None:
        if "check" in jobs:
            self._schedule("check", _CHECK_EVERY)
            collection = self.collection
            if self._writer is None or self._writer.session.setup_digest != setup_digest(collection):
                relearn_if_outdated(collection)
                self._writer = SuggestionWriter(collection, patience=0)
                jobs.add("rescan")
            self._writer.session.collection = collection
        if (writer := self._writer) is None:
            return
        if "check" in jobs and writer.session.adopt_model():
            self._stale = dict.fromkeys(self._by_urgency(writer.session.documents)) | self._stale
        if "retry" in jobs:
            self._stale = dict.fromkeys(sorted(self._busy)) | self._stale
            noticed, self._busy = noticed | self._busy, set()
        if noticed or "rescan" in jobs:
            self._sync_documents(writer, None if "rescan" in jobs else noticed)
        self.trouble = None
        if "train" in jobs and self.collection.settings.auto_train:
            self.trainer.request()
        if batch := list(islice(self._stale, _DOCUMENTS_AT_ONCE)):
            for name in batch:
                del self._stale[name]
            self._retry(writer.refresh(batch))
        if self._stale or (batch and "rank" not in jobs):
            self._schedule("rank", _RANK_AFTER)
        elif "rank" in jobs:
            writer.rank()

    def _sync_documents(self, writer: SuggestionWriter, names: set[str] | None) -> None:
        is_start = not writer.session.documents
        changes = writer.sync_documents(names)
        self._retry(changes.busy)
        changed = changes.changed - writer.resume() if is_start else changes.changed.copy()
        if names is None:
            self._schedule("rescan", _RESCAN_EVERY if self._watched() else _RESCAN_UNWATCHED)
            changed |= writer.deferred | writer.failures.keys()
        first = self._by_urgency(changed) + self._by_urgency(changes.affected)
        self._stale = dict.fromkeys(first) | self._stale
        for name in changes.busy:
            self._stale.pop(name, None)
        if is_start and changes.changed and not first:
            writer.session.warm_up()
        if is_start and not (changes.changed and writer.session.suggester.needs_learning()):
            return
        if changes.needs_training:
            self._schedule("train", 0)
        elif changes.changed:
            self._schedule("train", _TRAIN_AFTER)
            if self.collection.settings.auto_train:
                self.trainer.prepare()

    def _retry(self, names: set[str]) -> None:
        if names:
            self._busy |= names
            self._schedule("retry", QUIET / 3)

    def _by_urgency(self, names: Iterable[str]) -> list[str]:
        """Open documents first, then those that annotators will be sent to next."""
        names = sorted(names)
        if len(names) <= _DOCUMENTS_AT_ONCE:
            return names
        listed = self.collection.ledger.documents.queue(self.collection.name)
        places = {row.name: (not row.is_open, place) for place, row in enumerate(listed)}
        return sorted(names, key=lambda name: places.get(name, (True, len(places))))

    def _report_and_reset(self, error: Exception) -> None:
        """Report a fault once, and start afresh at the next check."""
        trouble, expected = explain(error), isinstance(error, EXPECTED_ERRORS)
        if trouble != self.trouble:
            log.warning("%s: %s", self.collection.name, trouble, exc_info=None if expected else error)
        self.trouble, self._writer = trouble, None
        self._stale.clear()
        self._schedule("check", _CHECK_EVERY)
