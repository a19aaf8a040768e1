"""`release`."""

import time
from pathlib import Path

import click

from server.cli.root import cli, counted, open_project, progress_bar, say

_OUTPUT_HELP = "A .zip file, or else a folder, which `datasets.load_dataset` loads."


@cli.group()
def release() -> None:
    """Freeze the corpus under a version's name, and get it again."""


@release.command()
@click.argument("name")
@click.argument("version")
@click.option("--language", help="Its ISO 639 code, such as `ewo`, or its name.")
@click.option("--licence", "--license", help="Such as cc-by-4.0.")
@click.option("--split", "shares", metavar="80/10/10", help="For documents that have no split yet.")
@click.option("--output", "-o", metavar="PATH", type=Path, help=f"Also write it here. {_OUTPUT_HELP}")
def create(
    name: str, version: str, language: str | None, licence: str | None, shares: str | None, output: Path | None
) -> None:
    """Make a release of the done documents. Options that are left out are as in the release before."""
    from server.releases import publishing, store

    collection = open_project().collection(name)
    with progress_bar(name) as progress:
        made, notes = publishing.create_release(
            collection, version, language=language, licence=licence, shares=shares, progress=progress
        )
    for note in notes:
        say(note)
    contents = f"{counted(made.total('documents'), 'document')} and {counted(made.total('spans'), 'span')}"
    say(f"Released {collection.name} {version}, with {contents}, as {made.path}.")
    if output:
        say(f"Wrote {store.copy_out(collection, made, output)}.")


@release.command("list")
@click.argument("name")
def list_releases(name: str) -> None:
    """List the releases, the newest first, with the segments in each split."""
    from server.releases import store

    for each in (found := store.releases(open_project().collection(name))):
        sizes = ", ".join(f"{split} {counts['segments']:,}" for split, counts in each.splits.items())
        click.echo(f"{each.version:12}  {time.strftime('%Y-%m-%d %H:%M', time.localtime(each.time))}  {sizes}")
    if not found:
        say(f"There is none yet. Make one with `brat-assist release create {name} 1.0`.")


@release.command()
@click.argument("name")
@click.argument("version")
@click.option("--output", "-o", required=True, metavar="PATH", type=Path, help=_OUTPUT_HELP)
def get(name: str, version: str, output: Path) -> None:
    """Write a release again, byte for byte."""
    from server.releases import store

    collection = open_project().collection(name)
    say(f"Wrote {store.copy_out(collection, store.find(collection, version), output)}.")


@release.command()
@click.argument("name")
@click.argument("version")
def changes(name: str, version: str) -> None:
    """List what a release changed since the one before it."""
    from server.releases import store

    found = store.find(open_project().collection(name), version)
    for document, what in (changed := found.changes()):
        click.echo(f"{document}: {what}")
    say(f"{counted(len(changed), 'change')} since {found.previous}." if found.previous else "It is the first release.")
