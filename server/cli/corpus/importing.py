"""`import`, `imports` and `fetch`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ner.errors import UserError
from ner.messages import first_few
from server.cli.root import cli, counted, open_project, progress_bar, say
from server.formats import IMPORT_FORMATS
from server.importing.public_corpora import CORPORA

if TYPE_CHECKING:
    from server.importing.importer import ImportReport


@cli.command("import")
@click.argument("name")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=Path)
@click.option("--source", multiple=True, metavar="PATH", help="The source side. With a table as PATH, its column.")
@click.option("--target", multiple=True, metavar="PATH", help="The translation. With a table as PATH, its column.")
@click.option("--done", is_flag=True, help="Mark labelled documents done, which makes them training data.")
@click.option("--encoding", metavar="NAME", help="Such as cp1251, where the one that is detected is wrong.")
@click.option(
    "--format",
    type=click.Choice(list(IMPORT_FORMATS)),
    help="What the files are, where their names and contents mislead.",
)
@click.option("--into", metavar="FOLDER", default="", help="A folder inside the collection for the new documents.")
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="Correct a guess that --dry-run shows.")
@click.option("--separate", is_flag=True, help="Add likely duplicates and new versions as documents of their own.")
@click.option(
    "--predictions-of",
    "system",
    metavar="SYSTEM",
    help="The files hold this system's predictions for documents that are there. They become suggestions.",
)
@click.option(
    "--annotators", metavar="A,B,…", help="The files are CoNLL with a column of tags for each of these people."
)
@click.option("--dry-run", is_flag=True, help="Show what was understood and what would be left out. Store nothing.")
def import_(
    name: str,
    paths: tuple[Path, ...],
    source: tuple[str, ...],
    target: tuple[str, ...],
    settings: tuple[str, ...],
    system: str | None,
    annotators: str | None,
    dry_run: bool,
    **rest: Any,
) -> None:
    """Add documents from files, folders or archives.

    It reads Bibles, sheets, saved web pages, Word files, plain text, CoNLL, JSONL, Label Studio's JSON, WebAnno TSV
    and Brat folders.
    Nothing is added twice, and a new version of a document keeps the work on it. `imports` takes an import back.
    """
    from server.importing.importer import import_files, preview_import
    from server.importing.reading import ALL_FILES, ImportOptions

    if any("=" not in each for each in settings):
        raise click.UsageError("Write `--set KEY=VALUE`. `--dry-run` lists the keys.")
    if system is not None and not system.strip():
        raise click.UsageError("Give `--predictions-of` the name of the system.")
    if annotators is not None:
        if not annotators.strip():
            raise click.UsageError("Give `--annotators` a name for each column of tags, with commas between them.")
        settings += (f"annotators={annotators}",)
    rest |= {"corrections": {ALL_FILES: dict(each.split("=", 1) for each in settings)}, "system": system or ""}
    if source == target and not paths:  # One table holds both sides.
        paths, source, target = tuple(map(Path, source)), (), ()
    if not (paths or source or target):
        raise click.UsageError("Name the files or folders to import, or give `--source` and `--target`.")
    if not paths:
        options = ImportOptions([*map(Path, source)], [*map(Path, target)], **rest)
    elif len(source) > 1 or len(target) > 1 or any(Path(side).is_file() for side in (*source, *target)):
        raise click.UsageError("Give each file of a side its own `--source` or `--target`, or name their folder.")
    else:
        options = ImportOptions(source_column="".join(source), target_column="".join(target), **rest)
    with progress_bar(name) as progress:
        run = preview_import if dry_run else import_files
        report = run(open_project().collection(name), paths, options, progress)
    if dry_run:
        _print_preview(report, name, options.system)
    elif options.system:
        say("\n".join([*map(str, report.notes), f"Imported {_predictions(report, name)}."]))
    else:
        _print_report(report, name)


@cli.command()
@click.argument("name")
@click.option("--take-back", "number", type=int, metavar="NUMBER", help="Take back the import with this number.")
def imports(name: str, number: int | None) -> None:
    """List a collection's imports, or take one back.

    Its documents go into the bin, and those that it updated get their earlier text. A document that somebody has worked
    on since stays as it is.
    """
    from server.importing.taking_back import take_back

    collection = open_project().collection(name)
    if number is not None:
        say(" ".join(map(str, take_back(collection, number).sentences())))
        return
    rows = collection.ledger.imports.listed(collection.name)
    for row in rows:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(row.time))
        what = f"predictions of {row.system} for " * bool(row.system) + counted(row.documents, "document")
        click.echo(f"{row.id}  {when}  {what} from {first_few(row.files, 3)}{'  (taken back)' * row.taken_back}")
    if not rows:
        say(f"Nothing has been imported into {name}.")


@cli.command()
@click.argument("corpus", type=click.Choice(list(CORPORA)))
@click.option("--name", metavar="NAME", help="The collection; by default the corpus's name, or all parallel ones.")
@click.option("--from", "folder", metavar="DIR", type=Path, help="Use files that were downloaded already.")
def fetch(corpus: str, name: str | None, folder: Path | None) -> None:
    """Download a public corpus from its owners, and set up a collection with a trained model."""
    from server.importing import fetching
    from server.training.registry import training_outcome

    project = open_project()
    say(CORPORA[corpus].credit)
    for each in fetching.collections_for(project, corpus, name):
        with progress_bar(each) as progress:
            report, model = fetching.fetch(project, CORPORA[corpus], each, folder, progress)
        if report:
            _print_report(report, each)
        else:
            say(f"The lists are in {project.collection(each).lists}.")
        if model:
            say(f"{each}: {training_outcome(model)}")
        elif report:
            say(f"{each}: the model in service has learnt everything that is done.")


def _print_report(report: "ImportReport", name: str) -> None:
    say("\n".join(_outcome(report, name, "Skipped", "Imported")))


def _print_preview(report: "ImportReport", name: str, system: str) -> None:
    for guess, files in report.guesses:
        others = "; ".join(f"{value} ({label})" for value, label in guess.choices.items() if value != guess.value)
        shown = guess.choices.get(guess.value, guess.value) or "not clear"
        click.echo(f"{guess.question} of {first_few(files, 3)}: {shown}  [--set {guess.key}={guess.value or '…'}]")
        if others and guess.key != "format":
            click.echo(f"  or: {others}")
    if report.error:
        raise UserError(report.error)
    for document, segment, runs in report.samples:
        place = f"{document} {segment.reference} {segment.side}" if segment.reference else document
        click.echo(f"{place}: {''.join(f'[{kind} {words}]' if kind else words for words, kind in runs)}")
    if report.types:
        click.echo(f"Types: {', '.join(f'{kind} {count:,}' for kind, count in report.types.most_common())}.")
    lines = (
        [*map(str, report.notes), f"Would import {_predictions(report, name)}."]
        if system
        else _outcome(report, name, "Would skip", "Would import")
    )
    click.echo("\n".join([*lines, "Nothing was stored."]))


def _outcome(report: "ImportReport", name: str, skipped: str, imported: str) -> list[str]:
    lines = [*map(str, report.notes)]
    if report.repeated:
        lines.append(f"{skipped} {counted(report.repeated, 'repeated document')}: no text comes into {name} twice.")
    versions = f" and {counted(len(report.updated), 'new version')}" if report.updated else ""
    spans = f", with {counted(report.spans, 'span')}" if report.spans else ""
    done = f" Marked done: {report.done:,}." if report.done else ""
    return [*lines, f"{imported} {counted(len(report.documents), 'document')}{versions} into {name}{spans}.{done}"]


def _predictions(report: "ImportReport", name: str) -> str:
    documents = counted(len(report.updated), "document")
    return f"{counted(report.spans, 'prediction')} as suggestions for {documents} of {name}"
