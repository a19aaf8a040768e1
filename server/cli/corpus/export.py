"""`export`."""

from pathlib import Path
from typing import Any

import click

from server.cli.root import cli, counted, open_project, progress_bar, say
from server.formats import EXPORT_FORMATS


@cli.command()
@click.argument("name")
@click.option(
    "--format",
    required=True,
    type=click.Choice([*EXPORT_FORMATS, "tagger"]),
    help=" ".join(f"`{name}`: {each.description}." for name, each in EXPORT_FORMATS.items())
    + " `tagger`: The model with its lists, for `tag` and Python programs.",
)
@click.option("--output", "-o", required=True, metavar="PATH", type=Path, help="A file; for brat or --split, a folder.")
@click.option(
    "--scheme",
    type=click.Choice(["bio2", "bioes", "bilou"], case_sensitive=False),
    default="bio2",
    help="Of tags. spaCy reads bio2 and bilou; seqscore and seqeval read all three.",
)
@click.option("--tokens", is_flag=True, help="JSONL with tokens and tags, as Hugging Face `datasets` loads it.")
@click.option("--side", type=click.Choice(["target", "source"]), default="target", help="Of parallel text.")
@click.option("--include-pending", is_flag=True, help="Silver data: all documents, with their pending suggestions.")
@click.option(
    "--split",
    metavar="[80/10/10]",
    is_flag=False,
    flag_value="80/10/10",
    default="",
    help="Write train, dev and test sets, with these percentages of the documents.",
)
def export(name: str, output: Path, **options: Any) -> None:
    """Write the done documents as a corpus, or the model as a tagger file, with a card beside it."""
    from server.exporting.exporter import ExportOptions, export

    collection, chosen = open_project().collection(name), ExportOptions(**options)
    if chosen.is_tagger():
        from server.tagger.packing import export_tagger

        written = export_tagger(collection, output)
        say(f"Exported the tagger to {written.path}. Its card is in it, and in {written.card}.")
        return
    with progress_bar(name) as progress:
        report = export(collection, chosen, output, progress)
    for note in report.notes:
        say(str(note))
    contents = f"{counted(report.segments, 'segment')} and {counted(report.spans, 'span')}"
    say(f"Exported {counted(report.documents, 'document')}, with {contents}, to {report.path}.")
    say(f"The data card is {report.card}.")
