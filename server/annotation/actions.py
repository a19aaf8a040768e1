"""What people ask of a document through us rather than through Brat's own dialogs.

Each function takes a held document and makes one write, which the ledger reads as it would an edit in Brat.
"""

from collections.abc import Collection as Ids
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Literal, NamedTuple

from brat_plugin import standoff
from brat_plugin.marks import Annotations
from ner.errors import UserError
from ner.spans import Source, Span, overlap, stripped
from server.documents.locking import DocumentMissing, LockedDocument, change_document
from server.documents.records import Action
from server.documents.state import DocumentState
from server.project import Collection

Leftovers = Literal["accept", "reject"]


class Intent(NamedTuple):
    """What a person means for the names that a new or resized span overlaps."""

    #: Whether a name stays if it lies inside the span or around it.
    nested: bool = False
    #: The names that their page showed there. Any other is a colleague's new work. None where no page tells.
    shown: Ids[Span] | None = None


_REPLACE = Intent()


def accept(locked: LockedDocument, identifiers: Ids[str], action: Action) -> None:
    """Accept suggestions, or settle spans flagged as unsure. IDs that are gone or settled already are passed over.

    Call `confirm_sources` afterwards, in case a source lies in the other file of a pair.
    """
    _write(locked, _accepting(locked.state, identifiers), action)


def reject(locked: LockedDocument, identifiers: Ids[str], action: Action) -> None:
    """Remove suggestions or human spans. One that a relation or an event needs is refused."""
    _write(locked, _removing(locked, locked.state.annotations, identifiers), action)


def correct(locked: LockedDocument, identifier: str, span: Span, action: Action, intent: Intent = _REPLACE) -> None:
    """Give an entity another type or other bounds, as settled human work. All that refers to it survives."""
    state = locked.state
    old = _entity(locked, identifier)
    if span.bounds == old.span.bounds:
        line = standoff.fragmented(identifier, checked(locked, span).type, old.fragments, state.text)
    else:
        line = standoff.text_bound(identifier, checked(locked, span), state.text)
    marks = state.annotations.replacing(line).accepting({identifier})
    _write(locked, without_overlapped(locked, marks, identifier, intent), action)


def add(locked: LockedDocument, span: Span, action: Action, intent: Intent = _REPLACE) -> None:
    """Add a human span in place of what it overlaps. A span on the very same words takes its type."""
    span = checked(locked, span)
    if (twin := twin_of(locked.state, span, intent)) is None:
        _write(locked, with_span(locked, locked.state.annotations, span, intent), action)
    elif twin.type == span.type:
        accept(locked, {twin.id}, action)
    else:
        correct(locked, twin.id, span, action, intent)


def doubt(locked: LockedDocument, about: str | Span, note: str, action: Action, intent: Intent = _REPLACE) -> None:
    """Flag an entity for the lead, or words that become one.

    Its segment stays out of training and export until it is accepted or rejected.
    """
    marks = locked.state.annotations
    if isinstance(about, str):
        identifier = _entity(locked, about).id
    elif twin := twin_of(locked.state, span := checked(locked, about)):
        identifier = twin.id
    else:
        identifier, marks = f"T{marks.next_id}", with_span(locked, marks, span, intent)
    _write(locked, marks.doubting(identifier, note), action)


def finish(
    locked: LockedDocument, action: Action, leftovers: Leftovers | None = None, shown: Ids[str] | None = None
) -> None:
    """Mark a document done, accepting or rejecting what is pending on its target side: only the `shown`, if given."""
    state = locked.state
    pending = set(state.pending_on("target"))
    decided = set() if leftovers is None else pending if shown is None else pending.intersection(shown)
    if left := len(pending - decided):
        raise UserError(
            f"{locked.files.label} has {left} suggestion{'s' * (left > 1)} that nobody has reviewed. "
            "Review them, or say `--accept` or `--reject`."
        )
    if leftovers == "accept" and decided & state.misaligned & state.annotations.replaceable.keys():
        raise UserError(
            f"{locked.files.label}.txt was edited after its suggestions were made. Run `brat-assist suggest` first."
        )
    if decided or not state.annotations.done:
        marks = _removing(locked, state.annotations, decided) if leftovers == "reject" else _accepting(state, decided)
        locked.write(marks, replace(action, cause="done", bulk=True), done=True)


def reopen(locked: LockedDocument, action: Action) -> None:
    if locked.state.annotations.done:
        locked.write(locked.state.annotations, replace(action, cause="reopen"), done=False)


def accepted_sources(state: DocumentState) -> set[Source]:
    """The source spans from which this document's accepted spans were projected."""
    return _sources(state, state.annotations.human)


def confirm_sources(collection: Collection, accepted: set[Source], action: Action) -> None:
    """Accept those of the source spans that are pending. Hold nothing."""
    by_document: dict[str, set[Source]] = {}
    for source in accepted:
        by_document.setdefault(source.document, set()).add(source)
    for name, sources in by_document.items():
        try:
            change_document(collection, name, partial(_confirm, sources=sources, action=action))
        except DocumentMissing:
            continue


def _confirm(locked: LockedDocument, sources: set[Source], action: Action) -> None:
    # A done document's bytes change only by somebody's own hand.
    if not locked.state.annotations.done:
        _write(locked, locked.state.annotations.accepting(_pending_among(locked.state, sources)), action)


def _sources(state: DocumentState, identifiers: Ids[str]) -> set[Source]:
    """The sources of those entities that still have the type they were offered with."""
    entities = state.annotations.entities
    suggestions = ((key, state.suggestions[key]) for key in identifiers if key in state.suggestions and key in entities)
    return {offer.source for key, offer in suggestions if offer.source and offer.span.type == entities[key].type}


def _pending_among(state: DocumentState, sources: set[Source]) -> set[str]:
    return {key for key, line in state.annotations.pending.items() if Source(state.name, line.span) in sources}


def _accepting(state: DocumentState, identifiers: Ids[str]) -> Annotations:
    """Accepted along with their sources in the same file. A suggestion that the text has moved away from is not."""
    fitting = {key for key in identifiers if key not in state.misaligned or key in state.annotations.human}
    astray = (state.misaligned & state.annotations.replaceable.keys()).intersection(identifiers)
    return state.annotations.accepting(fitting | _pending_among(state, _sources(state, fitting))).without(astray)


def _removing(locked: LockedDocument, marks: Annotations, identifiers: Ids[str]) -> Annotations:
    present = marks.entities.keys() & identifiers
    for key in sorted(present):
        if links := marks.links(key):
            raise UserError(
                f"In {locked.files.label}, “{marks.entities[key].tail}” takes part in {links[0].type} ({links[0].id}). "
                "Delete that in Brat first."
            )
    return marks.without(present)


def with_span(locked: LockedDocument, marks: Annotations, span: Span, intent: Intent = _REPLACE) -> Annotations:
    """With a new human span in place of what it overlaps."""
    return without_overlapped(locked, marks.adding(span, locked.state.text), f"T{marks.next_id}", intent)


def without_overlapped(locked: LockedDocument, marks: Annotations, identifier: str, intent: Intent) -> Annotations:
    """Without what gives way to the entity that a person has just added or changed in `marks`.

    Suggestions always give way. So do names, unless the entity keeps its bounds, or one lies inside the other and did
    so before or is meant to. `displaced` in the plugin's review.js foretells the result.
    """
    state, types = locked.state, locked.collection.types(locked.name)
    new, old = marks.entities[identifier], state.annotations.entities.get(identifier)
    if new.type not in types:  # An event's trigger.
        return marks
    others = {key: line for key, line in marks.entities.items() if key != identifier and _overlaps(line, new)}
    marks = marks.without(others.keys() & marks.replaceable.keys())
    if old and old.span.bounds == new.span.bounds:
        return marks
    names = [
        line
        for key, line in others.items()
        if key in marks.entities and key not in state.misaligned and line.type in types
        if not (_nests(line, new) and (intent.nested or (old and _nests(line, old))))
    ]
    for line in names:
        _check_shown(state, line, intent)
    return _removing(locked, marks, {line.id for line in names})


def _overlaps(one: standoff.Line, other: standoff.Line) -> bool:
    return any(overlap(*pair) for pair in product(one.fragments, other.fragments))


def _nests(one: standoff.Line, other: standoff.Line) -> bool:
    """Whether one of two entities lies inside the other, and is shorter."""
    (start, end), (other_start, other_end) = one.span.bounds, other.span.bounds
    return (start, end) != (other_start, other_end) and (start - other_start) * (end - other_end) <= 0


def _check_shown(state: DocumentState, line: standoff.Line, intent: Intent) -> None:
    if intent.shown is not None and line.span not in intent.shown and line.id not in state.annotations.pending:
        raise UserError(f"Somebody else has marked “{line.tail}” meanwhile.")


def twin_of(state: DocumentState, span: Span, intent: Intent = _REPLACE) -> standoff.Line | None:
    """The entity that is this span already, or else the human one on the same words, which must have been shown."""
    marks = state.annotations
    twins = [
        line for key, line in marks.entities.items() if line.span.bounds == span.bounds and key not in state.misaligned
    ]
    if same := next((line for line in twins if line.type == span.type), None):
        return same
    if other := next((line for line in twins if line.id in marks.human), None):
        _check_shown(state, other, intent)
    return other


def _entity(locked: LockedDocument, identifier: str) -> standoff.Line:
    if line := locked.state.annotations.entities.get(identifier):
        return line
    raise UserError(f"That span is no longer in {locked.files.label}: somebody else has removed it.")


def checked(locked: LockedDocument, span: Span) -> Span:
    """The span without white space at its ends, if it is one that the document can have."""
    text = locked.state.text
    if span.type not in locked.collection.types(locked.name):
        raise UserError(
            f"`{span.type}` is not a type of {locked.collection.name}. Declare it in annotation.conf first."
        )
    if not 0 <= span.start < span.end <= len(text) or not text[span.start : span.end].strip():
        raise UserError(
            f"{span.start}–{span.end} is not a stretch of words in {locked.files.label}. Select them again."
        )
    return stripped(text, span)


def _write(locked: LockedDocument, marks: Annotations, action: Action) -> None:
    if marks.lines != locked.state.annotations.lines:
        locked.write(marks, action)
