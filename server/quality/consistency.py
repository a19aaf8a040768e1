"""The names that people have labelled, with every place and type of each."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

from ner.documents import Document
from ner.runtime.gc_pause import gc_paused
from ner.spans import Side, Span
from server.quality.quotes import Quote, quote
from server.storage.texts import digest


class Place(NamedTuple):
    document: Document
    span: Span

    @property
    def key(self) -> str:
        """Its ID in an HTML form, which matches nothing once the span has been moved or retyped."""
        return ":".join(map(str, (digest(self.document.name), *self.span)))

    @property
    def quote(self) -> Quote:
        return quote(self.document.text, *self.span.bounds)


@dataclass(frozen=True, slots=True)
class Name:
    """A name on the source or the target side, with its mentions by type."""

    words: str
    side: Side
    by_type: dict[str, list[tuple[Document, Span]]]

    @property
    def types(self) -> list[tuple[str, int]]:
        """Each type with its count, the commonest first."""
        return Counter({kind: len(found) for kind, found in self.by_type.items()}).most_common()

    @property
    def places(self) -> list[Place]:
        """Its mentions, those of the rarest type first, since they are the likeliest mistakes."""
        kinds = sorted(self.by_type, key=lambda kind: (len(self.by_type[kind]), kind))
        return [Place(*place) for kind in kinds for place in self.by_type[kind]]

    @property
    def in_conflict(self) -> bool:
        return len(self.by_type) > 1


def normalised_name(text: str, span: Span) -> str:
    """The words by which a name is known. Case tells names apart; spacing and the composition of letters do not."""
    words = normalize("NFC", text[span.start : span.end])
    if words.isprintable() and "  " not in words:
        return words.strip(" ")
    # Not `split()`, which would take Mongolian's suffix separator for a space.
    return " ".join(filter(None, " ".join(words.splitlines()).replace("\xa0", " ").split(" ")))


@gc_paused()
def labelled_names(documents: Iterable[Document]) -> list[Name]:
    """The commonest first."""
    found: defaultdict[tuple[str, Side], dict[str, list[tuple[Document, Span]]]] = defaultdict(dict)
    for document in documents:
        segments, index = document.segments, 0
        for span in document.spans:
            while index < len(segments) and segments[index].end <= span.start:
                index += 1
            if index < len(segments) and segments[index].start <= span.start:
                by_type = found[normalised_name(document.text, span), segments[index].side]
                by_type.setdefault(span.type, []).append((document, span))
    ordered = sorted((-sum(map(len, by_type.values())), key) for key, by_type in found.items())
    return [Name(*key, found[key]) for _, key in ordered]
