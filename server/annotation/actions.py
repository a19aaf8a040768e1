"""What people ask of a document through us rather than through Brat's own dialogs.

Each function takes a locked document and makes one write, which the ledger reads as it would an edit in Brat.
"""

from collections.abc import Collection as Ids
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Literal, NamedTuple

from brat_plugin import standoff
from brat_plugin.standoff.annotations import Annotations
from ner.errors import UserError
from ner.messages import Message, plural
from ner.spans import Source, Span, overlap, stripped
from server.annotation.seen import Disagreement
from server.documents.locking import LockedDocument, change_document
from server.documents.records import Action
from server.documents.stable_files import DocumentMissing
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
    """Accept suggestions, or settle spans flagged as unsure. IDs that are gone or settled already are passed over."""
    _write(locked, _with_accepted(locked.state, identifiers), action)


def reject(locked: LockedDocument, identifiers: Ids[str], action: Action) -> None:
    """Remove suggestions or human spans. One that a relation or an event needs is refused."""
    _write(locked, without_entities(locked, locked.state.annotations, identifiers), action)


def correct(locked: LockedDocument, identifier: str, span: Span, action: Action, intent: Intent = _REPLACE) -> None:
    """Give an entity another type or other bounds, as settled human work. All that refers to it survives."""
    state = locked.state
    old = _entity(locked, identifier)
    if span.bounds == old.span.bounds:
        line = standoff.fragmented(identifier, validate_span(locked, span).type, old.fragments, state.text)
    else:
        line = standoff.text_bound(identifier, validate_span(locked, span), state.text)
    annotations = state.annotations.with_replaced(line).with_accepted({identifier})
    _write(locked, without_displaced(locked, annotations, identifier, intent), action)


def add(locked: LockedDocument, span: Span, action: Action, intent: Intent = _REPLACE) -> None:
    """Add a human span in place of what it overlaps. A span on the very same words takes its type."""
    span = validate_span(locked, span)
    if (twin := find_twin(locked.state, span, intent)) is None:
        _write(locked, with_span(locked, locked.state.annotations, span, intent), action)
    elif twin.type == span.type:
        accept(locked, {twin.id}, action)
    else:
        correct(locked, twin.id, span, action, intent)


def flag_unsure(
    locked: LockedDocument, about: str | Span, note: str, action: Action, intent: Intent = _REPLACE
) -> None:
    """Flag an entity for the lead, or words that become one.

    Its segment stays out of training and export until it is accepted or rejected.
    """
    annotations = locked.state.annotations
    if isinstance(about, str):
        identifier = _entity(locked, about).id
    elif twin := find_twin(locked.state, span := validate_span(locked, about)):
        identifier = twin.id
    else:
        identifier, annotations = f"T{annotations.next_id}", with_span(locked, annotations, span, intent)
    _write(locked, annotations.with_unsure(identifier, note), action)


def finish(
    locked: LockedDocument, action: Action, leftovers: Leftovers | None = None, shown: Ids[str] | None = None
) -> None:
    """Mark a document done, accepting or rejecting what is pending on its target side: only the `shown`, if given."""
    state, shared = locked.state, locked.ledger.sets.shared(locked.record.id)
    if shared and shared.differences is None and not state.annotations.done:
        raise UserError(
            "%(document)s is still with its annotators. It can be finished once their work is merged.",
            document=locked.files.label,
        )
    pending = set(state.pending_on("target"))
    decided = set() if leftovers is None else pending if shown is None else pending.intersection(shown)
    if left := len(pending - decided):
        raise UserError(
            plural(
                "%(document)s has %(count)s suggestion that nobody has reviewed.",
                "%(document)s has %(count)s suggestions that nobody has reviewed.",
                left,
                document=locked.files.label,
                terminal="Review them, or say `--accept` or `--reject`.",
                page=Message("Review the document first."),
            )
        )
    if leftovers == "accept" and decided & state.misaligned & state.annotations.replaceable.keys():
        raise UserError(
            "%(document)s.txt was edited after its suggestions were made.",
            document=locked.files.label,
            terminal="Run `brat-assist suggest` first.",
            page=Message("Try again when they have been renewed."),
        )
    if decided or not state.annotations.done:
        annotations = (
            without_entities(locked, state.annotations, decided)
            if leftovers == "reject"
            else _with_accepted(state, decided)
        )
        locked.write(annotations, replace(action, cause="done", bulk=True), done=True)


def reopen(locked: LockedDocument, action: Action) -> None:
    if locked.state.annotations.done:
        locked.write(locked.state.annotations, replace(action, cause="reopen"), done=False)


def accepted_sources(state: DocumentState, among: Ids[str] | None = None) -> set[Source]:
    """The source spans from which this document's accepted spans were projected."""
    human = state.annotations.human.keys()
    return _sources(state, human if among is None else human & among)


def confirm_sources(collection: Collection, accepted: set[Source], action: Action) -> None:
    """Accept the pending source spans in their own documents. The caller must hold no document lock."""
    for name in {source.document for source in accepted}:
        with suppress(DocumentMissing):
            change_document(collection, name, partial(accept_sources, sources=accepted, action=action))


def accept_sources(locked: LockedDocument, sources: set[Source], action: Action) -> None:
    """Accept those of the source spans that are pending in this document, unless it is done."""
    if not locked.state.annotations.done and (pending := _pending_among(locked.state, sources)):
        _write(locked, locked.state.annotations.with_accepted(pending), replace(action, implied=True))


def _sources(state: DocumentState, identifiers: Ids[str]) -> set[Source]:
    """The sources of those entities that still have the type they were suggested with."""
    entities = state.annotations.entities
    suggestions = ((key, state.suggestions[key]) for key in identifiers if key in state.suggestions and key in entities)
    return {
        suggestion.source
        for key, suggestion in suggestions
        if suggestion.source and suggestion.span.type == entities[key].type
    }


def _pending_among(state: DocumentState, sources: set[Source]) -> set[str]:
    return {key for key, line in state.annotations.pending.items() if Source(state.name, line.span) in sources}


def _with_accepted(state: DocumentState, identifiers: Ids[str]) -> Annotations:
    """With these entities accepted, and their sources in the same file. A misaligned suggestion is removed instead."""
    aligned = {key for key in identifiers if key not in state.misaligned or key in state.annotations.human}
    misaligned = (state.misaligned & state.annotations.replaceable.keys()).intersection(identifiers)
    return state.annotations.with_accepted(aligned | _pending_among(state, _sources(state, aligned))).without(
        misaligned
    )


def without_entities(locked: LockedDocument, annotations: Annotations, identifiers: Ids[str]) -> Annotations:
    present = annotations.entities.keys() & identifiers
    for key in sorted(present):
        if links := annotations.links(key):
            raise UserError(
                "In %(document)s, “%(words)s” takes part in %(type)s (%(id)s). Delete that in Brat first.",
                document=locked.files.label,
                words=annotations.entities[key].tail,
                type=links[0].type,
                id=links[0].id,
            )
    return annotations.without(present)


def with_span(locked: LockedDocument, annotations: Annotations, span: Span, intent: Intent = _REPLACE) -> Annotations:
    """With a new human span in place of what it overlaps."""
    return without_displaced(locked, annotations.with_span(span, locked.state.text), f"T{annotations.next_id}", intent)


def without_displaced(locked: LockedDocument, annotations: Annotations, identifier: str, intent: Intent) -> Annotations:
    """Without what gives way to the entity that a person has just added or changed in `annotations`.

    Suggestions always give way. So do names, unless the entity keeps its bounds, or one lies inside the other and did
    so before or is meant to. The plugin's rules.js repeats this rule, and tests/cases/edits.json tests both.
    """
    state, types = locked.state, locked.collection.types(locked.name)
    new, old = annotations.entities[identifier], state.annotations.entities.get(identifier)
    if new.type not in types:  # An event's trigger.
        return annotations
    others = {key: line for key, line in annotations.entities.items() if key != identifier and _overlaps(line, new)}
    annotations = annotations.without(others.keys() & annotations.replaceable.keys())
    if old and old.span.bounds == new.span.bounds:
        return annotations
    names = [
        line
        for key, line in others.items()
        if key in annotations.entities and key not in state.misaligned and line.type in types
        if not (_nests(line, new) and (intent.nested or (old and _nests(line, old))))
    ]
    for line in names:
        _check_shown(state, line, intent)
    return without_entities(locked, annotations, {line.id for line in names})


def _overlaps(one: standoff.Line, other: standoff.Line) -> bool:
    return any(overlap(*pair) for pair in product(one.fragments, other.fragments))


def _nests(one: standoff.Line, other: standoff.Line) -> bool:
    """Whether one of two entities lies inside the other, and is shorter."""
    (start, end), (other_start, other_end) = one.span.bounds, other.span.bounds
    return (start, end) != (other_start, other_end) and (start - other_start) * (end - other_end) <= 0


def _check_shown(state: DocumentState, line: standoff.Line, intent: Intent) -> None:
    if intent.shown is not None and line.span not in intent.shown and line.id not in state.annotations.pending:
        message = Message("Somebody else has marked “%(words)s” meanwhile.", words=line.tail)
        raise Disagreement(message, state.name, line.span.bounds)


def find_twin(state: DocumentState, span: Span, intent: Intent = _REPLACE) -> standoff.Line | None:
    """The entity with these bounds and type, or else a human one with these bounds, which must have been shown."""
    annotations = state.annotations
    twins = [
        line
        for key, line in annotations.entities.items()
        if line.span.bounds == span.bounds and key not in state.misaligned
    ]
    if same := next((line for line in twins if line.type == span.type), None):
        return same
    if other := next((line for line in twins if line.id in annotations.human), None):
        _check_shown(state, other, intent)
    return other


def _entity(locked: LockedDocument, identifier: str) -> standoff.Line:
    if line := locked.state.annotations.entities.get(identifier):
        return line
    raise UserError(
        "That span is no longer in %(document)s: somebody else has removed it.", document=locked.files.label
    )


def validate_span(locked: LockedDocument, span: Span) -> Span:
    """The span without white space at its ends, if it is one that the document can have."""
    text = locked.state.text
    if span.type not in locked.collection.types(locked.name):
        raise UserError(
            "`%(type)s` is not a type of %(collection)s. Declare it in annotation.conf first.",
            type=span.type,
            collection=locked.collection.name,
        )
    if not 0 <= span.start < span.end <= len(text) or not text[span.start : span.end].strip():
        raise UserError(
            "%(start)d–%(end)d is not a stretch of words in %(document)s. Select them again.",
            start=span.start,
            end=span.end,
            document=locked.files.label,
        )
    return stripped(text, span)


def _write(locked: LockedDocument, annotations: Annotations, action: Action) -> None:
    if annotations.lines != locked.state.annotations.lines:
        locked.write(annotations, action)
