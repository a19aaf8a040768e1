"""`suggest`, `done` and `status`."""

import json
from itertools import islice
from typing import Any

import click

from server.cli.root import cli, counted, left_out_lines, open_project, progress_bar, say, say_left_out

_PROBLEMS_SHOWN = 10
_NO_COLLECTION = "The project has no collection. Add one with `brat-assist add`."


@cli.command()
@click.argument("name", required=False)
def suggest(name: str | None) -> None:
    """Record decisions, learn, and write suggestions, once.

    Without NAME, for every collection.
    """
    from ner.errors import UserError
    from server.suggestions.passes import suggest_once
    from server.training.registry import training_outcome

    project = open_project()
    if not project.collections:
        raise click.ClickException(_NO_COLLECTION)
    failed = False
    for collection in [project.collection(name)] if name else project.collections.values():
        try:
            with progress_bar(collection.name) as progress:
                result = suggest_once(collection, progress)
        except UserError as error:
            say(f"Error: {error}")
            failed = True
            continue
        if result.model:
            say(f"{collection.name}: {training_outcome(result.model)}")
        say_left_out(collection)
        missed = f"; {result.failed:,} could not be" if result.failed else ""
        say(f"{collection.name}: {counted(result.written, 'document')} rewritten{missed}.")
        if collection.task.is_parallel:
            counts = collection.ledger.documents.counts(collection.name)
            if counts.documents and not counts.spans + counts.pending:
                say(f"There is no name to project yet. Give some a type with `brat-assist names {collection.name}`.")
        failed |= bool(result.failed)
    project.ledger.back_up()
    if failed:
        raise SystemExit(1)


@cli.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--accept", is_flag=True, help="Accept the suggestions that are still pending.")
@click.option("--reject", is_flag=True, help="Reject them.")
@click.option("--undo", is_flag=True, help="Reopen them instead. What Done accepted or rejected is pending again.")
def done(paths: tuple[str, ...], accept: bool, reject: bool, undo: bool) -> None:
    """Mark documents done, so that they are learnt from and exported.

    A PATH is a collection, or a folder or document in one: NAME/FOLDER/DOCUMENT.
    """
    from server.annotation.finishing import finish_all, reopen_all

    if accept + reject + undo > 1:
        raise click.UsageError("Give only one of --accept, --reject and --undo.")
    project = open_project()
    if undo:
        say(f"Reopened {counted(reopen_all(project, paths), 'document')}.")
    else:
        finished = finish_all(project, paths, "accept" if accept else "reject" if reject else None)
        say(f"Marked {counted(finished, 'document')} done.")


@cli.command()
@click.option("--json", "as_json", is_flag=True, help="For programs, with every problem listed.")
def status(as_json: bool) -> None:
    """Show each collection's progress, model and problems."""
    from server.documents import scanning
    from server.status import collection_status

    found = {}
    for name, collection in open_project().collections.items():
        scanning.scan(collection)
        found[name] = collection_status(collection)
    if as_json:
        click.echo(json.dumps({"collections": found}, ensure_ascii=False, indent=2, default=str))
    else:
        text = "\n\n".join(_format_status(name, status) for name, status in found.items())
        click.echo(text or _NO_COLLECTION)


def _format_status(name: str, status: dict[str, Any]) -> str:
    model, problems = status["model"], status["problems"]
    about = f"version {model['version']}, from {counted(model['documents'], 'done document')}" if model else "none yet"
    about += f"; F1 {status['f1']} on the latest documents, before learning them" if status["f1"] is not None else ""
    rows = {
        "done": f"{status['done']:,} of {counted(status['documents'], 'document')}",
        "gold": f"{status['gold']:,}" if status["left_out"] else "",
        "spans": f"{status['spans']:,} by people, {status['pending']:,} pending, {status['unsure']:,} unsure",
        "decisions": ", ".join(f"{count:,} {kind}" for kind, count in status["decisions"].items()),
        "model": about + ("" if status["auto_train"] else "; automatic training is paused"),
        "roll-back": "holds until `models --lift`" * status["rolled_back"],
        "held back": status["held_back"],
        "next": ", ".join(status["next"]),
    }
    lines = [f"{name} ({status['task']})", *(f"  {label:10} {value}" for label, value in rows.items() if value)]
    lines += [f"  {'left out':10} {line}" for line in left_out_lines(status["left_out"])]
    places: dict[str, list[str]] = {}
    for problem in problems:
        line = f":{problem['line']}" if problem["line"] else ""
        places.setdefault(str(problem["message"]), []).append(f"{problem['file']}{line}")
    for message, (first, *others) in islice(places.items(), _PROBLEMS_SHOWN):
        lines.append(f"  {'problem':10} {first}{f' and {len(others):,} more' if others else ''}: {message}")
    if len(problems) > min(len(places), _PROBLEMS_SHOWN):
        lines.append(f"  {'':10} `brat-assist check {name}` lists all {len(problems):,}")
    return "\n".join(lines)
