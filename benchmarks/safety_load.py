"""Edits lost under load: behind `serve`, in stock Brat, and in stock Brat with `serve --watch-only` beside it.

python -m benchmarks.safety_load [serve|overlap|stock|watch ...]
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.harness import report
from tests.load.team import Team

_CROWD = {"annotators": 20, "viewers": 20, "documents": 4}
_EDITS = 5000


def _serve(root: Path) -> None:
    team = Team(root, **_CROWD)
    with team.running(team.sidecar()) as (url, _):
        team.work(url, _EDITS)
    _report_edits("serve", team, "0")
    _report_sidecar("serve", team)


def _overlap(root: Path) -> None:
    team = Team(root, **_CROWD, overlap=0.5)
    with team.running(team.sidecar()) as (url, _):
        team.work(url, _EDITS)
    _report_edits("overlap", team, "0")
    _report_sidecar("overlap", team)
    report("overlap: spans of others in a copy", f"{team.leaked()} in {len(team.copies())} copies", target="0")


def _stock(root: Path) -> None:
    team = Team(root, **_CROWD)
    with team.running(team.stock_brat()) as (url, _):
        team.work(url, _EDITS)
    _report_edits("stock Brat", team)


def _watch(root: Path) -> None:
    """One annotator to a document, so that Brat alone loses nothing. The pauses just leave us time to write."""
    team = Team(root, annotators=8, viewers=0, documents=8, shared=False)
    with team.running(team.sidecar("--watch-only")), team.running(team.stock_brat()) as (url, _):
        team.work(url, 2000, pause=(0.1, 0.6))
    _report_edits("watch-only", team, "0")
    _report_sidecar("watch-only", team)
    report("watch-only: writes of ours that Brat undid", str(team.count_rows("snapshots WHERE cause = 'lost'")))
    emptied = team.count_rows("snapshots WHERE cause = 'lost' AND length(content) <= 8")
    report("watch-only: saves in progress that were taken for an emptied file", str(emptied), target="0")


def _report_edits(what: str, team: Team, target: str = "") -> None:
    report(f"{what}: acknowledged edits lost", f"{team.lost():,} of {team.acknowledged():,}", target=target)
    report(f"{what}: edits that failed", f"{team.refused():,}")


def _report_sidecar(what: str, team: Team) -> None:
    report(f"{what}: rewrites of those documents, models trained", f"{team.rewrites():,}, {team.count_rows('models')}")
    deletions = sum(each.deletions.total() for each in team.annotators)
    missed, invented = team.misread_deletions()
    report(f"{what}: deletions missing from the ledger, invented", f"{missed} of {deletions:,}, {invented}")


def main() -> None:
    runs = {"serve": _serve, "overlap": _overlap, "stock": _stock, "watch": _watch}
    for name in sys.argv[1:] or runs:
        with tempfile.TemporaryDirectory() as folder:
            runs[name](Path(folder))


if __name__ == "__main__":
    main()
