"""The names that people have labelled, and those among them that have more than one type."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

from ner.documents import Document
from ner.spans import Side, Span, segment_at


class Place(NamedTuple):
    document: str
    span: Span


class Labelled(NamedTuple):
    """A name on one side, and every place where it is labelled, in order of document and offset."""

    name: str
    side: Side
    places: list[Place]

    @property
    def types(self) -> list[tuple[str, int]]:
        """Each type with its count, the most frequent first."""
        return Counter(place.span.type for place in self.places).most_common()


def wording(text: str, span: Span) -> str:
    """The words by which a name is known. Case tells names apart; spacing and the composition of letters do not."""
    on_one_line = " ".join(text[span.start : span.end].splitlines())
    # Not `split()`, which would take Mongolian's suffix separator for a space.
    return " ".join(filter(None, normalize("NFC", on_one_line).split(" ")))


def labelled(documents: Iterable[Document]) -> list[Labelled]:
    """Every name, the most frequent first."""
    places: defaultdict[tuple[str, Side], list[Place]] = defaultdict(list)
    for document in sorted(documents, key=lambda document: document.name):
        for span in document.spans:
            if (index := segment_at(document.segments, span.start)) is not None:
                places[wording(document.text, span), document.segments[index].side].append(Place(document.name, span))
    found = (Labelled(*key, listed) for key, listed in places.items())
    return sorted(found, key=lambda each: (-len(each.places), each.name, each.side))


def conflicts(documents: Iterable[Document]) -> list[Labelled]:
    return [each for each in labelled(documents) if len(each.types) > 1]
