"""`history`."""

import json
import time
from functools import partial
from typing import TYPE_CHECKING

import click

from server.cli.root import cli, open_project, say

if TYPE_CHECKING:
    from brat_plugin.standoff import Line
    from server.annotation.history import Change

_LINES_SHOWN = 10
_CAUSES = {
    "found": "as it was found",
    "edit": "edited",
    "review": "reviewed",
    "done": "marked done",
    "reopen": "reopened",
    "undo": "undid a change",
    "restore": "restored an earlier state",
    "repair": "moved spans with the text",
    "merge": "merged the annotators' work",
    "lost": "the file was cut short or set back",
}


@cli.command()
@click.argument("path", metavar="DOC")
@click.option("--restore", type=int, metavar="N", help="Put the document back as it was after change N.")
@click.option("--undo", type=int, metavar="N", help="Take back change N alone, and keep what was done since.")
@click.option("--dismiss", is_flag=True, help="Stop reporting that work vanished from the file.")
@click.option("--json", "as_json", is_flag=True, help="For programs, with every line of each change.")
def history(path: str, restore: int | None, undo: int | None, dismiss: bool, as_json: bool) -> None:
    """List who changed a document and when, or take changes back.

    DOC is NAME/DOCUMENT. Restoring and undoing are changes too, so nothing is lost by trying them.
    """
    from server.annotation import history as document_history
    from server.annotation.finishing import locate
    from server.documents.locking import LockedDocument, change_document, lock_document
    from server.quality.removals import accept_removal

    if (restore is not None) + (undo is not None) + dismiss + as_json > 1:
        raise click.UsageError("Give only one of --restore, --undo, --dismiss and --json.")
    collection, name = locate(open_project(), path)
    if not name:
        raise click.UsageError(f"`{path}` is a collection. Name a document in it: {collection.name}/DOCUMENT.")
    if restore is not None:
        document_history.restore_step(collection, name, restore, "")
        say(f"Restored {path} as it was after change {restore}.")
    elif undo is not None:
        left = change_document(collection, name, partial(document_history.undo, snapshot=undo, author="")).left
        say(f"Took back change {undo} of {path}." + f" Changed since, and so left: {', '.join(left)}." * bool(left))
    elif dismiss:
        change_document(collection, name, LockedDocument.dismiss_loss)
        accept_removal(collection, name)
        say(f"{path} is no longer reported.")
    else:
        with lock_document(collection, name) as locked:
            changes, lost = document_history.changes(locked), locked.record.lost
        click.echo(
            json.dumps(list(map(_change_to_json, changes)), indent=1)
            if as_json
            else "\n".join(map(_format_change, changes))
        )
        if lost:
            say(f"Human work has vanished from this file. `--restore {lost}` brings it back; `--dismiss` accepts that.")


def _change_to_json(change: "Change") -> dict[str, object]:
    lines = {key: [line.content for line in getattr(change, key)] for key in ("removed", "added")}
    return change._asdict() | lines | {"undone": bool(change.undone)}


def _format_change(change: "Change") -> str:
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(change.time))
    what = "edited the text" if change.edits_text and change.cause != "undo" else _CAUSES[change.cause]
    head = f"{change.id:6}  {when}  {change.author or '-'}  {what}{' (undone)' * change.undone}"
    lines = [f"- {_format_line(line)}" for line in change.removed] + [
        f"+ {_format_line(line)}" for line in change.added
    ]
    if len(lines) > _LINES_SHOWN + 1:
        lines[_LINES_SHOWN:] = [f"and {len(lines) - _LINES_SHOWN:,} more lines"]
    return "\n          ".join([head, *lines])


def _format_line(line: "Line") -> str:
    """A line of the `.ann`, with its control characters replaced."""
    words = line.content.replace("\t", "  ").encode(errors="replace").decode()
    return "".join("\ufffd" if each < " " or "\x7f" <= each <= "\x9f" else each for each in words)
