"""The steps that annotators take with the plugin's keys.

A step may arrive late, from a page that was cut off for hours, or twice, when its answer was lost. So it quotes the
words that it is about, and its ID is that of its action in the ledger.
"""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from pydantic import BaseModel, Field

from ner.errors import UserError
from ner.spans import Span, overlap
from server.annotation import actions, history, places
from server.annotation.seen import Offset, Seen, check_text, check_unchanged, status_of
from server.documents.locking import LockedDocument, change_document, lock_document
from server.documents.records import Action
from server.documents.state import DocumentState
from server.project import Collection

#: How long a page is kept waiting for a file that something else keeps writing, in seconds.
PATIENCE = 5


class Step(BaseModel):
    id: str = Field(pattern="^[0-9a-f]{16}$")
    kind: Literal["accept", "reject", "correct", "add", "doubt", "spread", "undo", "done", "next", "reopen"]
    #: What is decided on.
    spans: list[Seen] = []
    #: The result of `correct` or `add`.
    to: Seen | None = None
    #: The names that the page showed under new bounds, and whether they may stay inside or around them.
    overlapped: list[Seen] = []
    nested: bool = False
    #: That of the text which a `done` vouches for.
    checksum: int | None = None
    note: str = Field(default="", max_length=2000)
    leftovers: actions.Leftovers | None = None
    #: The hints that it dismisses, whatever its kind.
    hints: list[tuple[Offset, Offset]] = []
    #: The ID of the step that an `undo` takes back.
    undoes: str = ""


def apply_step(collection: Collection, name: str, step: Step, author: str) -> set[str]:
    """Carry a step out, once however often it is sent, and name the documents that it reached. Hold nothing."""
    if step.kind == "next":
        return set()
    if step.kind == "undo":
        history.undo_action(collection, step.undoes, author)
        collection.ledger.dismissed_hints.undo(step.undoes)
        return {name}
    action = Action("review", author, bulk=len(step.spans) > 1, id=step.id)
    by_document: dict[str, list[Seen]] = {} if step.kind == "spread" else {name: []}
    for seen in step.spans:
        by_document.setdefault(seen.document or name if step.kind == "spread" else name, []).append(seen)
    refusals = []
    for document, spans in by_document.items():
        try:
            apply = partial(_apply, step=step, spans=spans, action=action)
            state = change_document(collection, document, apply, patience=PATIENCE)
            actions.confirm_sources(collection, actions.accepted_sources(state), action)
        except UserError as error:
            refusals.append(error)
    if refusals:
        raise refusals[0]
    return set(by_document)


def claim_next(collection: Collection, after: str, author: str) -> str | None:
    """Open the most useful unfinished document that nobody else has open, and name it. Hold nothing."""
    for entry in collection.ledger.documents.queue(collection.name):
        if entry.name == after or (entry.is_open and entry.opened_by != author):
            continue
        try:
            with lock_document(collection, entry.name, patience=0) as locked:
                if not locked.state.annotations.done and (
                    not locked.record.is_open or locked.record.opened_by == author
                ):
                    locked.mark_open(author)
                    return entry.name
        except UserError:
            continue
    return None


def _apply(locked: LockedDocument, step: Step, spans: list[Seen], action: Action) -> DocumentState:
    ledger, document = locked.ledger, locked.record.id
    if ledger.idle_steps.has(document, step.id):
        return locked.state
    undone = min((snapshot.undone for snapshot in ledger.snapshots.of_action(document, step.id)), default=None)
    # A step on many spans may have got only half-way, and does no harm the second time.
    if undone or (undone is not None and (step.kind == "done" or not action.bulk)):
        return locked.state
    for seen in filter(None, (*spans, step.to)):
        if locked.state.text[seen.start : seen.end] != seen.words:
            raise UserError(f"The text has changed, and “{seen.words}” is no longer where it was.")
    _decide(locked, step, spans, action)
    for bounds in step.hints:
        ledger.dismissed_hints.add(document, bounds, step.id)
    if not ledger.snapshots.of_action(document, step.id):
        ledger.idle_steps.add(document, step.id)
    return locked.state


def _decide(locked: LockedDocument, step: Step, spans: list[Seen], action: Action) -> None:
    keys = [_identify(locked.state, seen) for seen in spans]
    intent = actions.Intent(step.nested, [seen.span for seen in step.overlapped])
    if step.kind == "accept":
        _accept(locked, spans, keys, action)
    elif step.kind == "reject":
        _reject(locked, spans, keys, action)
    elif step.kind == "correct" and step.to and spans:
        _correct(locked, spans[0], keys[0], step.to.span, action, intent)
    elif step.kind in ("correct", "add") and step.to:
        actions.add(locked, step.to.span, action, intent)
    elif step.kind == "doubt" and spans:
        actions.doubt(locked, keys[0] or spans[0].span, step.note, action, intent)
    elif step.kind == "spread":
        places.mark(locked, [actions.checked(locked, seen.span) for seen in spans], action)
    elif step.kind == "done":
        check_text(locked.state.text, step.checksum)
        _finish(locked, step.leftovers, spans, keys, action)
    elif step.kind == "reopen":
        actions.reopen(locked, action)
    else:
        raise UserError(f"This `{step.kind}` step names no span.")


def _identify(state: DocumentState, seen: Seen) -> str | None:
    """The entity that the page showed, or else the one that stands for the same span now."""
    entities = state.annotations.entities
    # Brat hands a low ID out again, so the line of that ID may be about other words by now.
    if seen.id in entities and overlap(entities[seen.id].span, seen.span):
        return seen.id
    return next((key for key, line in entities.items() if line.span == seen.span), None)


def _accept(locked: LockedDocument, spans: Sequence[Seen], keys: Sequence[str | None], action: Action) -> None:
    """A suggestion that a model has withdrawn meanwhile is accepted all the same. What a person decided stands."""
    marks = locked.state.annotations
    if len(spans) == 1 and keys[0] and not _is_settled_as(locked.state, keys[0], spans[0].span):
        check_unchanged(locked.state, keys[0], spans[0])
    # Accepting many must not settle one that a colleague has just flagged for the lead.
    actions.accept(locked, {key for key in keys if key and not (action.bulk and key in marks.unsure)}, action)
    withdrawn = _withdrawn(locked.state, spans, keys)
    for span in withdrawn:
        actions.add(locked, span, action)
    if None in keys and not (withdrawn or action.bulk):
        check_unchanged(locked.state, None, spans[0])


def _correct(
    locked: LockedDocument, seen: Seen, key: str | None, to: Span, action: Action, intent: actions.Intent
) -> None:
    if _withdrawn(locked.state, [seen], [key]):
        actions.add(locked, to, action, intent)
    elif not (key and _is_settled_as(locked.state, key, to)):
        check_unchanged(locked.state, key, seen)
        assert key
        actions.correct(locked, key, to, action, intent)


def _is_settled_as(state: DocumentState, key: str, span: Span) -> bool:
    """Whether a colleague has made the very same decision, which is no conflict."""
    return state.annotations.entities[key].span == span and status_of(state.annotations, key) == "settled"


def _withdrawn(state: DocumentState, spans: Sequence[Seen], keys: Sequence[str | None]) -> list[Span]:
    """Those that the page showed and that are gone, though no person has decided on their words."""
    gone = (seen.span for seen, key in zip(spans, keys, strict=True) if key is None)
    return [
        span
        for span in gone
        if span.bounds not in state.rejected and not any(overlap(span, human) for human in state.spans)
    ]


def _reject(locked: LockedDocument, spans: Sequence[Seen], keys: Sequence[str | None], action: Action) -> None:
    """A suggestion that a model has withdrawn meanwhile is put back first, so that its rejection is on record."""
    marks = locked.state.annotations
    for seen, key in zip(spans, keys, strict=True):
        if key:
            check_unchanged(locked.state, key, seen)
    if not marks.done and (withdrawn := _withdrawn(locked.state, spans, keys)):
        locked.write(
            marks.suggesting([actions.checked(locked, span) for span in withdrawn], locked.state.text), Action("model")
        )
    actions.reject(locked, {key for seen in spans if (key := _identify(locked.state, seen))}, action)


def _finish(
    locked: LockedDocument,
    leftovers: actions.Leftovers | None,
    spans: Sequence[Seen],
    keys: Sequence[str | None],
    action: Action,
) -> None:
    shown = set(filter(None, keys))
    if set(locked.state.pending_on("target")) - (shown if leftovers else set()):
        raise UserError("New suggestions have just arrived. Review them, then finish the document.")
    for span in _withdrawn(locked.state, spans, keys) if leftovers == "accept" else ():
        # An action of its own, or a step that got only this far would count as taken when it is sent again.
        actions.add(locked, span, Action("review", action.author, bulk=True))
    if locked.record.reviewable:
        actions.finish(locked, action, leftovers, shown)
