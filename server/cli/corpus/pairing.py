"""`pair`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from server.cli.root import cli, open_project, progress_bar, say

if TYPE_CHECKING:
    from server.project import Collection
    from server.quality.pairing import Plan


@cli.command()
@click.argument("path")
@click.option("--source", multiple=True, type=click.Path(path_type=Path), help="Take the sources from these files.")
@click.option(
    "--apply", "applies", is_flag=True, help="Change the collection. Without it, the changes are only listed."
)
@click.option("--shift", type=int, help="In one document, move the sources this many verses down, or up if negative.")
@click.option("--from", "first", metavar="VERSE", help="The number at which the first source to move stands.")
@click.option(
    "--to", "last", metavar="VERSE", help="The last verse to get another source. By default, the last of all."
)
def pair(
    path: str, source: tuple[Path, ...], applies: bool, shift: int | None, first: str | None, last: str | None
) -> None:
    """Give verses their right sources, keeping the work on the translation.

    PATH is a collection, or with --shift one of its documents:

    \b
    brat-assist pair verses --source english-usfm/ --apply
    brat-assist pair verses/PSA-003 --shift 1 --from 1
    """
    from server.quality import pairing

    project = open_project()
    collection, name = project.locate(path.removesuffix(".txt")) or (project.collection(path), "")
    if bool(name) != bool(shift) or (source if name else first or last):
        raise click.UsageError("Give a collection, perhaps with --source; or a document with --shift, --from and --to.")
    if shift:
        plan = _plan_shift(collection, name, shift, first, last)
    else:
        with progress_bar(collection.name) as progress:
            plan = pairing.plan_pairing(collection, source, progress)
    for note in plan.notes:
        say(note)
    if not (plan.texts and (applies or shift)):
        say(f"{plan.summary}{' Nothing was changed: add `--apply`.' * bool(plan.texts)}")
        return
    outcome = pairing.apply_plan(collection, plan)
    for message in outcome.messages:
        say(message)
    if outcome.refusals:
        raise SystemExit(1)
    say("`serve` follows at once; without it, run `brat-assist suggest`.")


def _plan_shift(collection: "Collection", name: str, shift: int, first: str | None, last: str | None) -> "Plan":
    from server.quality import pairing

    document = pairing.read_document(collection, name)
    verses = pairing.editable_verses(collection, document)
    translated = [index for index, verse in enumerate(verses) if verse.target]
    numbers = [verses[index].reference for index in translated]
    for number in {first, last} - {None, *numbers}:
        raise click.UsageError(f"{name} has no verse {number}. Its verses are {', '.join(numbers)}.")
    start = numbers.index(first) if first else 0
    # Moved up from the top, the first sources have no verse to go to.
    start = max(start, -shift)
    if not start < len(translated) > start + shift:
        raise click.UsageError(f"{name} has too few verses for that shift.")
    source = next((index for index in range(translated[start], len(verses)) if verses[index].source), len(verses))
    end = translated[numbers.index(last)] if last else len(verses) - 1
    return pairing.plan_shift(collection, document, translated[start + shift], source, end)
