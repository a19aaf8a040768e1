"""The places where annotators differ, and choosing between their versions.

In the document, a difference is the spans of its first version, as pending suggestions. The ledger keeps the others.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from ner.errors import UserError
from ner.messages import plural
from ner.spans import Span
from server.annotation import actions
from server.annotation.seen import Seen
from server.annotation.stepping import OpenStep
from server.documents.locking import LockedDocument
from server.documents.records import Action
from server.project import Collection

#: Stands among the annotators for what the document itself held.
RESULT = ""


class Mark(NamedTuple):
    """A span, counted from the start of its difference, so that it follows edits of the text."""

    start: int
    end: int
    type: str
    words: str


class Version(NamedTuple):
    """What some annotators marked at one place, which may be nothing."""

    marks: tuple[Mark, ...]
    annotators: tuple[str, ...]


class Difference(NamedTuple):
    #: The IDs under which the first version's marks are pending.
    entities: tuple[str, ...]
    #: The commonest first, and one without marks last.
    versions: tuple[Version, ...]
    #: Whoever was unsure here, with their note.
    doubts: tuple[tuple[str, str], ...] = ()

    @property
    def alternatives(self) -> frozenset[tuple[Mark, ...]]:
        """What is equal for the same difference at two places, whoever marked which."""
        return frozenset(version.marks for version in self.versions)


_STORED = TypeAdapter(tuple[Difference, ...])


@lru_cache(maxsize=64)
def load_differences(stored: str | None) -> tuple[Difference, ...]:
    return _STORED.validate_json(stored or "[]")


def dump_differences(differences: Iterable[Difference]) -> str:
    return _STORED.dump_json(tuple(differences)).decode()


def versions_of(cluster: Sequence[Span], marked: Mapping[str, set[Span]], text: str) -> tuple[Version, ...]:
    """What each annotator marked of a cluster. The document's own version comes first, if it has one."""
    origin, found = cluster[0].start, dict[tuple[Mark, ...], list[str]]()
    for annotator, spans in marked.items():
        own = (span for span in cluster if span in spans)
        marks = tuple(Mark(start - origin, end - origin, kind, text[start:end]) for start, end, kind in own)
        if marks or annotator != RESULT:
            found.setdefault(marks, []).append(annotator)
    ranked = sorted(found, key=lambda marks: (not marks, RESULT not in found[marks], -len(found[marks]), marks))
    return tuple(Version(marks, tuple(found[marks])) for marks in ranked)


def present_types(collection: Collection, name: str) -> dict[str, str]:
    """For each type and each former name of one, what it is called now."""
    declared = collection.types(name)
    renamed = {old: new for old, new in collection.settings.aliases.items() if new in declared}
    return renamed | {kind: kind for kind in declared}


def open_differences(locked: LockedDocument) -> list[Difference]:
    """Those on which nobody has decided, with the types as they are called now."""
    pending = locked.state.annotations.pending
    shared = locked.ledger.sets.shared(locked.record.id) if pending else None
    if not (shared and shared.differences):
        return []
    types = present_types(locked.collection, locked.name)

    def renamed(version: Version) -> Version:
        marks = (mark._replace(type=types[mark.type]) for mark in version.marks if mark.type in types)
        return version._replace(marks=tuple(marks))

    return [
        each._replace(versions=tuple(map(renamed, each.versions)))
        for each in load_differences(shared.differences)
        if pending.keys() >= set(each.entities)
    ]


def describe_differences(locked: LockedDocument) -> list[dict[str, Any]] | None:
    """The open differences as `static/adjudication.js` reads them, or None unless the document was merged."""
    shared = locked.ledger.sets.shared(locked.record.id)
    if not (shared and shared.differences):
        return None
    described, kinds = [], dict[object, int]()
    for each in open_differences(locked):
        origin, kind = _origin(locked, each), kinds.setdefault(each.alternatives, len(kinds))
        versions = [
            {"spans": [_span(mark, origin)._asdict() for mark in marks], "annotators": annotators}
            for marks, annotators in each.versions
        ]
        described.append({"entities": each.entities, "versions": versions, "doubts": each.doubts, "kind": kind})
    return described


def choose(step: OpenStep, name: str, seen: Seen, version: int | None, *, everywhere: bool) -> None:
    """Settle a difference with one of its versions, or with no name, and perhaps the same one in every document.

    Another document in which that leaves nothing to decide is done.
    """

    def choose_here(locked: LockedDocument) -> tuple[Difference, tuple[Mark, ...], int]:
        waiting, entities = open_differences(locked), locked.state.annotations.entities
        chosen = next((each for each in waiting if seen.id in each.entities), None)
        if chosen is None or entities[seen.id or ""].tail != seen.words or (version or 0) >= len(chosen.versions):
            raise UserError("The difference at “%(words)s” has been settled or changed meanwhile.", words=seen.words)
        marks = () if version is None else chosen.versions[version].marks
        same = [each for each in waiting if each is chosen or (everywhere and each.alternatives == chosen.alternatives)]
        for each in same:
            _settle(locked, each, marks, step.action)
        return chosen, marks, len(same)

    chosen, marks, count = step.change(name, choose_here)
    words = {mark.words for each in chosen.versions for mark in each.marks}
    shared = step.collection.ledger.sets.all_shared(step.collection.name) if everywhere else {}
    for row in step.collection.documents() if shared else ():
        stored = load_differences(shared[row.id].differences) if row.pending and row.id in shared else ()
        if row.name != name and any(each.versions[0].marks[0].words in words for each in stored):
            count += step.change(row.name, partial(_choose_unseen, like=chosen, marks=marks, action=step.action))
    step.description = plural(
        "settling “%(words)s” in %(count)s place", "settling “%(words)s” in %(count)s places", count, words=seen.words
    )


def _choose_unseen(locked: LockedDocument, like: Difference, marks: tuple[Mark, ...], action: Action) -> int:
    same = [each for each in open_differences(locked) if each.alternatives == like.alternatives]
    for each in same:
        _settle(locked, each, marks, action)
    if same and not locked.state.pending_on("target"):
        actions.finish(locked, action)
    return len(same)


def _settle(locked: LockedDocument, difference: Difference, marks: tuple[Mark, ...], action: Action) -> None:
    if marks == difference.versions[0].marks:
        actions.accept(locked, difference.entities, action)
        return
    origin, (first, *others) = _origin(locked, difference), difference.entities
    spans, intent = [_span(mark, origin) for mark in marks], actions.Intent(nested=True)
    for span, mark in zip(spans, marks, strict=True):
        if locked.state.text[span.start : span.end] != mark.words:
            raise UserError("The text has changed, and “%(words)s” is no longer where it was.", words=mark.words)
    actions.reject(locked, others if spans else difference.entities, action)
    if spans:
        actions.correct(locked, first, spans[0], action, intent)
    for span in spans[1:]:
        actions.add(locked, span, action, intent)


def _origin(locked: LockedDocument, difference: Difference) -> int:
    first = locked.state.annotations.entities[difference.entities[0]]
    return first.span.start - next((mark.start for mark in difference.versions[0].marks), 0)


def _span(mark: Mark, origin: int) -> Span:
    return Span(origin + mark.start, origin + mark.end, mark.type)
