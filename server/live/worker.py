"""The training process of one collection: a line of JSON in for each round, and lines of progress and outcome out."""

import json
import os
import queue
import sqlite3
import sys
import threading
from pathlib import Path
from typing import Any

from ner.errors import UserError
from server.faults import explain
from server.learning.mirror import Mirror, setup_digest
from server.learning.training import train
from server.project import Project


def work(root: Path, name: str) -> None:
    os.nice(10)
    # Libraries that print must not speak into the pipe.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    requests: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()

    def tell(**message: object) -> None:
        print(json.dumps(message), file=answers)

    project, mirror = None, None
    while request := requests.get():
        try:
            project = project or Project(root)
            project.reload()
            collection = project.collection(name)
            if mirror is None or mirror.setup_digest != setup_digest(collection):
                mirror = Mirror(collection)
            model = train(mirror, **request, progress=lambda stage, share: tell(stage=stage, share=share))
            tell(outcome=model.outcome if model else "", failed=bool(model and model.refusal))
        except (UserError, OSError, sqlite3.Error) as error:
            if not isinstance(error, UserError):
                mirror = None  # It may hold a model that was never stored, or know a ledger that has been replaced.
            tell(outcome=explain(error), failed=True)


def _listen(requests: queue.SimpleQueue[dict[str, Any]]) -> None:
    """Pass requests on, and end the process at once when the sidecar is gone. A model is stored whole or not at all."""
    for line in sys.stdin:
        requests.put(json.loads(line))
    os._exit(0)


if __name__ == "__main__":
    work(Path(sys.argv[1]), sys.argv[2])
