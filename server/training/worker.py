"""The training process of one collection: a line of JSON in for each round, and lines of progress and outcome out."""

import json
import logging
import os
import queue
import sys
import threading
from pathlib import Path
from typing import Any

from ner.errors import UserError
from ner.messages import Message, to_json
from ner.runtime.allocator import return_freed_arrays
from server.faults import EXPECTED_ERRORS, explain
from server.project import Project
from server.suggestions.session import SuggesterSession, setup_digest
from server.training.registry import training_outcome
from server.training.train import train

log = logging.getLogger(__name__)


def work(root: Path, name: str) -> None:
    os.nice(10)
    return_freed_arrays()
    # Libraries that print must not write into the pipe.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    requests: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
    threading.Thread(target=_read_requests, args=(requests,), daemon=True).start()

    def send(**fields: object) -> None:
        print(to_json(fields), file=replies)

    project, session = None, None
    while request := requests.get():
        try:
            project = project or Project(root)
            project.reload()
            collection = project.collection(name)
            if session is None or session.setup_digest != setup_digest(collection):
                session = SuggesterSession(collection, only_learns=True)
            if not request.pop("learns"):
                session.adopt_model()
                session.sync_documents()
                session.warm_up()
                send(outcome=None, failed=False)
                continue
            model = train(session, **request, progress=lambda stage, share: send(stage=stage, share=share))
            send(outcome=model and training_outcome(model), failed=bool(model and model.refusal), trained=bool(model))
        except Exception as error:  # The lead is told what it was, and the worker stays for the next round.
            if not isinstance(error, UserError):
                session = None  # It may hold a model that was never stored, or know a ledger that has been replaced.
            send(outcome=_report_failure(name, error), failed=True)


def _report_failure(name: str, error: Exception) -> Message:
    """The outcome of a round that raised. A bug's traceback goes to the log."""
    if isinstance(error, MemoryError):
        return Message("there is not enough memory to train. The old model stays in service.")
    if not isinstance(error, EXPECTED_ERRORS):
        log.error("%s: training failed.", name, exc_info=error)
    return explain(error)


def _read_requests(requests: queue.SimpleQueue[dict[str, Any]]) -> None:
    """Pass requests on, and end the process at once when the sidecar is gone. A model is stored whole or not at all."""
    for line in sys.stdin:
        requests.put(json.loads(line))
    os._exit(0)


if __name__ == "__main__":
    work(Path(sys.argv[1]), sys.argv[2])
