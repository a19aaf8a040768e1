"""`check`."""

import json
from typing import TYPE_CHECKING

import click

from server.cli.root import cli, counted, open_project, progress_bar, say

if TYPE_CHECKING:
    from server.project import Collection


@cli.command()
@click.argument("name", required=False)
@click.option("--repair", "repairing", is_flag=True, help="First move spans that no longer fit back onto their words.")
@click.option("--against", metavar="OTHER", help="Compare with a second annotator's copy: a collection or a folder.")
@click.option("--json", "as_json", is_flag=True, help="A line of JSON for each finding.")
def check(name: str | None, repairing: bool, against: str | None, as_json: bool) -> None:
    """Audit a collection, or all of them.

    The exit status is 1 if there are errors, and 0 if there are only warnings.
    """
    from server.quality.check import check, with_edits_merged

    project = open_project()
    if against is not None:
        if name is None or repairing or as_json:
            raise click.UsageError("`--against` needs a collection's NAME, and takes no other option.")
        _compare(project.collection(name), against)
        return
    findings = []
    for collection in [project.collection(name)] if name else project.collections.values():
        if repairing:
            _repair(collection)
        with progress_bar(collection.name) as progress:
            findings += check(collection, progress)
    repairable = sum(finding.repairable for finding in findings)
    findings = findings if as_json else with_edits_merged(findings)
    for finding in findings:
        level = "error" if finding.is_error else "warning"
        line = f"{finding.file}:{finding.line or 1}: {level}: {finding.message}"
        click.echo(
            json.dumps({**finding._asdict(), "level": level}, default=str) if as_json else line.encode(errors="replace")
        )
    errors = sum(finding.is_error for finding in findings)
    say(f"Found {counted(errors, 'error')} and {counted(len(findings) - errors, 'warning')}.")
    if repairable:
        say(f"`brat-assist check {f'{name} ' if name else ''}--repair` moves {counted(repairable, 'span')} back.")
    if errors:
        raise SystemExit(1)


def _repair(collection: "Collection") -> None:
    from server.quality.repair import repair

    with progress_bar(collection.name) as progress:
        report = repair(collection, progress=progress)
    for message in report.left + report.refusals:
        say(message)
    say(f"{collection.name}: moved {counted(report.moved, 'span')} in {counted(report.documents, 'document')}.")


def _compare(collection: "Collection", other: str) -> None:
    from ner.evaluation.scores import total
    from server.quality.comparison import compare

    found = compare(collection, other)
    for document, line, *sides in found.mismatches:
        ours, theirs = (", ".join(f"{kind} “{words}”" for words, kind in side) or "nothing" for side in sides)
        click.echo(f"{collection.name}/{document}.txt:{line}: {ours} here, {theirs} there")
    click.echo(f"{'type':24} {'here':>6} {'there':>6} {'both':>6} {'F1':>6}")
    for kind, score in (*found.scores.items(), ("all", total(found.scores))):
        click.echo(f"{kind:24} {score.gold:6} {score.predicted:6} {score.correct:6} {score.f1:6.1f}")
    for document, why in found.skipped.items():
        say(f"Skipped {document}: {why}")
    say(f"Compared {counted(found.documents, 'document')}.")
