"""The names in the source that nobody has labelled, for a lead to give each a type once."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ner.documents import Document
from ner.parallel import UntypedName
from ner.spans import Side, segment_at
from projector.readings import Finder, Reading
from projector.words import STOPS, Vocabulary

#: A name counts half if the same word without a capital is this share of the text.
_EVERYDAY = 1 / 5000


def untyped_names(documents: Iterable[Document], given: Iterable[str] = ()) -> list[UntypedName]:
    """The commonest first, but later the more a word is also in use without its capital, as a pronoun for God is.

    Names that a person has marked or rejected anywhere, or has `given` a type, are left out.
    """
    vocabulary = Vocabulary()
    readings = [Reading(document, vocabulary) for document in sorted(documents, key=lambda document: document.name)]
    inner = _inner_words(readings, "source")
    proper = _proper(inner)
    known = {vocabulary.name(text) for text in given}
    for reading in readings:
        known.update(reading.rejected_names("source"))
        marks = (mark for inside in reading.passages("source").values() for mark in inside)
        known.update(reading.name(mark.first, mark.after) for mark in marks if mark.whole)
    finder = Finder(known)
    counts: Counter[str] = Counter()
    places: dict[str, tuple[Reading, int, int]] = {}
    for reading in readings:
        for passage in reading.passages("source"):
            labelled = {at for first, after, _ in finder.find(reading.shapes, *passage) for at in range(first, after)}
            for first, after in _runs(reading, [at for at in range(*passage) if at not in labelled], proper):
                counts[reading.name(first, after)] += 1
                places.setdefault(reading.name(first, after), (reading, first, after))
    everyday = 2 + _EVERYDAY * inner.total()
    order = sorted(counts, key=lambda name: -counts[name] / (1 + (inner[name.lower()] / everyday) ** 2))
    return [_entry(counts[name], *places[name]) for name in order]


def proper_words(readings: Iterable[Reading], side: Side) -> set[str]:
    """The words of one side that have a capital inside a sentence more often than they have none."""
    return _proper(_inner_words(readings, side))


def _inner_words(readings: Iterable[Reading], side: Side) -> Counter[str]:
    """How often each word stands inside a sentence."""
    inner: Counter[str] = Counter()
    for reading in readings:
        for first, after in reading.passages(side):
            shapes = reading.shapes[first:after]
            # In a heading with a capital on most words, capitals tell nothing.
            if len(shapes) > 12 or 2 * sum(shape[0].isupper() for shape in shapes) <= len(shapes) + 1:
                inner.update(shape for before, shape in pairwise(shapes) if before not in STOPS)
    return inner


def _proper(inner: Counter[str]) -> set[str]:
    return {
        word for word, count in inner.items() if len(word) > 1 and word[0].isupper() and count > inner[word.lower()]
    }


def _runs(reading: Reading, tokens: list[int], proper: set[str]) -> Iterator[tuple[int, int]]:
    """Each run of proper words among these tokens. A run takes in the rest of a hyphenated word."""
    first = after = -1
    for at in tokens:
        joined = at == after and reading.bounds(at, at + 1)[0] == reading.bounds(first, after)[1]
        hyphen = joined and reading.shapes[at] == "-" and "".join(reading.shapes[at + 1 : at + 2]).isalpha()
        if at == after and (hyphen or (joined and reading.shapes[at - 1] == "-") or reading.shapes[at] in proper):
            after += 1
        elif reading.shapes[at] in proper:
            if first >= 0:
                yield first, after
            first, after = at, at + 1
    if first >= 0:
        yield first, after


def _entry(count: int, reading: Reading, first: int, after: int) -> UntypedName:
    document = reading.document
    start, end = reading.bounds(first, after)
    reference = document.segments[segment_at(document.segments, start) or 0].reference
    return UntypedName(reading.wording((start, end)), count, document.name, reference, start, end)
