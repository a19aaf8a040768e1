"""Who changed a document and when, and taking steps back. Where a collection is passed, hold no document lock."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from brat_plugin import standoff
from brat_plugin.standoff import Line
from ner.errors import UserError
from ner.messages import Message, first_few, joined, plural
from server.annotation import actions, inverse, journal
from server.annotation.inverse import ChangedSince, Inverted
from server.annotation.stepping import OpenStep, take_step
from server.documents.locking import LockedDocument, change_document
from server.documents.records import Action
from server.documents.stable_files import DocumentMissing
from server.project import Collection
from server.sets.names import original_name
from server.storage.snapshots import UNDOABLE, Cause, Snapshot

#: How many spans or documents a message names.
_MAX_NAMED = 10


class Change(NamedTuple):
    """A snapshot, with its lines parsed."""

    id: int
    action: str
    time: float
    author: str
    cause: Cause
    undone: bool
    removed: list[Line]
    added: list[Line]
    finished: int = 0
    old_text: str = ""
    new_text: str = ""

    @property
    def edits_text(self) -> bool:
        return self.old_text not in ("", self.new_text)

    @property
    def is_undoable(self) -> bool:
        # Without the first merge, a document would have neither its annotators nor their work.
        return self.cause in UNDOABLE and not self.undone and (self.cause != "merge" or bool(self.author))


@dataclass
class Outcome:
    """What an undo or a redo changed, and what it left."""

    #: How many spans and hints went back.
    spans: int = 0
    documents: list[str] = field(default_factory=list)
    #: The document and the words of each span that was left, because somebody has changed it since.
    left: list[tuple[str, str]] = field(default_factory=list)
    #: The documents that were left whole, and why.
    refusals: dict[str, UserError] = field(default_factory=dict)

    @property
    def leftovers(self) -> Message | None:
        """What was left, if anything was."""
        parts = [error.message for error in list(self.refusals.values())[:1]]
        if others := [*map(original_name, self.refusals)][1:]:
            names = first_few(others, _MAX_NAMED)
            parts.append(Message("The step was not undone in %(documents)s either.", documents=names))
        if places := [Message("“%(words)s” in %(document)s", words=words, document=name) for name, words in self.left]:
            parts.append(Message("Changed since, and so left: %(places)s.", places=first_few(places, _MAX_NAMED)))
        return joined(parts) if parts else None

    @property
    def message(self) -> Message:
        if self.leftovers is None:
            return Message("That step is undone.")
        return joined([plural("%(count)s span went back.", "%(count)s spans went back.", self.spans), self.leftovers])


def changes(locked: LockedDocument) -> list[Change]:
    """The changes of a document, the newest first."""
    return [
        Change._make(
            (*each[:5], bool(each.undone), standoff.parse(each.removed), standoff.parse(each.added), *each[8:])
        )
        for each in locked.ledger.snapshots.restorable(locked.record.id)
    ]


def undo_action(collection: Collection, action: str, author: str, *, spare_done: bool = False) -> Outcome:
    """Take a step back, span by span. Raises if nothing of it can go back.

    With `spare_done`, a document that was finished after the step is left as it is.
    """
    operation = journal.Operation("undo", collection.name, action, author, Action("undo").id, spare_done)
    with journal.under_way(collection.project, operation):
        return carry_out_undo(collection, operation)


def carry_out_undo(collection: Collection, operation: journal.Operation) -> Outcome:
    """Undo what still stands of a step. Taken up again after a kill, it is still one undo."""
    ledger, action, author = collection.ledger, operation.step, operation.author
    undo = Action("undo", author, id=operation.undo)

    def take_back(locked: LockedDocument, change: Snapshot) -> Inverted:
        if change.cause not in UNDOABLE:
            raise _not_undoable(locked, change.id)
        if operation.spare_done and _was_finished_since(locked, change, author):
            raise inverse.still_done(locked)
        return _undo(locked, change, undo)

    row = ledger.steps.find(action)
    try:
        outcome = _invert_everywhere(collection, action, take_back)
    except ChangedSince:
        if row:  # Or it would bar the way to its author's earlier steps.
            ledger.steps.put(row._replace(stacked=False))
        raise
    outcome.spans += ledger.dismissed_hints.set_undone(action, True)
    if row and (outcome.spans or ledger.snapshots.standing_places(undo.id)):
        ledger.steps.put(row._replace(stacked=False, undone_by=undo.id if row.author == author else ""))
    return outcome


def redo_action(collection: Collection, action: str, author: str) -> Outcome:
    """Apply again what the author's undo took back of their step. Raises if nothing of it can be applied."""
    if collection.ledger.steps.find(action) is None:
        return Outcome()
    operation = journal.Operation("redo", collection.name, action, author)
    with journal.under_way(collection.project, operation):
        return carry_out_redo(collection, operation)


def carry_out_redo(collection: Collection, operation: journal.Operation) -> Outcome:
    """Apply what is still undone of a step."""
    ledger, action, author = collection.ledger, operation.step, operation.author
    if (row := ledger.steps.find(action)) is None or not row.undone_by:
        return Outcome()
    redo = Action(row.cause, author, bool(row.bulk) or row.cause == "done", id=action)

    def apply_again(locked: LockedDocument, undo: Snapshot) -> Inverted:
        if _was_finished_since(locked, undo, author):
            raise inverse.still_done(locked)
        return inverse.invert(locked, undo, replace(redo, implied=locked.name != row.document and _is_source(locked)))

    try:
        outcome = _invert_everywhere(collection, row.undone_by, apply_again)
    except ChangedSince:
        ledger.steps.put(row._replace(undone_by=""))
        raise
    outcome.spans += ledger.dismissed_hints.set_undone(action, False)
    if not (outcome.spans or ledger.snapshots.standing_places(action)):
        ledger.steps.put(row._replace(undone_by=""))
        raise ChangedSince(Message("Somebody else has dismissed that hint since."))
    ledger.steps.put(row._replace(stacked=True, undone_by=""))
    return outcome


def undo(locked: LockedDocument, snapshot: int, author: str) -> Inverted:
    """Take back one change of one document."""
    change = locked.ledger.snapshots.find(locked.record.id, snapshot)
    if change is None or change.undone or change.cause not in UNDOABLE:
        raise _not_undoable(locked, snapshot)
    return _undo(locked, change, Action("undo", author))


def restore_step(collection: Collection, name: str, snapshot: int, author: str) -> Action:
    """Put an earlier state of a document back, as a step."""
    description = Message("restoring an earlier state of %(document)s", document=name)
    with take_step(collection, author, description, cause="restore", document=name) as step:
        step.change(name, partial(inverse.restore, snapshot=snapshot, action=step.action))
    return step.action


def reopen(step: OpenStep, name: str, *, keep_verdicts: bool = False) -> bool:
    """Reopen a document, with what its Done decided in bulk pending again. Returns whether it was done."""
    action = replace(step.action, cause="reopen")

    def take_back(locked: LockedDocument) -> list[str] | None:
        if not locked.state.annotations.done:
            return None
        dones = [] if keep_verdicts else locked.ledger.snapshots.standing_dones(locked.record.id)
        actions.reopen(locked, action)
        for done in dones:
            with suppress(ChangedSince):
                inverse.invert(locked, done, action, done=False)
        return [done.action for done in dones]

    def take_back_sources(locked: LockedDocument, dones: list[str]) -> None:
        for change in (each for done in dones for each in locked.ledger.snapshots.standing(locked.record.id, done)):
            with suppress(ChangedSince, inverse.StillDone):
                inverse.invert(locked, change, action)

    dones = step.change(name, take_back)
    if dones and (source := step.collection.task.source_document(name)):
        with suppress(DocumentMissing):
            step.change(source, partial(take_back_sources, dones=dones))
    return dones is not None


def _undo(locked: LockedDocument, change: Snapshot, action: Action) -> Inverted:
    """Undoing a reopening is a Done, whose verdicts are decisions again."""
    if change.cause == "reopen":
        action = replace(action, cause="done" if change.finished else "review", bulk=True, implied=not change.finished)
    return inverse.invert(locked, change, action)


def _was_finished_since(locked: LockedDocument, change: Snapshot, author: str) -> bool:
    """Also where the change was a Done, and a colleague's Done has taken its place."""
    if not locked.state.annotations.done:
        return False
    then = locked.snapshot(change.id)
    return not (then and then.done) or (
        change.finished > 0 and locked.ledger.snapshots.finisher(locked.record.id) != author
    )


def _is_source(locked: LockedDocument) -> bool:
    return not locked.record.reviewable


def _invert_everywhere(
    collection: Collection, action: str, invert: Callable[[LockedDocument, Snapshot], Inverted]
) -> Outcome:
    def invert_all(locked: LockedDocument) -> list[Inverted]:
        return [invert(locked, change) for change in locked.ledger.snapshots.standing(locked.record.id, action)]

    outcome = Outcome()
    for collection_name, name in collection.ledger.snapshots.standing_places(action):
        # The source of a span that stays accepted stays accepted too.
        if any(name == collection.task.source_document(refused) for refused in outcome.refusals):
            continue
        try:
            if collection_name != collection.name:
                raise ChangedSince(
                    Message(
                        "%(document)s is in another collection now. Undo the step in its history there.",
                        document=original_name(name),
                    )
                )
            results = change_document(collection, name, lambda locked: locked.change_whole(invert_all))
        except UserError as error:
            outcome.refusals[name] = error
        else:
            outcome.documents.append(name)
            outcome.spans += sum(result.spans for result in results)
            outcome.left += [(original_name(name), words) for result in results for words in result.left]
    if outcome.leftovers and not outcome.documents:
        is_final = all(isinstance(error, ChangedSince | DocumentMissing) for error in outcome.refusals.values())
        raise (ChangedSince if is_final else UserError)(outcome.leftovers)
    return outcome


def _not_undoable(locked: LockedDocument, snapshot: int) -> UserError:
    return UserError(
        "%(document)s has no change %(snapshot)d that can be undone.",
        document=locked.files.label,
        snapshot=snapshot,
        terminal="`history` lists its changes.",
    )
