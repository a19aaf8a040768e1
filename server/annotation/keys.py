"""What the step of each key does to one document, given what its author saw there."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from ner.errors import UserError
from ner.messages import Message, plural
from ner.spans import Span, overlap
from server.annotation import actions, places
from server.annotation.seen import STEP_ID, Disagreement, Offset, Seen, check_text, check_unchanged, status_of
from server.annotation.stepping import OpenStep
from server.documents.locking import LockedDocument
from server.documents.records import Action
from server.documents.state import DocumentState


class Step(BaseModel):
    id: str = Field(pattern=STEP_ID)
    kind: Literal[
        "accept", "reject", "correct", "add", "doubt", "spread", "choose",
        "edit", "undo", "redo", "done", "next", "reopen",
    ]  # fmt: skip
    #: What is decided on.
    spans: list[Seen] = []
    #: The result of `correct` or `add`.
    to: Seen | None = None
    #: The names that the page showed under new bounds, and whether they may stay inside or around them.
    overlapped: list[Seen] = []
    nested: bool = False
    #: The checksum of the text that a `done` vouches for.
    checksum: int | None = None
    note: str = Field(default="", max_length=2000)
    leftovers: actions.Leftovers | None = None
    #: The hints that it dismisses, whatever its kind.
    hints: list[tuple[Offset, Offset]] = []
    #: The ID of the step that an `undo` takes back, or that a `redo` applies again.
    undoes: str = ""
    #: The request of an `edit`, which Brat's dialog could not send at the time.
    params: dict[str, str] = {}
    #: The version of a difference that a `choose` takes, or None for no name, and whether in every document.
    version: int | None = Field(default=None, ge=0)
    everywhere: bool = False
    #: Whose decision is to stand where a colleague has decided otherwise meanwhile. By default the step is refused.
    keep: Literal["mine", "theirs"] | None = None


def describe(step: Step, document: str) -> Message:
    """The phrase by which a step is named where it can be undone."""
    count, first = len(step.spans), step.to or next(iter(step.spans), None)
    if step.kind == "done":
        return Message("finishing %(document)s", document=document)
    if step.kind == "reopen":
        return Message("reopening %(document)s", document=document)
    if first is None:
        return plural("dismissing %(count)s hint", "dismissing %(count)s hints", len(step.hints))
    if step.kind == "spread" and any(seen.rejected or seen.words != first.words for seen in step.spans):
        return plural("reviewing %(count)s place by name", "reviewing %(count)s places by name", count)
    if step.kind == "spread":
        return plural(
            "marking “%(words)s” in %(count)s place",
            "marking “%(words)s” in %(count)s places",
            count,
            words=first.words,
        )
    if step.kind == "accept" and count > 1:
        return plural("accepting %(count)s suggestion", "accepting %(count)s suggestions", count)
    return {
        "accept": Message("accepting “%(words)s”", words=first.words),
        "reject": Message("removing “%(words)s”", words=first.words),
        "doubt": Message("flagging “%(words)s” as unsure", words=first.words),
    }.get(step.kind, Message("marking “%(words)s” as %(type)s", words=first.words, type=first.type))


def apply(locked: LockedDocument, step: Step, spans: Sequence[Seen], taken: OpenStep) -> None:
    """`spans` are those of the step that lie in this document."""
    action = taken.action
    for seen in filter(None, (*spans, step.to)):
        if locked.state.text[seen.start : seen.end] != seen.words:
            raise UserError("The text has changed, and “%(words)s” is no longer where it was.", words=seen.words)
    intent = actions.Intent(step.nested, None if step.keep == "mine" else [seen.span for seen in step.overlapped])
    agreed, disputed = list[Seen](), list[Seen]()
    for seen in spans:
        try:
            check_agreement(locked.state, seen, _wanted(step, seen))
            agreed.append(seen)
        except Disagreement:
            if step.keep is None:
                raise
            disputed.append(seen)
    put_back_withdrawn(locked, [seen for seen in agreed if seen.rejected or step.kind in ("reject", "done")])
    for seen in disputed if step.keep == "mine" else ():
        _overrule(locked, step, seen, action, intent)
    if agreed or not disputed or step.kind == "done":
        _dispatch(locked, step, agreed, action, intent)
    for bounds in step.hints:
        taken.dismiss_hint(locked, bounds)


def find_shown(state: DocumentState, seen: Seen) -> str | None:
    """The entity that the page showed, or else the one that stands for the same span now. rules.js repeats this."""
    entities = state.annotations.entities
    # Brat hands a low ID out again, so the line of that ID may be about other words by now.
    if seen.id in entities and overlap(entities[seen.id].span, seen.span):
        return seen.id
    return next((key for key, line in entities.items() if line.span == seen.span), None)


def find_on_words(state: DocumentState, seen: Seen) -> str | None:
    """As `find_shown`, or else the name that somebody has marked on the very same words."""
    marked = (key for key, line in state.annotations.human.items() if line.span.bounds == seen.span.bounds)
    return find_shown(state, seen) or next(marked, None)


def _wanted(step: Step, seen: Seen) -> Span | None:
    """What the step makes of a span, or None if it removes it."""
    return None if seen.rejected or "reject" in (step.kind, step.leftovers) else (step.to or seen).span


def check_agreement(state: DocumentState, seen: Seen, wanted: Span | None) -> None:
    """Raise if a colleague has decided otherwise since the span was shown. The very same decision is no conflict."""
    key, annotations = find_on_words(state, seen), state.annotations
    if key is None:
        is_new = seen.id is None and seen.status == "unsure"
        if wanted and not is_new and wanted not in state.spans and not _is_undecided(state, seen.span):
            check_unchanged(state, None, seen)
    elif key in annotations.pending and seen.status == "settled":
        return  # A colleague's undo has left it undecided.
    elif annotations.entities[key].span != wanted or status_of(annotations, key) != "settled":
        check_unchanged(state, key, seen)


def _is_undecided(state: DocumentState, span: Span) -> bool:
    """Whether no person has decided on these words. A suggestion that is gone from them was withdrawn by a model."""
    return span.bounds not in state.rejected and not any(overlap(span, human) for human in state.spans)


def _withdrawn(state: DocumentState, spans: Sequence[Seen]) -> list[Span]:
    return [seen.span for seen in spans if find_shown(state, seen) is None and _is_undecided(state, seen.span)]


def put_back_withdrawn(locked: LockedDocument, spans: Sequence[Seen]) -> None:
    """So that a verdict on a suggestion that a model has withdrawn meanwhile is on record, and can be undone."""
    state = locked.state
    if not state.annotations.done and (withdrawn := _withdrawn(state, spans)):
        valid = [actions.validate_span(locked, span) for span in withdrawn]
        bounds, annotations = {span.bounds for span in valid}, state.annotations
        retyped = {key for key, line in annotations.replaceable.items() if line.span.bounds in bounds}
        locked.write(annotations.without(retyped).with_suggestions(valid, state.text), Action("model"))


def _overrule(locked: LockedDocument, step: Step, seen: Seen, action: Action, intent: actions.Intent) -> None:
    key, wanted = find_on_words(locked.state, seen), _wanted(step, seen)
    if wanted is None:
        actions.reject(locked, {key} if key else (), action)
    elif step.kind == "doubt":
        actions.flag_unsure(locked, key or wanted, step.note, action, intent)
    elif key:
        actions.correct(locked, key, wanted, action, intent)
    else:
        actions.add(locked, wanted, action, intent)


def _dispatch(locked: LockedDocument, step: Step, spans: list[Seen], action: Action, intent: actions.Intent) -> None:
    state = locked.state
    keys = [key for seen in spans if (key := find_shown(state, seen))]
    if step.kind == "accept":
        # Accepting many must not settle one that a colleague has just flagged for the lead.
        actions.accept(locked, set(keys) - (state.annotations.unsure if action.bulk else set()), action)
        for span in _withdrawn(state, spans):
            actions.add(locked, span, action)
    elif step.kind == "reject":
        actions.reject(locked, keys, action)
    elif step.kind == "correct" and step.to and keys:
        actions.correct(locked, keys[0], step.to.span, action, intent)
    elif step.kind in ("correct", "add") and step.to:
        actions.add(locked, step.to.span, action, intent)
    elif step.kind == "doubt" and spans:
        actions.flag_unsure(locked, keys[0] if keys else spans[0].span, step.note, action, intent)
    elif step.kind == "spread":
        actions.reject(locked, {key for seen in spans if seen.rejected and (key := find_shown(state, seen))}, action)
        places.mark(locked, [actions.validate_span(locked, seen.span) for seen in spans if not seen.rejected], action)
    elif step.kind == "done":
        check_text(state.text, step.checksum)
        if set(state.pending_on("target")).difference(keys if step.leftovers else ()):
            raise UserError("New suggestions have just arrived. Review them, then finish the document.")
        if locked.record.reviewable:
            actions.finish(locked, action, step.leftovers, keys)
    else:
        raise UserError("This `%(kind)s` step names no span.", kind=step.kind)
