"""`import` and `fetch`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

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
@click.option("--encoding", metavar="NAME", help="Of files that are not UTF-8, such as cp1251 or utf-16.")
@click.option(
    "--format",
    type=click.Choice(list(IMPORT_FORMATS)),
    help="What the files are, where their names and contents mislead.",
)
@click.option("--into", metavar="FOLDER", default="", help="A folder inside the collection for the new documents.")
def import_(name: str, paths: tuple[Path, ...], source: tuple[str, ...], target: tuple[str, ...], **rest: Any) -> None:
    """Add documents from files, folders or archives.

    It reads USFM, verse tables, line-aligned text, saved web pages, plain text, CoNLL, JSONL and Brat folders.
    Nothing is overwritten, and nothing is added twice.
    """
    from server.importing.importer import ImportOptions, import_files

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
        report = import_files(open_project().collection(name), paths, options, progress)
    _print_report(report, name)


@cli.command()
@click.argument("corpus", type=click.Choice(list(CORPORA)))
@click.option("--name", metavar="NAME", help="The collection; by default it is named after the corpus.")
@click.option("--from", "folder", metavar="DIR", type=Path, help="Use files that were downloaded already.")
def fetch(corpus: str, name: str | None, folder: Path | None) -> None:
    """Download a public corpus from its owners, and set up a collection with a trained model."""
    from server.importing import fetching
    from server.training.registry import training_outcome

    project, name = open_project(), name or corpus
    say(CORPORA[corpus].credit)
    with progress_bar(name) as progress:
        report, model = fetching.fetch(project, CORPORA[corpus], name, folder, progress)
    _print_report(report, name)
    say(f"{name}: {training_outcome(model) if model else 'the model in service has learnt everything that is done.'}")


def _print_report(report: "ImportReport", name: str) -> None:
    for note in report.notes:
        say(str(note))
    if report.repeated:
        say(f"Skipped {counted(report.repeated, 'repeated document')}: no text comes into {name} twice.")
    spans = f", with {counted(report.spans, 'span')}" if report.spans else ""
    done = f" Marked done: {report.done:,}." if report.done else ""
    say(f"Imported {counted(len(report.documents), 'document')} into {name}{spans}.{done}")
