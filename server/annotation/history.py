"""Who changed a document and when, and taking changes back."""

from functools import partial
from typing import NamedTuple

from brat_plugin import standoff
from brat_plugin.marks import Annotations
from brat_plugin.standoff import Line
from ner.errors import UserError
from ner.messages import first_few
from ner.spans import overlap
from server.documents.locking import LockedDocument, change_document
from server.documents.records import Action
from server.documents.state import without_stale_markers
from server.project import Collection
from server.storage.snapshots import Cause, Snapshot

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


def changes(locked: LockedDocument) -> list[Change]:
    """The changes of a document whose snapshots are kept, the newest first."""
    return [_parsed(snapshot) for snapshot in locked.ledger.snapshots.restorable(locked.record.id)]


def undo_action(collection: Collection, action: str, author: str) -> None:
    """Take back one step wherever it can be; then raise, naming the documents where it cannot. Hold nothing."""
    refusals: dict[str, UserError] = {}
    for snapshot, home, name in collection.ledger.snapshots.undoable_places(action):
        try:
            if home != collection.name:
                raise UserError(f"{name} is in another collection now. Undo the step in its history there.")
            change_document(collection, name, partial(undo, snapshot=snapshot, author=author))
        except UserError as error:
            refusals.setdefault(name, error)
    if refusals:
        first, *others = refusals
        named = first_few(others, _NAMED)
        raise UserError(f"{refusals[first]}" + (f" The step was not undone in {named} either." if others else ""))


def undo(locked: LockedDocument, snapshot: int, author: str) -> None:
    """Take back one change and its decisions, and keep all that was done since."""
    if (found := locked.ledger.snapshots.undoable(locked.record.id, snapshot)) is None:
        raise UserError(
            f"{locked.files.label} has no change {snapshot} that can be undone. `history` lists its changes."
        )
    state, marks, step = locked.state, locked.state.annotations, _parsed(found)
    if (result := _without(marks, step)) is None or _overtaken(locked, step):
        raise UserError(
            f"That part of {locked.files.label} has been changed since, so it cannot be undone. Correct it by hand."
        )
    result = without_stale_markers(result, state.suggestions, state.text)
    if marks.done and result.pending.keys() - marks.pending.keys():
        raise UserError(f"{locked.files.label} is done. Reopen it first.")
    locked.write(result, Action("undo", author, undoes=(snapshot,)))


def restore(locked: LockedDocument, snapshot: int, author: str) -> None:
    """Put an earlier state back, without the decisions made since. The present state stays in the history."""
    earlier = locked.snapshot(snapshot)
    if earlier is None:
        raise UserError(f"{locked.files.label} has no snapshot {snapshot}. `history` lists those that are kept.")
    # A decision on what was still pending did not stand then, though another restore may have revived it since.
    void = {
        decision.snapshot
        for decision in locked.ledger.decisions.of(locked.record.id)
        if decision.snapshot > snapshot or decision.entity in earlier.pending
    }
    marks = locked.state.annotations.with_lines(earlier.lines)
    # An offer that a repair has moved since would make its suggestion look corrected.
    suggestions = {
        key: offer
        for key, offer in locked.state.suggestions.items()
        if key not in marks.pending or marks.pending[key].span == offer.span
    }
    action = Action("restore", author, undoes=tuple(sorted(void)), restores=snapshot)
    locked.write(marks, action, suggestions=suggestions, done=earlier.done)


def _parsed(snapshot: Snapshot) -> Change:
    *head, undone, removed, added = snapshot
    return Change._make((*head, bool(undone), standoff.parse(removed), standoff.parse(added)))


def _overtaken(locked: LockedDocument, step: Change) -> bool:
    """Whether somebody has since marked words on which undoing the change would put a span back."""
    then = locked.snapshot(step.id) or Annotations(step.added)
    known = {line.span.bounds for line in then.human.values()}
    since = [line.span for line in locked.state.annotations.human.values() if line.span.bounds not in known]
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
