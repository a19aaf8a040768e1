"""The places in a collection where names wait for a decision, in the order in which they are reviewed by name.

It reads only the ledger, so it waits for no lock. Asking again costs only as much as has changed.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ner.documents import Document
from ner.runtime.gc_pause import gc_paused
from ner.spans import Bounds, Span, overlap, segment_at
from ner.task import Task
from server.documents.recorded import recorded_documents, recorded_rows, recorded_state
from server.documents.state import DocumentState
from server.management.searching import Query, find_hits
from server.project import Collection
from server.quality.quotes import Quote, quote
from server.sets.names import original_name

#: A place is doubtful below this confidence, or if fewer than this share of a name's places read and are typed like it.
_SURE, _USUAL = 0.7, 0.1
#: A document's name, and where a place starts in it.
PlaceId = tuple[str, int]


class Place(NamedTuple):
    document: str
    start: int
    end: int
    before: str
    words: str
    after: str
    #: The type that is suggested there, or empty where nothing is.
    suggested: str
    confidence: float
    doubtful: bool
    #: The name that it was projected from, in its context.
    source: Quote | None
    #: The key of the name that it is listed under, and how many suggestions of that name are left from this one on.
    name: str
    left: int


class Listing(NamedTuple):
    places: list[Place]
    #: How many suggestions come after these.
    rest: int


class _Pending(NamedTuple):
    document: str
    span: Span
    confidence: float
    #: The keys of its own words, and of the source's words or else of its own again.
    spelling: str
    name: str
    #: The text that holds its source, and the source's bounds.
    source: tuple[str, Bounds] | None


@dataclass
class _IndexedDocument:
    #: That of its files when it was indexed.
    signature: str
    task: Task
    text: str
    pending: list[_Pending]

    @cached_property
    def text_key(self) -> str:
        return self.task.name_key(self.text)


_Index = dict[str, _IndexedDocument]
_indexes: WeakKeyDictionary[Collection, _Index] = WeakKeyDictionary()


def commonest_names(
    collection: Collection,
    most: int,
    *,
    first: str = "",
    seen: Set[PlaceId] = frozenset(),
    skipped: Set[str] = frozenset(),
) -> Listing:
    """The next suggestions: those of the name `first`, then of the commonest name that is left, and so on.

    A translated name is listed under its source, so that its odd spellings meet the usual one.
    """
    index, by_name = _index(collection), defaultdict[str, list[_Pending]](list)
    for document in index.values():
        for each in document.pending:
            by_name[each.name].append(each)
    names = sorted(by_name.keys() - skipped, key=lambda name: (name != first, -len(by_name[name]), name))
    unseen = sum((each.document, each.span.start) not in seen for name in names for each in by_name[name])
    places = list(islice((place for name in names for place in _in_order(index, name, by_name[name], seen)), most))
    return Listing(places, unseen - len(places))


def one_name(
    collection: Collection, words: str, most: int, *, here: str = "", seen: Set[PlaceId] = frozenset()
) -> Listing:
    """The next places that are spelt like these words: the suggestions, and then those that nobody has decided on.

    The document `here` comes before others. If it is the annotator's own copy, it goes by its original's name.
    """
    index, key, public = _index(collection), collection.task.name_key(words), original_name(here)
    copy = recorded_state(collection, here) if public != here else None
    if copy and not copy.annotations.done:
        index = {**index, public: _indexed(collection, replace(copy, name=public), "", collection.task.name_key)}
    index = dict(sorted(index.items(), key=lambda item: item[0] != public))

    def documents() -> Iterator[Document]:
        recorded = {each.name: each for each in recorded_documents(collection)}
        recorded |= {public: replace(copy.document, name=public)} if copy else {}
        yield from (recorded[name] for name in index if name in recorded)

    pending = [each for document in index.values() for each in document.pending if each.spelling == key]
    unsuggested = (place for place in _unsuggested(collection.task, index, documents(), words) if place[:2] not in seen)
    places = list(islice(chain(_in_order(index, key, pending, seen), unsuggested), most))
    return Listing(places, max(places[-1].left - 1, 0) if places else 0)


def _in_order(index: _Index, name: str, pending: Sequence[_Pending], seen: Set[PlaceId]) -> Iterator[Place]:
    """The doubtful places, the oddest first, and then the others in text order, with like spellings together."""
    counts = Counter((each.spelling, each.span.type) for each in pending)
    commonest = max(counts.values(), default=0)

    def rank(each: _Pending) -> tuple[bool, int, str, str, float]:
        count = counts[each.spelling, each.span.type]
        is_odd = count < _USUAL * len(pending) or count == 1 < commonest
        is_doubtful = is_odd or 0 < each.confidence < _SURE
        return not is_doubtful, count, each.spelling, each.span.type, each.confidence * is_doubtful

    ranked = sorted((each for each in pending if (each.document, each.span.start) not in seen), key=rank)
    for number, each in enumerate(ranked):
        yield _place(index, each.document, each.span.bounds, name)._replace(
            suggested=each.span.type,
            confidence=round(each.confidence, 2),
            doubtful=not rank(each)[0],
            source=each.source and quote(each.source[0], *each.source[1]),
            left=len(ranked) - number,
        )


def _unsuggested(task: Task, index: _Index, documents: Iterable[Document], words: str) -> Iterator[Place]:
    key = task.name_key(words)
    holding = (each for each in documents if key in index[each.name].text_key and each.text == index[each.name].text)
    for hit in find_hits(task, holding, Query(words, match_case=True)):
        document, bounds = hit.document, (hit.start, hit.end)
        segment = segment_at(document.segments, hit.start)
        is_target = segment is not None and document.segments[segment].side == "target"
        is_suggested = any(overlap(each.span, bounds) for each in index[document.name].pending)
        if is_target and not (is_suggested or hit.marked_as or hit.was_rejected):
            yield _place(index, document.name, bounds, key)


def _place(index: _Index, document: str, bounds: Bounds, name: str) -> Place:
    text, (start, end) = index[document].text, bounds
    before, _, after = quote(text, start, end)
    return Place(document, start, end, before, text[start:end], after, "", 0, False, None, name, 0)


def _index(collection: Collection) -> _Index:
    """The unfinished documents, by name. Those that are blind, or that several people annotate, are passed over."""
    known, signatures = _indexes.get(collection, {}), collection.ledger.documents.signatures(collection.name)
    readable = {row.name: row for row in recorded_rows(collection)}
    unfinished = (row for row in readable.values() if row.reviewable and not row.done)
    names = [row.name for row in unfinished if not (collection.is_blind(row.id) or collection.is_for_several(row.id))]
    name_key, index = cache(collection.task.name_key), _Index()
    with gc_paused():
        for name in names:
            signature = signatures[name].signature if name in signatures else ""
            if signature and (partner := collection.task.source_document(name)) and partner not in readable:
                signature += " without its source"
            if signature and name in known and known[name].signature == signature:
                index[name] = known[name]
            elif state := recorded_state(collection, name):
                index[name] = _indexed(collection, state, signature, name_key)
    _indexes[collection] = index
    return index


def _indexed(
    collection: Collection, state: DocumentState, signature: str, name_key: Callable[[str], str]
) -> _IndexedDocument:
    name, partner = state.name, collection.task.source_document(state.name)
    source_text = ((partner and recorded_state(collection, partner)) or state).text

    def pending(keys: Iterable[str]) -> Iterator[_Pending]:
        for key in keys:
            line, suggestion = state.annotations.entities[key], state.suggestions.get(key)
            spelling = name_key(state.text[line.span.start : line.span.end])
            bounds = suggestion.source.span.bounds if suggestion and suggestion.source else None
            listed_under = name_key(source_text[slice(*bounds)]) if bounds else spelling
            confidence = suggestion.confidence if suggestion else 0
            yield _Pending(name, line.span, confidence, spelling, listed_under, bounds and (source_text, bounds))

    found = pending(key for key in state.pending_on("target") if key not in state.misaligned)
    return _IndexedDocument(signature, collection.task, state.text, sorted(found, key=lambda each: each.span))
