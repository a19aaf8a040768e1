"""The steps that are under way, as locked files in `state/steps`. A file that nobody holds was left by a kill."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Literal, NamedTuple

from server.project import Project


class Operation(NamedTuple):
    """Taking a step, undoing it or redoing it."""

    kind: Literal["take", "undo", "redo"]
    collection: str
    step: str
    author: str
    #: Of an undo: its own action, and whether it leaves documents that were finished after the step.
    undo: str = ""
    spare_done: bool = False


@contextmanager
def under_way(project: Project, operation: Operation) -> Iterator[None]:
    """Keep an entry during the block. It stays behind if the process is killed, or interrupted with Ctrl+C."""
    path = _folder(project) / f"{operation.kind}-{operation.undo or operation.step}"
    path.parent.mkdir(exist_ok=True)
    with _locked(path) as file:
        file.truncate(0)
        json.dump(operation, file)
        file.flush()
        try:
            yield
        except Exception:
            path.unlink(missing_ok=True)
            raise
        path.unlink(missing_ok=True)


def interrupted(project: Project) -> Iterator[Operation]:
    """Each entry that was left behind. It is locked until the caller asks for the next, and is then removed."""
    for path in sorted(_folder(project).glob("*")):
        with suppress(BlockingIOError, FileNotFoundError), _locked(path, wait=False) as file:
            file.seek(0)
            try:
                operation = Operation(*json.load(file))
            except ValueError:  # It was never written, so nothing was changed.
                pass
            else:
                yield operation
            path.unlink()


def _folder(project: Project) -> Path:
    return project.state / "steps"


@contextmanager
def _locked(path: Path, *, wait: bool = True) -> Iterator[IO[str]]:
    while True:
        with path.open("a+" if wait else "r+", encoding="utf-8") as file:
            fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            if os.fstat(file.fileno()).st_nlink:  # Or its last holder has just removed it.
                yield file
                return
