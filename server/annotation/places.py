"""The places in a collection where a name waits for a decision, and marking it in many of them at once."""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from brat_plugin import standoff
from brat_plugin.standoff.documents import DocumentFiles
from ner.errors import UserError
from ner.spans import Bounds, Span, overlap
from server.annotation import actions
from server.documents.locking import LockedDocument, lock_document
from server.documents.records import Action
from server.project import Collection

#: The most places that are listed at once. The rest are listed when these are decided.
MAX_PLACES = 300
#: In characters on either side, less what would cut a word.
_CONTEXT = 70
_SPACE = re.compile(r"[^\S\u202f]+")


class Place(NamedTuple):
    document: str
    start: int
    end: int
    before: str
    words: str
    after: str
    #: The type that is suggested there, or empty where nothing is.
    suggested: str


def places(collection: Collection, words: str, first: str) -> list[Place]:
    """Where the name stands undecided on the target side of unfinished documents, starting with the document `first`.

    Blind documents are passed over. The caller must hold no document lock.
    """
    spellings = {words, unicodedata.normalize("NFC", words), unicodedata.normalize("NFD", words)}
    listed = (row for row in collection.documents() if row.reviewable and not row.done)
    names = sorted((row.name for row in listed if not collection.is_blind(row.id)), key=first.__ne__)
    return list(islice((place for name in names for place in _places_in(collection, name, spellings)), MAX_PLACES))


def mark(locked: LockedDocument, spans: Sequence[Span], action: Action) -> None:
    """Make these spans settled human work, except where somebody has decided otherwise since they were listed."""
    state, annotations = locked.state, locked.state.annotations
    if annotations.done:
        return
    pending = {line.span.bounds: line for line in annotations.pending.values()}
    agreed = set()
    for span in spans:
        line = pending.get(span.bounds)
        if line and line.id not in annotations.entities:  # It gave way to an earlier one of these spans.
            continue
        if line and line.type == span.type:
            agreed.add(line.id)
        elif line:
            retyped = standoff.fragmented(line.id, span.type, line.fragments, state.text)
            annotations = annotations.with_replaced(retyped).with_accepted({line.id})
        elif _is_free(locked, span.bounds, ignored=state.annotations.replaceable):
            annotations = actions.with_span(locked, annotations, span)
    if annotations is not state.annotations:
        locked.write(annotations, action)
    actions.accept(locked, agreed, action)


def _places_in(collection: Collection, name: str, spellings: set[str]) -> list[Place]:
    with suppress(UserError, OSError):  # A document that cannot be read is on the lead's list of problems.
        text = DocumentFiles(f"{collection.folder}/{name}", name).read_text()
        if any(spelling in text for spelling in spellings):
            with lock_document(collection, name) as locked:
                return sorted(_undecided_places(locked, spellings))
    return []


def _undecided_places(locked: LockedDocument, spellings: set[str]) -> Iterator[Place]:
    state = locked.state
    pending = {line.span.bounds: line.type for line in state.annotations.pending.values()}
    for segment in state.segments:
        text = state.text[segment.start : segment.end]
        if segment.side != "target" or not any(spelling in text for spelling in spellings):
            continue
        starts, ends = zip(*state.task.tokens(text), strict=True)
        for start, words in ((start, words) for start in starts for words in spellings):
            end = start + len(words)
            bounds = segment.start + start, segment.start + end
            if text.startswith(words, start) and (bounds in pending or (end in ends and _is_free(locked, bounds))):
                first = min(each for each in starts if each >= start - _CONTEXT)
                last = max((each for each in ends if each <= end + _CONTEXT), default=end)
                before, after = (_SPACE.sub(" ", part) for part in (text[first:start], text[end:last]))
                yield Place(locked.name, *bounds, before, words, after, pending.get(bounds, ""))


def _is_free(locked: LockedDocument, bounds: Bounds, ignored: Container[str] = ()) -> bool:
    entities = (line for key, line in locked.state.annotations.entities.items() if key not in ignored)
    return bounds not in locked.state.rejected and not any(overlap(line.span, bounds) for line in entities)
