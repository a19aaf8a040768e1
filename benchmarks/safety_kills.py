"""SIGKILL the sidecar, the trainer or Brat at random moments while a team works, and check what is left. Linux only.

python -m benchmarks.safety_kills [KILLS]
"""

import contextlib
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmarks.harness import report
from benchmarks.safety_load import count, misread_deletions
from benchmarks.safety_team import COLLECTION, Team
from server.project import Project

#: What each child's command line holds.
_CHILDREN = {"brat": b"host.py", "trainer": b"server.training.worker"}
VICTIMS = ("sidecar", *_CHILDREN)


def survive(team: Team, victims: Iterable[str]) -> Counter[str]:
    """Kill each in turn. Only the sidecar is started again by us. Returns the faults that were found."""
    faults: Counter[str] = Counter()
    left, chance = list(victims), random.Random(0)
    while True:
        with team.running(team.sidecar()) as (url, process):
            faults.update(_ledger_faults(team))
            if not left:
                models, edits = count(team, "models"), team.acknowledged()
                with team.working(url, (0, 0.1)):
                    _wait(lambda: count(team, "models") > models and team.acknowledged() > edits)  # noqa: B023
                return faults
            while left and process.returncode is None:
                victim, refused = left.pop(0), sum(each.refused for each in team.annotators)
                with team.working(url, (0, 0.05)):
                    time.sleep(chance.uniform(0.1, 0.8))
                    if victim == "sidecar":
                        process.kill()
                        process.wait()
                    else:
                        _wait(lambda: _kill_child(process.pid, _CHILDREN[victim]))  # noqa: B023
                        time.sleep(0.1)
                faults.update(_file_faults(team))
                if victim != "sidecar":
                    faults.update(["an edit failed"] * (sum(each.refused for each in team.annotators) - refused))
                    faults.update(_ledger_faults(team))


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
    for document in team.documents:
        marks, text = team.marks(document), (team.folder / f"{document}.txt").read_text()
        readable = all(line.type and line.raw.endswith("\n") for line in marks.lines)
        unique = len({line.id for line in marks.lines}) == len(marks.lines)
        fitting = all(line.fits(text) for line in marks.entities.values()) and marks.suggested <= marks.entities.keys()
        if not (readable and unique and fitting):
            yield "an invalid file"


def _ledger_faults(team: Team) -> Iterable[str]:
    """The running sidecar must bring the ledger to agree with the files, with no help."""
    with Project(team.root) as project:

        def agrees(document: str) -> bool:
            record = project.ledger.documents.find(COLLECTION, document)
            content = (team.folder / f"{document}.ann").read_bytes()
            return record is not None and (record.content, record.intended) == (content, None)

        _wait(lambda: all(map(agrees, team.documents)))
        if project.ledger.documents._database.value("PRAGMA integrity_check") != "ok":
            yield "a damaged ledger"
        if project.ledger.documents._database.value("SELECT count(*) FROM documents WHERE lost"):
            yield "a report of lost work"


def _wait(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("The sidecar did not recover.")
        time.sleep(0.03)


def main() -> None:
    victims = random.Random(0).choices(VICTIMS, k=int(sys.argv[1]) if sys.argv[1:] else 200)
    with tempfile.TemporaryDirectory() as folder:
        team = Team(Path(folder), annotators=4, viewers=1, documents=3)
        faults = survive(team, victims)
        report("kills: " + ", ".join(f"{victims.count(each)} {each}" for each in VICTIMS), str(len(victims)))
        report("acknowledged edits lost", f"{team.lost()} of {team.acknowledged():,}", target="0")
        report("faults in the files or the ledger", str(dict(faults) or 0), target="0")
        report("deletions missing from the ledger, invented", "{}, {}".format(*misread_deletions(team)), target="0, 0")
        report("rewrites of those documents, models trained", f"{team.rewrites():,}, {count(team, 'models')}")


if __name__ == "__main__":
    main()
