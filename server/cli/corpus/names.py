"""`names`."""

import click

from server.cli.root import cli, counted, open_project, say


@cli.command()
@click.argument("name")
@click.argument("words", metavar="[WORDS]...", nargs=-1)
@click.option("--type", "kind", metavar="TYPE", help="Give the WORDS this type.")
@click.option("--not-a-name", is_flag=True, help="Say that the WORDS are no names.")
@click.option("--forget", is_flag=True, help="Take back what was said of the WORDS.")
@click.option("--answered", is_flag=True, help="List the answers given so far instead.")
def names(name: str, words: tuple[str, ...], kind: str | None, not_a_name: bool, forget: bool, answered: bool) -> None:
    """List the source's names that nobody has labelled, or give them types.

    Both sides of the parallel text then get suggestions wherever such a name stands. The list has the commonest
    first, with its count and first place, and last those that a word list knows. Quote a name of several words:

    \b
    brat-assist names verses --type Person Paul "John Mark"
    """
    from server.documents import scanning
    from server.suggestions import untyped_names
    from server.suggestions.typed_names import typed_names

    answers = bool(kind) + not_a_name + forget
    if answers != bool(words) or answered + answers > 1:
        raise click.UsageError("Give names with one of --type, --not-a-name and --forget, or give neither.")
    collection = open_project().collection(name)
    untyped_names.parallel_task(collection)
    scanning.scan(collection)
    if words:
        for absent in untyped_names.type_entered_names(collection, words, None if forget else kind or ""):
            say(f"“{absent}” stands nowhere in {collection.name} yet. If it is a typo, take it back with `--forget`.")
        say(f"Saved {counted(len(words), 'answer')}. `serve` follows at once; without it, run `brat-assist suggest`.")
    elif answered:
        for each, its_type in typed_names(collection).items():
            click.echo(f"{each}\t{its_type or '(not a name)'}")
    else:
        found = untyped_names.waiting_names(collection)
        for first in found:
            click.echo(f"{first.count}\t{first.name}\t{first.document} {first.reference}".rstrip())
        say(f"{counted(len(found), 'name')} without a type.")
