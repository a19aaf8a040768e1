"""Who changed a document and when, and taking changes back."""

from functools import partial
from typing import NamedTuple

from brat_plugin import standoff
from brat_plugin.standoff import Line
from brat_plugin.standoff.annotations import Annotations
from ner.errors import UserError
from ner.messages import Message, first_few, joined
from ner.spans import overlap
from server.documents.locking import LockedDocument, change_document
from server.documents.records import Action
from server.documents.state import without_stale_markers
from server.project import Collection
from server.storage.snapshots import Cause, Snapshot

#: How many further documents a refusal names.
_MAX_NAMED = 10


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
    return [_parse_change(snapshot) for snapshot in locked.ledger.snapshots.restorable(locked.record.id)]


def undo_action(collection: Collection, action: str, author: str) -> None:
    """Undo one step wherever that is possible; then raise, naming the documents where it is not.

    The caller must hold no document lock.
    """
    refusals: dict[str, Message] = {}
    for snapshot, collection_name, name in collection.ledger.snapshots.undoable_places(action):
        try:
            if collection_name != collection.name:
                raise UserError(
                    "%(document)s is in another collection now. Undo the step in its history there.", document=name
                )
            change_document(collection, name, partial(undo, snapshot=snapshot, author=author))
        except UserError as error:
            refusals.setdefault(name, error.message)
    if refusals:
        first, *others = refusals
        also = Message("The step was not undone in %(documents)s either.", documents=first_few(others, _MAX_NAMED))
        raise UserError(joined([refusals[first], also]) if others else refusals[first])


def undo(locked: LockedDocument, snapshot: int, author: str) -> None:
    """Take back one change and its decisions, and keep all that was done since."""
    if (found := locked.ledger.snapshots.undoable(locked.record.id, snapshot)) is None:
        raise UserError(
            "%(document)s has no change %(snapshot)d that can be undone.",
            document=locked.files.label,
            snapshot=snapshot,
            terminal="`history` lists its changes.",
        )
    state, annotations, step = locked.state, locked.state.annotations, _parse_change(found)
    if (result := _revert(annotations, step)) is None or _overlaps_later_spans(locked, step):
        raise UserError(
            "That part of %(document)s has been changed since, so it cannot be undone. Correct it by hand.",
            document=locked.files.label,
        )
    result = without_stale_markers(result, state.suggestions, state.text)
    if annotations.done and result.pending.keys() - annotations.pending.keys():
        raise UserError("%(document)s is done. Reopen it first.", document=locked.files.label)
    locked.write(result, Action("undo", author, undoes=(snapshot,)))


def restore(locked: LockedDocument, snapshot: int, author: str) -> None:
    """Put an earlier state back, without the decisions made since. The present state stays in the history."""
    earlier = locked.snapshot(snapshot)
    if earlier is None:
        raise UserError(
            "%(document)s has no snapshot %(snapshot)d.",
            document=locked.files.label,
            snapshot=snapshot,
            terminal="`history` lists those that are kept.",
        )
    # A decision on what was still pending did not stand then, though another restore may have revived it since.
    undone = {
        decision.snapshot
        for decision in locked.ledger.decisions.of(locked.record.id)
        if decision.snapshot > snapshot or decision.entity in earlier.pending
    }
    annotations = locked.state.annotations.with_lines(earlier.lines)
    # A stored suggestion that a repair has moved since would make its restored line look corrected.
    suggestions = {
        key: suggestion
        for key, suggestion in locked.state.suggestions.items()
        if key not in annotations.pending or annotations.pending[key].span == suggestion.span
    }
    action = Action("restore", author, undoes=tuple(sorted(undone)), restores=snapshot)
    locked.write(annotations, action, suggestions=suggestions, done=earlier.done)


def _parse_change(snapshot: Snapshot) -> Change:
    *head, undone, removed, added = snapshot
    return Change._make((*head, bool(undone), standoff.parse(removed), standoff.parse(added)))


def _overlaps_later_spans(locked: LockedDocument, step: Change) -> bool:
    """Whether somebody has since marked words on which undoing the change would put a span back."""
    then = locked.snapshot(step.id) or Annotations(step.added)
    known = {line.span.bounds for line in then.human.values()}
    since = [line.span for line in locked.state.annotations.human.values() if line.span.bounds not in known]
    return any(overlap(line.span, span) for line in step.removed if line.fragments for span in since)


def _revert(annotations: Annotations, step: Change) -> Annotations | None:
    """The file without a change, or None if its lines have changed since or others have come to depend on them."""
    added = {line.content for line in step.added}
    kept = annotations.with_lines(line for line in annotations.lines if line.content not in added)
    places = [line.span for line in step.removed if line.fragments]
    overlapping = {key for key, line in kept.replaceable.items() if any(overlap(line.span, span) for span in places)}
    result = annotations.with_lines([*kept.without(overlapping).lines, *step.removed])

    taken = {line.id for line in kept.lines} - {"*"}
    undefined = {line.id for line in step.added} - {line.id for line in result.lines}
    clashes = any(line.id in taken for line in step.removed)
    dangles = any(not undefined.isdisjoint(line.targets) for line in result.lines)
    return None if clashes or dangles or not added <= {line.content for line in annotations.lines} else result
