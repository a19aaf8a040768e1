"""How far the annotators of a collection agree, over the documents that two or more of them have finished."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from ner.evaluation.agreement import NO_NAME, Ratings, differences, fleiss_kappa, token_classes
from ner.evaluation.scores import Score, scores_by_type, total
from ner.messages import Message, joined, plural
from ner.spans import Bounds, Segment, Span, segment_at
from server.documents.recorded import recorded_state
from server.exporting.imported import ImportedRecords
from server.project import Collection
from server.quality.quotes import Quote, quote
from server.sets.copies import AnnotationSet, finished_sets
from server.sets.differences import present_types

Pair = tuple[str, str]


class Figures(NamedTuple):
    """A measure is None where nobody has marked a name."""

    #: Exact match in percent, the mean over pairs of annotators.
    span_f1: float | None
    #: Over tokens, whose class is a type or no name.
    fleiss_kappa: float | None
    documents: int


class Place(NamedTuple):
    document: str
    text: str
    bounds: Bounds
    #: Each annotator's spans there.
    readings: dict[str, list[Span]]

    @property
    def quote(self) -> Quote:
        return quote(self.text, *self.bounds)

    @property
    def line(self) -> int:
        return self.text.count("\n", 0, self.bounds[0]) + 1


class Confusion(NamedTuple):
    #: The types that annotators chose, with `NO_NAME` if one marked nothing. One alone means that bounds differ.
    types: tuple[str, ...]
    places: list[Place]


@dataclass(frozen=True)
class Agreement:
    figures: Figures
    annotators: list[str]
    tokens: int
    #: In how many of the documents an annotator saw suggestions, which makes people agree more.
    with_suggestions: int
    #: A type's kappa is that of the type against all else.
    by_type: dict[str, Figures]
    by_pair: dict[Pair, Figures]
    #: The commonest first.
    confusions: list[Confusion]

    @property
    def sentence(self) -> Message:
        """The figures with their method, for a card or a paper."""
        span_f1, kappa, documents = self.figures
        figures = plural(
            "%(count)s document was annotated independently by two or more of %(annotators)s annotators: "
            "span F1 %(f1)s (exact match, the mean over pairs), Fleiss' kappa %(kappa)s (over tokens).",
            "%(count)s documents were annotated independently by two or more of %(annotators)s annotators: "
            "span F1 %(f1)s (exact match, the mean over pairs), Fleiss' kappa %(kappa)s (over tokens).",
            documents,
            annotators=len(self.annotators),
            f1="–" if span_f1 is None else f"{span_f1:.2f}",
            kappa="–" if kappa is None else f"{kappa:.4f}",
        )
        return joined([figures, self.caveat]) if self.caveat else figures

    @property
    def caveat(self) -> Message | None:
        if not self.with_suggestions:
            return None
        return Message(
            "Annotators saw suggestions in %(count)s of the documents, which raises agreement.",
            count=self.with_suggestions,
        )


def agreement(collection: Collection, only: Container[str] | None = None) -> Agreement | None:
    """Over all documents with two finished annotation sets, or `only` these. None if there is no such document.

    Of parallel text only the translation counts, and segments that an annotator is unsure of do not.
    """
    tally, records = _Tally(), ImportedRecords(collection)
    for name, sets in sorted(finished_sets(collection).items()):
        if len(sets) > 1 and (only is None or name in only):
            shared = set.intersection(*(set(each.document.segments) for each in sets))
            segments = sorted(each for each in shared if each.side == "target")
            tokens = _tokens(collection, records, name, sets[0].document.text, segments)
            types = present_types(collection, name)
            tally.add(name, [_with_types(each, types) for each in sets], segments, tokens)
    return tally.result() if tally.documents else None


def cached_agreement(collection: Collection) -> Agreement | None:
    """As `agreement`, worked out again only when a shared document or a finished copy has changed."""
    sets = [row for row in collection.ledger.sets.of_collection(collection.name) if row.done]
    versions = {row.id: row.version for row in collection.documents()}
    return _cached(collection, tuple((row.name, versions.get(row.document), row.latest) for row in sets))


@lru_cache(maxsize=4)
def _cached(collection: Collection, state: object) -> Agreement | None:
    return agreement(collection)


def _with_types(finished: AnnotationSet, types: Mapping[str, str]) -> AnnotationSet:
    """A copy keeps the names that types had when it was made."""
    spans = tuple(span._replace(type=types.get(span.type, span.type)) for span in finished.document.spans)
    return finished._replace(document=replace(finished.document, spans=spans))


def _tokens(
    collection: Collection, imported: ImportedRecords, name: str, text: str, segments: Sequence[Segment]
) -> list[Bounds]:
    """An imported corpus's own tokens, and the task's in the segments that have none."""
    state = recorded_state(collection, name)
    tokens, covered = [], set()
    for record in imported.of(state) if state and state.text == text else ():
        for start, end in record.tokens:
            if (index := segment_at(segments, record.start + start)) is not None:
                tokens.append((record.start + start, record.start + end))
                covered.add(index)
    for index, (first, last, *_) in enumerate(segments):
        if index not in covered:
            tokens += [(first + start, first + end) for start, end in collection.task.tokens(text[first:last])]
    return sorted(tokens)


@dataclass
class _Tally:
    documents: int = 0
    with_suggestions: int = 0
    documents_by_type: Counter[str] = field(default_factory=Counter)
    ratings: Ratings = field(default_factory=Counter)
    pair_spans: dict[Pair, list[tuple[set[Span], set[Span]]]] = field(default_factory=lambda: defaultdict(list))
    pair_ratings: dict[Pair, Ratings] = field(default_factory=lambda: defaultdict(Counter))
    places: dict[tuple[str, ...], list[Place]] = field(default_factory=lambda: defaultdict(list))

    def add(self, name: str, sets: list[AnnotationSet], segments: list[Segment], tokens: list[Bounds]) -> None:
        spans = {
            each.annotator: {span for span in each.document.spans if segment_at(segments, span.start) is not None}
            for each in sorted(sets, key=lambda each: each.annotator)
        }
        classes = {annotator: token_classes(tokens, own) for annotator, own in spans.items()}
        self.documents += 1
        self.with_suggestions += any(each.saw_suggestions for each in sets)
        self.documents_by_type.update({span.type for own in spans.values() for span in own})
        self.ratings.update(zip(*classes.values(), strict=True))
        for one, other in combinations(spans, 2):
            self.pair_spans[one, other].append((spans[one], spans[other]))
            self.pair_ratings[one, other].update(zip(classes[one], classes[other], strict=True))
        for bounds, readings in differences([*spans.values()]):
            types = {kind for reading in readings for kind in [span.type for span in reading] or [NO_NAME]}
            place = Place(name, sets[0].document.text, bounds, dict(zip(spans, readings, strict=True)))
            self.places[tuple(sorted(types, key=lambda kind: (kind == NO_NAME, kind)))].append(place)

    def result(self) -> Agreement:
        scores = {pair: scores_by_type(self.pair_spans[pair]) for pair in sorted(self.pair_spans)}
        by_type = {
            kind: _figures((each.get(kind, Score()) for each in scores.values()), self._ratings_of(kind), documents)
            for kind, documents in sorted(self.documents_by_type.items())
        }
        by_pair = {
            pair: _figures([total(each)], self.pair_ratings[pair], len(self.pair_spans[pair]))
            for pair, each in scores.items()
        }
        return Agreement(
            _figures(map(total, scores.values()), self.ratings, self.documents),
            sorted({annotator for pair in scores for annotator in pair}),
            self.ratings.total(),
            self.with_suggestions,
            by_type,
            by_pair,
            sorted(map(Confusion._make, self.places.items()), key=lambda each: (-len(each.places), each.types)),
        )

    def _ratings_of(self, kind: str) -> Ratings:
        found: Ratings = Counter()
        for classes, count in self.ratings.items():
            found[tuple(each if each == kind else NO_NAME for each in classes)] += count
        return found


def _figures(pairs: Iterable[Score], ratings: Ratings, documents: int) -> Figures:
    """A pair of which neither has marked a name has no F1, and so no part in the mean."""
    f1, kappa = [score.f1 for score in pairs if score.gold or score.predicted], fleiss_kappa(ratings)
    return Figures(round(fmean(f1), 2) if f1 else None, None if kappa is None else round(kappa, 4) or 0.0, documents)
