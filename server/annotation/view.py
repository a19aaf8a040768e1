"""What the plugin shows of a document. `static/document/review.js` has the same shapes for the browser."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from brat_plugin.standoff import Line
from ner.documents import Document
from ner.messages import to_json
from ner.spans import Bounds, Segment, Span, segment_at
from ner.task import Task
from server.annotation.seen import status_of, text_checksum
from server.documents.locking import LockedDocument, lock_document
from server.documents.records import follow_bounds
from server.documents.stable_files import DocumentMissing
from server.documents.state import DocumentState
from server.project import Collection
from server.sets.differences import describe_differences
from server.storage.steps import StepRow
from server.storage.texts import digest

#: How many of an annotator's earlier steps the page is told of. It learns of more as it undoes these.
_STEPS_SHOWN = 10


def view(
    collection: Collection,
    name: str,
    author: str,
    *,
    patience: float,
    read: Mapping[str, LockedDocument] = {},
    ahead: bool = False,
) -> dict[str, Any]:
    """The parts of the view, by name. Asking for it keeps the document open. The caller must hold no document lock.

    `read` holds the documents that this request has read already, as `apply_steps` left them. They are not read again.
    A document that is fetched `ahead` is not opened, since its annotator may never get to it.
    """
    if (locked := read.get(name)) is None:
        with lock_document(collection, name, patience=patience) as locked:
            if not ahead:
                locked.mark_open(author)
    source = locked
    if partner := collection.task.source_document(name):
        with suppress(DocumentMissing):
            source = read.get(partner) or _read_document(collection, partner, patience)
    state, annotations = locked.state, locked.state.annotations
    triggers = {line.targets[0] for line in annotations.lines if line.id.startswith("E") and line.targets}
    hidden = state.misaligned | triggers
    verses, checksum = _verses(state, source.state), text_checksum(state.text)
    return {
        "status": {"done": annotations.done, "reviewable": bool(locked.record.reviewable), "checksum": checksum},
        "text": state.text,
        "blind": collection.is_blind(locked.record.id),
        "rejected": sorted(state.rejected),
        "prefixes": _prefixes(state.task, state.text, tuple(state.segments)) if state.task.is_parallel else None,
        "entities": [_entity(state, line) for key, line in annotations.entities.items() if key not in hidden],
        "verses": [{"start": verse.start, "end": verse.end, "source": bounds} for verse, bounds in verses],
        "sourceText": None if source is locked else source.state.text,
        "unread": [{"start": segment.start, "end": segment.end} for segment in state.unread],
        "hints": _hints(locked, source, verses),
        "undoable": _stack(collection.ledger.steps.undoable(collection.name, author, _STEPS_SHOWN)),
        "redoable": _stack(collection.ledger.steps.redoable(collection.name, author, _STEPS_SHOWN)),
        "differences": describe_differences(locked),
        "others": [] if ahead else collection.ledger.viewers.note(locked.record.id, author),
    }


def changed_parts(parts: dict[str, Any], known: dict[str, str]) -> dict[str, tuple[str, Any]]:
    """The digest and value of each part that the page does not have yet, so that a slow link carries little."""
    digests = {key: digest(to_json(value)) for key, value in parts.items()}
    return {key: (digests[key], value) for key, value in parts.items() if known.get(key) != digests[key]}


def _read_document(collection: Collection, name: str, patience: float) -> LockedDocument:
    with lock_document(collection, name, patience=patience) as locked:
        return locked


def _entity(state: DocumentState, line: Line) -> dict[str, Any]:
    annotations = state.annotations
    status = status_of(annotations, line.id)
    shown = {"id": line.id, **line.span._asdict(), "status": status, "side": state.side(line)}
    if suggestion := state.suggestions.get(line.id):
        shown["source"] = suggestion.source and suggestion.source.span.bounds
        if status == "pending":
            shown["reason"] = suggestion.reason
            if suggestion.confidence:  # Another system's predictions may come without one.
                shown["confidence"] = round(suggestion.confidence, 2)
    if status == "unsure" and (note := annotations.note(line.id)):
        shown["note"] = note.tail
    return shown


def _verses(state: DocumentState, source: DocumentState) -> list[tuple[Segment, Bounds | None]]:
    """Each target segment with the bounds of its source, as the task pairs them."""
    states = {each.name: each for each in (source, state)}.values()
    paired = state.task.verses(Document(each.name, each.text, tuple(each.segments)) for each in states)
    targets = [segment for segment in state.segments if segment.side == "target"]
    sources: dict[int | None, Bounds] = {}
    for _, original, translation in paired:
        if original and translation and translation.document.name == state.name:
            first, last = (
                segment_at(targets, offset) for offset in (translation.segment.start, translation.segment.end - 1)
            )
            sources |= dict.fromkeys(range(first or 0, (last or 0) + 1), original.segment[:2])
    return [(segment, sources.get(index)) for index, segment in enumerate(targets)]


@lru_cache(64)
def _prefixes(task: Task, text: str, segments: tuple[Segment, ...]) -> list[Bounds]:
    """The bounds of the prefix of each word of the translation that shows one."""
    words = (
        Span(segment.start + start, segment.start + end, "")
        for segment in segments
        if segment.side == "target"
        for start, end in task.tokens(text[segment.start : segment.end])
    )
    cuts = ((word.start, cut.start) for word in words if (cut := task.toggle_prefix(text, word)))
    return sorted({(min(cut), max(cut)) for cut in cuts})


def _hints(
    locked: LockedDocument, source: LockedDocument, verses: list[tuple[Segment, Bounds | None]]
) -> list[dict[str, Any]]:
    """The source spans without a counterpart that nobody has dismissed, each with the index of its verse."""
    if locked.state.annotations.done or locked.collection.is_blind(locked.record.id):
        return []
    ledger = locked.ledger
    dismissed = follow_bounds(ledger, source.record.id, ledger.dismissed_hints.of(locked.record.id), source.state.text)
    sources = sorted((Segment(*bounds), index) for index, (_, bounds) in enumerate(verses) if bounds)
    segments = [segment for segment, _ in sources]
    return [
        {**span._asdict(), "verse": sources[found][1]}
        for span in map(Span._make, json.loads(source.record.unmatched))
        if span.bounds not in dismissed and (found := segment_at(segments, span.start)) is not None
    ]


def _stack(steps: list[StepRow]) -> list[dict[str, Any]]:
    return [{"step": step.id, "description": step.description} for step in steps]
