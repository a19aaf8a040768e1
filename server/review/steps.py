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
from server.project import Collection
from server.review import actions, catalogue, history, places
from server.review.held import Held, change, hold
from server.review.ledger import Action
from server.review.seen import Offset, Seen, check_text, check_unchanged, status_of
from server.review.state import State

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


def take(collection: Collection, name: str, step: Step, author: str) -> set[str]:
    """Carry a step out, once however often it is sent, and name the documents that it reached. Hold nothing."""
    if step.kind == "next":
        return set()
    if step.kind == "undo":
        history.undo_action(collection, step.undoes, author)
        collection.project.database.query("DELETE FROM dismissed_hints WHERE step = ?", step.undoes)
        return {name}
    action = Action("review", author, bulk=len(step.spans) > 1, id=step.id)
    by_document: dict[str, list[Seen]] = {} if step.kind == "spread" else {name: []}
    for seen in step.spans:
        by_document.setdefault(seen.document or name if step.kind == "spread" else name, []).append(seen)
    refusals = []
    for document, spans in by_document.items():
        try:
            apply = partial(_apply, step=step, spans=spans, action=action)
            state = change(collection, document, apply, patience=PATIENCE)
            actions.confirm_sources(collection, actions.accepted_sources(state), action)
        except UserError as error:
            refusals.append(error)
    if refusals:
        raise refusals[0]
    return set(by_document)


def claim_next(collection: Collection, after: str, author: str) -> str | None:
    """Open the most useful unfinished document that nobody else has open, and name it. Hold nothing."""
    for entry in catalogue.queue(catalogue.entries(collection)):
        if entry.name == after or (entry.is_open and entry.opened_by != author):
            continue
        try:
            with hold(collection, entry.name, patience=0) as held:
                if not held.state.annotations.done and (not held.is_open or held.record["opened_by"] == author):
                    held.touch(author)
                    return entry.name
        except UserError:
            continue
    return None


def _apply(held: Held, step: Step, spans: list[Seen], action: Action) -> State:
    database = held.collection.project.database
    if database.value("SELECT 1 FROM idle_steps WHERE step = ? AND document = ?", step.id, held.record.id):
        return held.state
    sql = "SELECT min(undone) FROM snapshots WHERE action = ? AND document = ?"
    undone = database.value(sql, step.id, held.record.id)
    # A step on many spans may have got only half-way, and does no harm the second time.
    if undone or (undone is not None and (step.kind == "done" or not action.bulk)):
        return held.state
    for seen in filter(None, (*spans, step.to)):
        if held.state.text[seen.start : seen.end] != seen.words:
            raise UserError(f"The text has changed, and “{seen.words}” is no longer where it was.")
    _decide(held, step, spans, action)
    for start, end in step.hints:
        database.insert("dismissed_hints", document=held.record.id, start=start, end=end, step=step.id)
    if database.value(sql, step.id, held.record.id) is None:
        database.insert("idle_steps", step=step.id, document=held.record.id)
    return held.state


def _decide(held: Held, step: Step, spans: list[Seen], action: Action) -> None:
    keys = [_identify(held.state, seen) for seen in spans]
    intent = actions.Intent(step.nested, [seen.span for seen in step.overlapped])
    if step.kind == "accept":
        _accept(held, spans, keys, action)
    elif step.kind == "reject":
        _reject(held, spans, keys, action)
    elif step.kind == "correct" and step.to and spans:
        _correct(held, spans[0], keys[0], step.to.span, action, intent)
    elif step.kind in ("correct", "add") and step.to:
        actions.add(held, step.to.span, action, intent)
    elif step.kind == "doubt" and spans:
        actions.doubt(held, keys[0] or spans[0].span, step.note, action, intent)
    elif step.kind == "spread":
        places.mark(held, [actions.checked(held, seen.span) for seen in spans], action)
    elif step.kind == "done":
        check_text(held.state.text, step.checksum)
        _finish(held, step.leftovers, spans, keys, action)
    elif step.kind == "reopen":
        actions.reopen(held, action)
    else:
        raise UserError(f"This `{step.kind}` step names no span.")


def _identify(state: State, seen: Seen) -> str | None:
    """The entity that the page showed, or else the one that stands for the same span now."""
    entities = state.annotations.entities
    # Brat hands a low ID out again, so the line of that ID may be about other words by now.
    if seen.id in entities and overlap(entities[seen.id].span, seen.span):
        return seen.id
    return next((key for key, line in entities.items() if line.span == seen.span), None)


def _accept(held: Held, spans: Sequence[Seen], keys: Sequence[str | None], action: Action) -> None:
    """A suggestion that a model has withdrawn meanwhile is accepted all the same. What a person decided stands."""
    marks = held.state.annotations
    if len(spans) == 1 and keys[0] and not _is_settled_as(held.state, keys[0], spans[0].span):
        check_unchanged(held.state, keys[0], spans[0])
    # Accepting many must not settle one that a colleague has just flagged for the lead.
    actions.accept(held, {key for key in keys if key and not (action.bulk and key in marks.unsure)}, action)
    withdrawn = _withdrawn(held.state, spans, keys)
    for span in withdrawn:
        actions.add(held, span, action)
    if None in keys and not (withdrawn or action.bulk):
        check_unchanged(held.state, None, spans[0])


def _correct(held: Held, seen: Seen, key: str | None, to: Span, action: Action, intent: actions.Intent) -> None:
    if _withdrawn(held.state, [seen], [key]):
        actions.add(held, to, action, intent)
    elif not (key and _is_settled_as(held.state, key, to)):
        check_unchanged(held.state, key, seen)
        assert key
        actions.correct(held, key, to, action, intent)


def _is_settled_as(state: State, key: str, span: Span) -> bool:
    """Whether a colleague has made the very same decision, which is no conflict."""
    return state.annotations.entities[key].span == span and status_of(state.annotations, key) == "settled"


def _withdrawn(state: State, spans: Sequence[Seen], keys: Sequence[str | None]) -> list[Span]:
    """Those that the page showed and that are gone, though no person has decided on their words."""
    gone = (seen.span for seen, key in zip(spans, keys, strict=True) if key is None)
    return [
        span
        for span in gone
        if span.bounds not in state.rejected and not any(overlap(span, human) for human in state.spans)
    ]


def _reject(held: Held, spans: Sequence[Seen], keys: Sequence[str | None], action: Action) -> None:
    """A suggestion that a model has withdrawn meanwhile is put back first, so that its rejection is on record."""
    marks = held.state.annotations
    for seen, key in zip(spans, keys, strict=True):
        if key:
            check_unchanged(held.state, key, seen)
    if not marks.done and (withdrawn := _withdrawn(held.state, spans, keys)):
        held.write(
            marks.suggesting([actions.checked(held, span) for span in withdrawn], held.state.text), Action("model")
        )
    actions.reject(held, {key for seen in spans if (key := _identify(held.state, seen))}, action)


def _finish(
    held: Held, leftovers: actions.Leftovers | None, spans: Sequence[Seen], keys: Sequence[str | None], action: Action
) -> None:
    shown = set(filter(None, keys))
    if set(held.state.pending_on("target")) - (shown if leftovers else set()):
        raise UserError("New suggestions have just arrived. Review them, then finish the document.")
    for span in _withdrawn(held.state, spans, keys) if leftovers == "accept" else ():
        # An action of its own, or a step that got only this far would count as taken when it is sent again.
        actions.add(held, span, Action("review", action.author, bulk=True))
    if held.record["reviewable"]:
        actions.finish(held, action, leftovers, shown)
