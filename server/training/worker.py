"""The training process of one collection: a line of JSON in for each round, and lines of progress and outcome out."""

import json
import os
import queue
import sys
import threading
from pathlib import Path
from typing import Any

from ner.errors import UserError
from server.faults import EXPECTED_ERRORS, explain
from server.project import Project
from server.suggestions.session import SuggesterSession, setup_digest
from server.training.registry import training_outcome
from server.training.train import train


def work(root: Path, name: str) -> None:
    os.nice(10)
    # Libraries that print must not speak into the pipe.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    requests: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()

    def tell(**message: object) -> None:
        print(json.dumps(message, default=str), file=answers)

    project, session = None, None
    while request := requests.get():
        try:
            project = project or Project(root)
            project.reload()
            collection = project.collection(name)
            if session is None or session.setup_digest != setup_digest(collection):
                session = SuggesterSession(collection)
            model = train(session, **request, progress=lambda stage, share: tell(stage=stage, share=share))
            tell(outcome=training_outcome(model) if model else "", failed=bool(model and model.refusal))
        except EXPECTED_ERRORS as error:
            if not isinstance(error, UserError):
                session = None  # It may hold a model that was never stored, or know a ledger that has been replaced.
            tell(outcome=explain(error), failed=True)


def _listen(requests: queue.SimpleQueue[dict[str, Any]]) -> None:
    """Pass requests on, and end the process at once when the sidecar is gone. A model is stored whole or not at all."""
    for line in sys.stdin:
        requests.put(json.loads(line))
    os._exit(0)


if __name__ == "__main__":
    work(Path(sys.argv[1]), sys.argv[2])
