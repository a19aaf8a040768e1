"""Fetching public corpora in the background, so that no page waits for a slow link."""

import logging
import threading
from collections.abc import Callable
from typing import NamedTuple

from ner.errors import UserError
from ner.messages import Message
from server.faults import EXPECTED_ERRORS, explain
from server.importing.fetching import fetch_documents
from server.importing.public_corpora import PublicCorpus
from server.project import Project, check_name

log = logging.getLogger(__name__)


class Download(NamedTuple):
    collection: str
    running: bool = True
    stage: Message | None = None
    share: float = 0.0
    error: Message | None = None


class Downloader:
    """Runs one download at a time. `train` is given the name of a collection that has gained documents."""

    def __init__(self, project: Project, train: Callable[[str], None]) -> None:
        self._project, self._train = project, train
        self._starting = threading.Lock()
        #: The one that is running, or else the last.
        self.latest: Download | None = None

    def start(self, corpus: PublicCorpus, name: str) -> None:
        """Asking again for the one that is running does nothing."""
        check_name(name, Message("The collection"))
        with self._starting:
            if self.latest and self.latest.running:
                if self.latest.collection != name:
                    raise UserError("%(collection)s is still being fetched. Wait for it.", collection=self.latest[0])
                return
            self.latest = Download(name)
        threading.Thread(target=self._run, args=(corpus, name), name="download", daemon=True).start()

    def _run(self, corpus: PublicCorpus, name: str) -> None:
        def progress(stage: Message, share: float) -> None:
            self.latest = Download(name, True, stage, share)

        try:
            if fetch_documents(self._project, corpus, name, progress=progress):
                self._train(name)
            self.latest = Download(name, running=False)
        except Exception as error:  # Whatever it is, the page must stop waiting.
            log.warning("%s", explain(error), exc_info=not isinstance(error, EXPECTED_ERRORS))
            self.latest = Download(name, running=False, error=explain(error))
