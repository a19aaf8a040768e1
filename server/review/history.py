"""Who changed a document and when, and taking changes back."""

from functools import partial
from typing import NamedTuple

from brat_plugin import standoff
from brat_plugin.marks import Annotations
from brat_plugin.standoff import Line
from ner.errors import UserError, some
from ner.spans import overlap
from server.project import Collection
from server.review.held import Held, change
from server.review.ledger import Action, Cause
from server.review.state import tidied

_UNDOABLE = "cause IN ('edit', 'review', 'repair') AND NOT undone"
#: How many further documents a refusal names.
_NAMED = 10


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
    """The changes of a document whose snapshots are kept, the newest first."""
    return _changes(held, "content NOT NULL")


def undo_action(collection: Collection, action: str, author: str) -> None:
    """Take back one step wherever it can be; then raise, naming the documents where it cannot. Hold nothing."""
    sql = f"""
        SELECT snapshots.id, collection, name FROM snapshots JOIN documents ON documents.id = document
        WHERE action = ? AND {_UNDOABLE} ORDER BY name, snapshots.id DESC
    """
    refusals: dict[str, UserError] = {}
    for snapshot, home, name in collection.project.database.query(sql, action):
        try:
            if home != collection.name:
                raise UserError(f"{name} is in another collection now. Undo the step in its history there.")
            change(collection, name, partial(undo, snapshot=snapshot, author=author))
        except UserError as error:
            refusals.setdefault(name, error)
    if refusals:
        first, *others = refusals
        named = some(others, _NAMED)
        raise UserError(f"{refusals[first]}" + (f" The step was not undone in {named} either." if others else ""))


def undo(held: Held, snapshot: int, author: str) -> None:
    """Take back one change and its decisions, and keep all that was done since."""
    steps = _changes(held, f"id = ? AND {_UNDOABLE}", snapshot)
    if not steps:
        raise UserError(f"{held.files.label} has no change {snapshot} that can be undone. `history` lists its changes.")
    state, marks = held.state, held.state.annotations
    if (result := _without(marks, steps[0])) is None or _overtaken(held, steps[0]):
        raise UserError(
            f"That part of {held.files.label} has been changed since, so it cannot be undone. Correct it by hand."
        )
    result = tidied(result, state.offers, state.text)
    if marks.done and result.pending.keys() - marks.pending.keys():
        raise UserError(f"{held.files.label} is done. Reopen it first.")
    held.write(result, Action("undo", author, undoes=(snapshot,)))


def restore(held: Held, snapshot: int, author: str) -> None:
    """Put an earlier state back, without the decisions made since. The present state stays in the history."""
    earlier = held.record.snapshot(snapshot)
    if earlier is None:
        raise UserError(f"{held.files.label} has no snapshot {snapshot}. `history` lists those that are kept.")
    sql = "SELECT snapshot, entity FROM decisions WHERE document = ?"
    # A decision on what was still pending did not stand then, though another restore may have revived it since.
    void = {
        made
        for made, entity in held.collection.project.database.query(sql, held.record.id)
        if made > snapshot or entity in earlier.pending
    }
    marks = held.state.annotations.with_lines(earlier.lines)
    # An offer that a repair has moved since would make its suggestion look corrected.
    offers = {
        key: offer
        for key, offer in held.state.offers.items()
        if key not in marks.pending or marks.pending[key].span == offer.span
    }
    action = Action("restore", author, undoes=tuple(sorted(void)), restores=snapshot)
    held.write(marks, action, offers=offers, done=earlier.done)


def _changes(held: Held, condition: str, *values: object) -> list[Change]:
    sql = f"SELECT {', '.join(Change._fields)} FROM snapshots WHERE document = ? AND {condition} ORDER BY id DESC"
    rows = held.collection.project.database.query(sql, held.record.id, *values)
    return [
        Change(*row)._replace(removed=standoff.parse(row["removed"]), added=standoff.parse(row["added"]))
        for row in rows
    ]


def _overtaken(held: Held, step: Change) -> bool:
    """Whether somebody has since marked words on which undoing the change would put a span back."""
    then = held.record.snapshot(step.id) or Annotations(step.added)
    known = {line.span.bounds for line in then.human.values()}
    since = [line.span for line in held.state.annotations.human.values() if line.span.bounds not in known]
    return any(overlap(line.span, span) for line in step.removed if line.fragments for span in since)


def _without(marks: Annotations, step: Change) -> Annotations | None:
    """The file without a change, or None if its lines have changed since or others have come to depend on them."""
    added = {line.content for line in step.added}
    kept = marks.with_lines(line for line in marks.lines if line.content not in added)
    places = [line.span for line in step.removed if line.fragments]
    crowding = {key for key, line in kept.replaceable.items() if any(overlap(line.span, span) for span in places)}
    result = marks.with_lines([*kept.without(crowding).lines, *step.removed])

    taken = {line.id for line in kept.lines} - {"*"}
    undefined = {line.id for line in step.added} - {line.id for line in result.lines}
    clashes = any(line.id in taken for line in step.removed)
    dangles = any(not undefined.isdisjoint(line.targets) for line in result.lines)
    return None if clashes or dangles or not added <= {line.content for line in marks.lines} else result
