"""The names that people have labelled, with every place and type of each."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from ner.documents import Document
from ner.runtime.gc_pause import gc_paused
from ner.spans import Side, Span, segment_at
from ner.task import Task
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
def labelled_names(task: Task, documents: Iterable[Document]) -> list[Name]:
    """The commonest first, each in its commonest spelling."""
    found: defaultdict[tuple[str, Side], dict[str, list[tuple[Document, Span]]]] = defaultdict(dict)
    spellings: defaultdict[tuple[str, Side], Counter[str]] = defaultdict(Counter)
    name_key = cache(task.name_key)
    for document in documents:
        segments, is_whole = document.segments, False
        for span in document.spans:
            if (index := segment_at(segments, span.start)) is None and not is_whole:
                # A document lacks the segments that hold an unsure span, though their other names are settled.
                segments, is_whole = tuple(task.segments(document.name, document.text)), True
                index = segment_at(segments, span.start)
            if index is not None:
                words = normalised_name(document.text, span)
                key = name_key(words), segments[index].side
                found[key].setdefault(span.type, []).append((document, span))
                spellings[key][words] += 1
    names = [Name(spellings[key].most_common(1)[0][0], key[1], by_type) for key, by_type in found.items()]
    return sorted(names, key=lambda name: (-sum(map(len, name.by_type.values())), name.words, name.side))


def find_name(task: Task, names: Iterable[Name], words: str, side: str) -> Name | None:
    """The name that these words are a spelling of."""
    key = task.name_key(words)
    return next((name for name in names if name.side == side and task.name_key(name.words) == key), None)
