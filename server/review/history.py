"""Who changed a document and when, and taking changes back."""

from functools import partial
from typing import NamedTuple

from brat_plugin import standoff
from brat_plugin.standoff import Line
from ner.errors import UserError
from ner.spans import overlap
from server.project import Collection
from server.review.held import Held, change
from server.review.ledger import Action, Cause
from server.review.state import tidied


class Change(NamedTuple):
    """A snapshot, with the lines that it took out of the file and put in."""

    id: int
    action: str
    time: float
    author: str
    cause: Cause
    undone: bool
    removed: list[Line]
    added: list[Line]


def changes(held: Held) -> list[Change]:
    """The snapshots that are kept of a document, the newest first."""
    sql = f"SELECT {', '.join(Change._fields)} FROM snapshots WHERE document = ? ORDER BY id DESC"
    rows = held.collection.project.database.query(sql, held.record.id)
    return [
        Change(*row)._replace(removed=standoff.parse(row["removed"]), added=standoff.parse(row["added"]))
        for row in rows
    ]


def undo_action(collection: Collection, action: str, author: str) -> None:
    """Take back one step wherever it can be; then raise for the first place where it cannot. Hold nothing."""
    sql = """
        SELECT snapshots.id, name FROM snapshots JOIN documents ON documents.id = document
        WHERE action = ? AND collection = ? AND NOT undone ORDER BY snapshots.id DESC
    """
    refusals = []
    for snapshot, name in collection.project.database.query(sql, action, collection.name):
        try:
            change(collection, name, partial(undo, snapshot=snapshot, author=author))
        except UserError as error:
            refusals.append(error)
    if refusals:
        raise refusals[0]


def undo(held: Held, snapshot: int, author: str) -> None:
    """Take back one change and its decisions, and keep all that was done since."""
    step = next((each for each in changes(held) if each.id == snapshot and not each.undone), None)
    if step is None or step.cause not in ("edit", "review", "repair"):
        raise UserError(f"{held.files.label} has no change {snapshot} that can be undone. `history` lists its changes.")
    state, marks = held.state, held.state.annotations
    added = {line.content for line in step.added}
    kept = [line for line in marks.lines if line.content not in added]
    places = [line.span for line in step.removed if line.fragments]
    since = marks.with_lines(kept).replaceable
    crowding = {key for key, line in since.items() if any(overlap(line.span, span) for span in places)}
    result = tidied(
        marks.with_lines([*marks.with_lines(kept).without(crowding).lines, *step.removed]), state.offers, state.text
    )

    taken = {line.id for line in kept} - {"*"}
    defined = {line.id for line in result.lines}
    left_dangling = any(
        key in {line.id for line in step.added} - defined for line in result.lines for key in line.targets
    )
    if (
        not added <= {line.content for line in marks.lines}
        or left_dangling
        or any(line.id in taken for line in step.removed)
    ):
        raise UserError(
            f"That part of {held.files.label} has been changed since, so it cannot be undone. Correct it by hand."
        )
    if marks.done and result.pending.keys() - marks.pending.keys():
        raise UserError(f"{held.files.label} is done. Reopen it first.")
    held.write(result, Action("undo", author, undoes=(snapshot,)))


def restore(held: Held, snapshot: int, author: str) -> None:
    """Put an earlier state back, without the decisions made since. The present state stays in the history."""
    earlier = held.record.snapshot(snapshot)
    if earlier is None:
        raise UserError(f"{held.files.label} has no snapshot {snapshot}. `history` lists those that are kept.")
    sql = "SELECT DISTINCT snapshot FROM decisions WHERE document = ? AND snapshot > ?"
    later = tuple(row[0] for row in held.collection.project.database.query(sql, held.record.id, snapshot))
    marks = held.state.annotations.with_lines(earlier.lines)
    held.write(marks, Action("restore", author, undoes=later, restores=snapshot), done=earlier.done)


def dismiss_loss(held: Held) -> None:
    """Stop reporting that work vanished from the file, because the lead meant it to."""
    held.record.set(lost=None)
