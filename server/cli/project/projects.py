"""`init` and `add`."""

from pathlib import Path

import click

from server.cli.root import cli, counted, open_project, say
from server.tasks import TASKS


@cli.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.option("--data", metavar="EXISTING", type=Path, help="Use the data directory of an existing Brat.")
def init(folder: Path, data: Path | None) -> None:
    """Make a project in DIR."""
    from server.project import Project

    with Project.create(folder, data):
        say(f"Made the project {folder}. Next: brat-assist -C {folder} add NAME --task {'|'.join(TASKS)}")


@cli.command()
@click.argument("name")
@click.option(
    "--task",
    required=True,
    type=click.Choice([*TASKS]),
    help="Parallel text, Mongolian, or any one other language.",
)
def add(name: str, task: str) -> None:
    """Create the collection NAME, or adopt the folder of that name.

    Spans that are there count as human work. Nothing is suggested yet.
    """
    from server.adoption import add_collection

    collection, changed = add_collection(open_project(), name, task)
    for path, backup in changed.items():
        say(f"Added lines to {path}; the old file is {backup}" if backup else f"Wrote {path}")
    documents = counted(found := len(collection.documents()), "document")
    say(f"Added {collection.name}, with {documents} and the types {', '.join(collection.types())}.")
    if found:
        say("Mark those that are finished with `done`, so that they are learnt and exported. Then `serve`.")
    else:
        say(f"Put .txt files into {collection.folder}, or `import` them. Then `serve`.")
