"""What the plugin shows of a document. `static/review.js` describes the same shapes for the browser."""

import json
from typing import Any

from brat_plugin.standoff import Line
from ner.spans import Bounds, Segment, Span, segment_at
from projector.layouts import stem_and_language
from projector.task import ProjectionTask
from server.project import Collection
from server.review import history
from server.review.held import Held, Missing, hold
from server.review.ledger import digest
from server.review.seen import status_of, text_checksum
from server.review.state import State

#: How many of an annotator's earlier steps the page is told of. It learns of more as it undoes these.
_UNDOABLE = 10


def view(collection: Collection, name: str, author: str, *, patience: float) -> dict[str, Any]:
    """The parts of the view, by name. Asking for it keeps the document open. Hold nothing."""
    with hold(collection, name, patience=patience) as held:
        held.touch(author)
        undoable = _undoable(held, author)
    source = held
    if partner := _partner(collection, name):
        try:
            with hold(collection, partner, patience=patience) as source:
                pass
        except Missing:
            source = held
    state, marks = held.state, held.state.annotations
    triggers = {line.targets[0] for line in marks.lines if line.id.startswith("E") and line.targets}
    hidden = state.misfits | triggers
    verses, checksum = _verses(state, source.state), text_checksum(state.text)
    return {
        "status": {"done": marks.done, "reviewable": bool(held.record["reviewable"]), "checksum": checksum},
        "entities": [_entity(state, line) for key, line in marks.entities.items() if key not in hidden],
        "verses": [{"start": verse.start, "end": verse.end, "source": bounds} for verse, bounds in verses],
        "sourceText": None if source is held else source.state.text,
        "unread": [{"start": segment.start, "end": segment.end} for segment in state.unread],
        "hints": _hints(held, source, verses),
        "undoable": undoable,
    }


def news(parts: dict[str, Any], known: dict[str, str]) -> dict[str, tuple[str, Any]]:
    """The digest and value of each part that the page does not have yet, so that a slow link carries little."""
    digests = {key: digest(json.dumps(value)) for key, value in parts.items()}
    return {key: (digests[key], value) for key, value in parts.items() if known.get(key) != digests[key]}


def _partner(collection: Collection, name: str) -> str | None:
    """The file that holds the source side of a paired document."""
    (stem, language), task = stem_and_language(name), collection.task
    if isinstance(task, ProjectionTask) and language not in ("", task.source_language.lower()):
        return f"{stem}.{task.source_language}"
    return None


def _entity(state: State, line: Line) -> dict[str, Any]:
    marks = state.annotations
    status = status_of(marks, line.id)
    shown = {"id": line.id, **line.span._asdict(), "status": status, "side": state.side(line)}
    if offer := state.offers.get(line.id):
        shown["source"] = offer.source and offer.source.span.bounds
        if status == "pending":
            shown |= {"confidence": round(offer.confidence, 2), "reason": offer.reason}
    if status == "unsure" and (note := marks.note(line.id)):
        shown["note"] = note.tail
    return shown


def _verses(state: State, source: State) -> list[tuple[Segment, Bounds | None]]:
    """Each target segment with the bounds of its source. A reference may repeat, as that of headings does."""
    waiting: dict[str, list[Bounds]] = {}
    verses = []
    for segment in state.segments if source is state else (*source.segments, *state.segments):
        if segment.side == "target":
            sources = waiting.get(segment.reference)
            verses.append((segment, sources.pop(-1 if source is state else 0) if sources else None))
        else:
            waiting.setdefault(segment.reference, []).append(segment[:2])
    return verses


def _hints(held: Held, source: Held, verses: list[tuple[Segment, Bounds | None]]) -> list[dict[str, Any]]:
    """The source spans without a counterpart that nobody has dismissed, each with the index of its verse."""
    if held.state.annotations.done or held.collection.is_blind(held.record.id):
        return []
    sql = "SELECT start, end FROM dismissed_hints WHERE document = ?"
    dismissed = {tuple(row) for row in held.collection.project.database.query(sql, held.record.id)}
    sources = sorted((Segment(*bounds), index) for index, (_, bounds) in enumerate(verses) if bounds)
    segments = [segment for segment, _ in sources]
    return [
        {**span._asdict(), "verse": sources[found][1]}
        for span in map(Span._make, json.loads(source.record["unmatched"]))
        if span.bounds not in dismissed and (found := segment_at(segments, span.start)) is not None
    ]


def _undoable(held: Held, author: str) -> list[dict[str, Any]]:
    """The author's latest steps, the newest first, each with the entity that it was about."""
    about: dict[str, str | None] = {}
    for step in history.changes(held):
        if step.author == author and step.cause in ("edit", "review") and not step.undone:
            lines = (*step.removed, *step.added)
            about[step.action] = next((key for line in lines for key in line.targets or [line.id]), None)
    return [{"step": action, "entity": key} for action, key in about.items()][:_UNDOABLE]
