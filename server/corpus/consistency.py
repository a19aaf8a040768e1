"""Names that people have labelled under more than one type."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

from ner.documents import Document
from ner.spans import Side, Span, segment_at


class Place(NamedTuple):
    document: str
    span: Span


class Conflict(NamedTuple):
    """A name on one side, and every place where it is labelled, in order of document and offset."""

    name: str
    side: Side
    places: list[Place]

    @property
    def types(self) -> list[tuple[str, int]]:
        """Each type with its count, the most frequent first."""
        return Counter(place.span.type for place in self.places).most_common()


def conflicts(documents: Iterable[Document]) -> list[Conflict]:
    """The most frequent names first. Case tells names apart; spacing and composition of letters do not."""
    places: defaultdict[tuple[str, Side], list[Place]] = defaultdict(list)
    for document in sorted(documents, key=lambda document: document.name):
        for span in document.spans:
            if (index := segment_at(document.segments, span.start)) is not None:
                words = document.text[span.start : span.end]
                name = " ".join(filter(None, normalize("NFC", " ".join(words.splitlines())).split(" ")))
                places[name, document.segments[index].side].append(Place(document.name, span))
    found = (Conflict(*key, listed) for key, listed in places.items() if len({at.span.type for at in listed}) > 1)
    return sorted(found, key=lambda conflict: (-len(conflict.places), conflict.name, conflict.side))
