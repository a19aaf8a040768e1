"""Edits lost under load: behind `serve`, in stock Brat, and in stock Brat with `serve --watch-only` beside it.

python -m benchmarks.safety_load [serve|stock|watch ...]
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.harness import report
from benchmarks.safety_team import COLLECTION, Team
from server.documents import scanning
from server.project import Project

_CROWD = {"annotators": 20, "viewers": 20, "documents": 4}
_EDITS = 5000


def work(team: Team, url: str, edits: int, pause: tuple[float, float] = (0, 0.5)) -> None:
    """Until so many edits are acknowledged, or as many have failed."""
    with team.working(url, pause):
        while max(team.acknowledged(), sum(each.refused for each in team.annotators)) < edits:
            time.sleep(0.1)


def misread_deletions(team: Team) -> tuple[int, int]:
    """How many acknowledged deletions the ledger lacks, and how many it holds that nobody asked for."""
    asked = sum((each.deletions_asked for each in team.annotators), Counter())
    acknowledged = sum((each.deletions for each in team.annotators), Counter())
    sql = "SELECT name, entity FROM decisions JOIN documents ON documents.id = document WHERE kind = 'rejected'"
    with Project(team.root) as project:
        scanning.scan(project.collection(COLLECTION))
        recorded = Counter(map(tuple, project.ledger.documents._database.query(sql)))
    return (acknowledged - recorded).total(), (recorded - asked).total()


def count(team: Team, rows: str) -> int:
    with Project(team.root) as project:
        return project.ledger.documents._database.value(f"SELECT count(*) FROM {rows}")


def _serve(root: Path) -> None:
    team = Team(root, **_CROWD)
    with team.running(team.sidecar()) as (url, _):
        work(team, url, _EDITS)
    _report_edits("serve", team, "0")
    _report_sidecar("serve", team)


def _stock(root: Path) -> None:
    team = Team(root, **_CROWD)
    with team.running(team.stock_brat()) as (url, _):
        work(team, url, _EDITS)
    _report_edits("stock Brat", team)


def _watch(root: Path) -> None:
    """One annotator to a document, so that Brat alone loses nothing. The pauses just leave us time to write."""
    team = Team(root, annotators=8, viewers=0, documents=8, shared=False)
    with team.running(team.sidecar("--watch-only")), team.running(team.stock_brat()) as (url, _):
        work(team, url, 2000, pause=(0.1, 0.6))
    _report_edits("watch-only", team, "0")
    _report_sidecar("watch-only", team)
    report("watch-only: writes of ours that Brat undid", str(count(team, "snapshots WHERE cause = 'lost'")))
    emptied = count(team, "snapshots WHERE cause = 'lost' AND length(content) <= 8")
    report("watch-only: saves in progress that were taken for an emptied file", str(emptied), target="0")


def _report_edits(what: str, team: Team, target: str = "") -> None:
    report(f"{what}: acknowledged edits lost", f"{team.lost():,} of {team.acknowledged():,}", target=target)
    report(f"{what}: edits that failed", f"{sum(each.refused for each in team.annotators):,}")


def _report_sidecar(what: str, team: Team) -> None:
    report(f"{what}: rewrites of those documents, models trained", f"{team.rewrites():,}, {count(team, 'models')}")
    deletions = sum(each.deletions.total() for each in team.annotators)
    missed, invented = misread_deletions(team)
    report(f"{what}: deletions missing from the ledger, invented", f"{missed} of {deletions:,}, {invented}")


def main() -> None:
    runs = {"serve": _serve, "stock": _stock, "watch": _watch}
    for name in sys.argv[1:] or runs:
        with tempfile.TemporaryDirectory() as folder:
            runs[name](Path(folder))


if __name__ == "__main__":
    main()
