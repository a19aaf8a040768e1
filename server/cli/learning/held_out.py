"""`testset`."""

import click

from server.cli.root import cli, counted, open_project, say


@cli.command("testset")
@click.argument("name")
@click.argument("patterns", metavar="[DOCUMENT]...", nargs=-1)
@click.option("--pin/--unpin", default=None, help="Without DOCUMENT: pin the test split, or unpin all.")
def held_out_documents(name: str, patterns: tuple[str, ...], pin: bool | None) -> None:
    """List or change the pinned test set, which no model learns from and on which every model is scored.

    A DOCUMENT is a document or a folder in the collection. A * in it stands for any letters.
    """
    from server.releases.pinning import change_test_set
    from server.training import held_out

    if patterns and pin is None:
        raise click.UsageError("Say what to do with them: --pin or --unpin.")
    collection = open_project().collection(name)
    if pin is not None:
        change_test_set(collection, patterns, pin=pin)
    names = held_out.pinned_names(collection)
    if pin is None:
        click.echo("".join(f"{each}\n" for each in names), nl=False)
    say(f"The test set of {collection.name} has {counted(len(names), 'document')}.")
    if pin:
        say(f"`brat-assist train {collection.name}` makes a model without them, and `models` shows its score.")
