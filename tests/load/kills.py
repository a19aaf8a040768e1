"""Killing the sidecar, the trainer or Brat while a team works, and checking what is left. Linux only."""

import contextlib
import os
import random
import signal
import time
from collections import Counter
from collections.abc import Iterable
from itertools import product
from pathlib import Path

from server.project import Project
from server.sets.names import own_copy_name
from tests.load.team import COLLECTION, Team
from tests.serving import eventually

#: How many seconds a process has to recover.
_PATIENCE = 120
#: What each child's command line holds.
_CHILDREN = {"brat": b"host/worker.py", "trainer": b"server.training.worker"}
VICTIMS = ("sidecar", *_CHILDREN)


def kill_each(team: Team, victims: Iterable[str]) -> Counter[str]:
    """Kill each in turn. Only the sidecar is started again by us. Returns the faults that were found."""
    faults: Counter[str] = Counter()
    left, chance = list(victims), random.Random(0)
    while True:
        with team.running(team.sidecar()) as (url, process):
            faults.update(_ledger_faults(team, url))
            if not left:
                models, edits = team.count_rows("models"), team.acknowledged()
                with team.working(url, (0, 0.1)):
                    eventually(lambda: team.count_rows("models") > models and team.acknowledged() > edits, _PATIENCE)  # noqa: B023
                return faults
            while left and process.returncode is None:
                victim, refused = left.pop(0), team.refused()
                with team.working(url, (0, 0.05)):
                    time.sleep(chance.uniform(0.1, 0.8))
                    if victim == "sidecar":
                        process.kill()
                        process.wait()
                    else:
                        eventually(lambda: _kill_child(process.pid, _CHILDREN[victim]), _PATIENCE)  # noqa: B023
                        time.sleep(0.1)
                faults.update(_file_faults(team))
                if victim != "sidecar":
                    faults.update(["an edit failed"] * (team.refused() - refused))
                    faults.update(_ledger_faults(team, url))


def _kill_child(parent: int, words: bytes) -> bool:
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        for listing in Path(f"/proc/{parent}/task").glob("*/children"):
            for child in listing.read_text().split():
                if words in Path(f"/proc/{child}/cmdline").read_bytes():
                    os.kill(int(child), signal.SIGKILL)
                    return True
    return False


def _file_faults(team: Team) -> Iterable[str]:
    team.lost()
    for document in (*team.documents, *team.copies()):
        annotations, text = team.annotations(document), (team.folder / f"{document}.txt").read_text()
        readable = all(line.type and line.raw.endswith("\n") for line in annotations.lines)
        unique = len({line.id for line in annotations.lines}) == len(annotations.lines)
        fitting = (
            all(line.fits(text) for line in annotations.entities.values())
            and annotations.suggested <= annotations.entities.keys()
        )
        if not (readable and unique and fitting):
            yield "an invalid file"


def _ledger_faults(team: Team, url: str) -> Iterable[str]:
    """The running sidecar must bring the ledger to agree with the files, with no help."""
    with Project(team.root) as project:

        def agrees(document: str) -> bool:
            row = project.ledger.documents.find(COLLECTION, document)
            content = (team.folder / f"{document}.ann").read_bytes()
            return row is not None and (row.content, row.intended) == (content, None)

        # No scan reads a copy: it is brought up to date when its annotator next opens it.
        for person, document in product((*team.annotators, *team.viewers), team.documents):
            if own_copy_name(document, person.name) in team.copies():
                person.view(url, document)
        eventually(lambda: all(map(agrees, (*team.documents, *team.copies()))), _PATIENCE)
        if project.ledger.documents._database.value("PRAGMA integrity_check") != "ok":
            yield "a damaged ledger"
        if project.ledger.documents._database.value("SELECT count(*) FROM documents WHERE lost"):
            yield "a report of lost work"
