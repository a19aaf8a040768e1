"""Comparing a collection with a second annotator's copy of it, in another collection or a folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from brat_plugin.standoff.annotations import Annotations
from brat_plugin.standoff.documents import DocumentFiles, document_names
from ner.errors import UserError
from ner.evaluation.agreement import differences
from ner.evaluation.scores import Score, scores_by_type
from ner.messages import Message, joined
from ner.spans import Span, segment_at
from server.documents import scanning
from server.documents.locking import lock_document
from server.documents.offsets import TextEdit
from server.documents.state import DocumentState, without_stale_markers
from server.project import Collection


class Mismatch(NamedTuple):
    """Spans that overlap one another and are not the same in both copies, as (words, type). One side may have none."""

    document: str
    line: int
    ours: list[tuple[str, str]]
    theirs: list[tuple[str, str]]


@dataclass(frozen=True)
class Comparison:
    documents: int
    #: `gold` counts the collection's spans, and `predicted` the other copy's. F1 is the same either way round.
    scores: dict[str, Score]
    mismatches: list[Mismatch]
    #: The documents that could not be compared, and why.
    skipped: dict[str, Message]


def compare(collection: Collection, other: str) -> Comparison:
    """Compare human spans with those of another collection, or of a folder, in the documents that both have begun.

    Of parallel text only the translation counts, and segments that either is unsure of do not.
    """
    counterpart = collection.project.collections.get(other.rstrip("/"))
    if not counterpart and not Path(other).is_dir():
        raise UserError(
            "`%(other)s` is neither a collection nor a folder.",
            other=other,
            terminal="Give `--against` the other copy.",
        )
    scanning.scan(collection)
    ours, theirs = (
        set(document_names(place)) for place in (collection.folder, counterpart.folder if counterpart else Path(other))
    )
    skipped = dict.fromkeys(ours ^ theirs, Message("Only one copy has it."))
    pairs, mismatches = [], list[Mismatch]()
    for name in sorted(ours & theirs):
        try:
            state = _read_state(collection, name)
            spans = _comparable_spans(
                state, _read_state(counterpart, name) if counterpart else _read_state_in_folder(collection, other, name)
            )
        except UserError as error:
            skipped[name] = error.message
            continue
        if any(segment.side == "target" for segment in state.segments):
            pairs.append(spans)
            mismatches += _mismatches(state, *spans)
    if not pairs:
        message = Message(
            "%(collection)s and %(other)s have no annotated document of the same name and text.",
            collection=collection.name,
            other=other,
        )
        raise UserError(joined([message, *(joined(each, ": ") for each in sorted(skipped.items())[:3])]))
    return Comparison(len(pairs), scores_by_type(pairs), mismatches, dict(sorted(skipped.items())))


def _read_state(collection: Collection, name: str) -> DocumentState:
    with lock_document(collection, name) as locked:
        return locked.state


def _read_state_in_folder(collection: Collection, folder: str, name: str) -> DocumentState:
    files = DocumentFiles(f"{folder}/{name}", f"{folder}/{name}")
    text = files.read_text()
    return DocumentState(
        name,
        collection.task,
        text,
        without_stale_markers(Annotations.parse(files.read_annotations()), {}, text),
        {},
        frozenset(),
    )


def _comparable_spans(one: DocumentState, other: DocumentState) -> tuple[set[Span], set[Span]]:
    """The spans of both, in the offsets of the first."""
    if one.text.removeprefix("\ufeff").split() != other.text.removeprefix("\ufeff").split():
        raise UserError("The two texts differ.")
    if not (one.is_aligned and other.is_aligned):
        raise UserError("In one copy, spans do not fit the text.")
    if not all(_target_spans(state, state) or state.annotations.done for state in (one, other)):
        raise UserError("In one copy, it is not done and has no spans.")
    return _target_spans(one, other), set(_move_spans(_target_spans(other, one), other.text, one.text))


def _target_spans(state: DocumentState, counterpart: DocumentState) -> set[Span]:
    """The spans in target segments that neither copy is unsure of."""
    sure = set(counterpart.document.segments)
    unsure = {index for index, segment in enumerate(counterpart.segments) if segment not in sure}
    kept = set(state.document.segments)
    segments = [
        segment
        for index, segment in enumerate(state.segments)
        if segment.side == "target" and segment in kept and index not in unsure
    ]
    return {span for span in state.document.spans if segment_at(segments, span.start) is not None}


def _move_spans(spans: set[Span], old: str, new: str) -> Iterator[Span]:
    """The spans, moved across a change of line ends, which may fall inside a name."""
    edit = TextEdit(old, new)
    for start, end, kind in spans:
        first, last = edit.map_bounds((start, start + 1)), edit.map_bounds((end - 1, end))
        yield Span(first[0] if first else start, last[1] if last else end, kind)


def _mismatches(state: DocumentState, ours: set[Span], theirs: set[Span]) -> Iterator[Mismatch]:
    text = state.text
    for (start, _), readings in differences([ours, theirs]):
        named = ([(" ".join(text[one.start : one.end].splitlines()), one.type) for one in side] for side in readings)
        yield Mismatch(state.name, text.count("\n", 0, start) + 1, *named)
