"""SIGKILL the sidecar, the trainer or Brat at random moments while a team works, and check what is left. Linux only.

python -m benchmarks.safety_kills [KILLS [OVERLAP_SHARE]]
"""

import random
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import report
from tests.load.kills import VICTIMS, kill_each
from tests.load.team import Team


def main() -> None:
    victims = random.Random(0).choices(VICTIMS, k=int(sys.argv[1]) if sys.argv[1:] else 200)
    with tempfile.TemporaryDirectory() as folder:
        team = Team(
            Path(folder), annotators=4, viewers=1, documents=3, overlap=float(sys.argv[2]) if sys.argv[2:] else 0
        )
        faults = kill_each(team, victims)
        report("kills: " + ", ".join(f"{victims.count(each)} {each}" for each in VICTIMS), str(len(victims)))
        report("acknowledged edits lost", f"{team.lost()} of {team.acknowledged():,}", target="0")
        report("spans of others in a copy", f"{team.leaked()} in {len(team.copies())} copies", target="0")
        report("faults in the files or the ledger", str(dict(faults) or 0), target="0")
        report("deletions missing from the ledger, invented", "{}, {}".format(*team.misread_deletions()), target="0, 0")
        report("rewrites of those documents, models trained", f"{team.rewrites():,}, {team.count_rows('models')}")


if __name__ == "__main__":
    main()
