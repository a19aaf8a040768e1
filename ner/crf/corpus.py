"""The observed documents, as tokens."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from ner.crf.batch import Batch
from ner.crf.features.counts import Counts, count_statistic
from ner.crf.features.phrases import GazetteerIndex
from ner.crf.labels import to_token_spans
from ner.crf.language import CorpusStatistic, Gazetteer, Language, Mask
from ner.crf.vocabulary import EncodedTokens, Vocabulary
from ner.documents import Document
from ner.spans import Bounds

T = TypeVar("T")

#: Characters in a batch: enough to share the work of each word, and few enough to bound memory.
BATCH_CHARACTERS = 500_000


class EncodedDocument:
    """A document and the tokens of its target side."""

    def __init__(self, document: Document, tokens: EncodedTokens) -> None:
        self.document, self.tokens = document, tokens
        #: Whether the CRF learns from it.
        self.is_example = document.done and len(tokens.ids) > 0

    @cached_property
    def digest(self) -> str:
        """A hash of everything that training reads from the document."""
        document = self.document
        labels = [tuple(span) for span in document.spans], _target_segments(document)
        return hashlib.sha256(f"{labels}{document.text}".encode(errors="surrogatepass")).hexdigest()[:16]

    @cached_property
    def names(self) -> list[tuple[int, int, str]]:
        return to_token_spans(self.tokens, self.document.spans)

    @cached_property
    def unmarked(self) -> Mask:
        """Whether each token is outside every name."""
        unmarked = np.ones(len(self.tokens.ids), bool)
        for first, stop, _ in self.names:
            unmarked[first:stop] = False
        return unmarked


class Corpus:
    """The encoded documents by name, and batches of them."""

    def __init__(self, language: Language) -> None:
        self.vocabulary = Vocabulary(language)
        self.lists: dict[Gazetteer, GazetteerIndex] = {}
        self.entries: dict[str, EncodedDocument] = {}
        #: The last answer of `count`, and what it depends on.
        self._counts: dict[str, Counts] = {}
        self._counted: object = None

    def read(self, documents: Sequence[Document]) -> Iterator[EncodedDocument]:
        for group in groups(documents, lambda document: len(document.text)):
            texts = [(document.text, _target_segments(document)) for document in group]
            yield from map(EncodedDocument, group, self.vocabulary.encode_each(texts))

    def examples(self) -> list[EncodedDocument]:
        """The documents that the CRF learns from, in order of name."""
        return [entry for _, entry in sorted(self.entries.items()) if entry.is_example]

    def count(self, statistics: Sequence[CorpusStatistic]) -> dict[str, Counts]:
        """Each statistic over all documents, by its name. It is counted again only when a text has changed."""
        texts = {name: (entry.document.text, entry.document.segments) for name, entry in self.entries.items()}
        if (statistics, texts) != self._counted:
            everything = self.batches(self.entries.values()) if statistics else ()
            parts = zip(
                *([count_statistic(each, batch) for each in statistics] for _, batch in everything), strict=True
            )
            self._counts = {each.name: Counts.total(part) for each, part in zip(statistics, parts, strict=True)}
            self._counted = statistics, texts
        return self._counts

    def batch(self, entries: Sequence[EncodedDocument]) -> Batch:
        return Batch.join(self.vocabulary, self.lists, [entry.tokens for entry in entries])

    def batches(self, entries: Iterable[EncodedDocument]) -> Iterator[tuple[list[EncodedDocument], Batch]]:
        for group in groups(entries, lambda entry: len(entry.document.text)):
            yield group, self.batch(group)


def groups(items: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """The items in order, in lists of about a batch."""
    group: list[T] = []
    total = 0
    for item in items:
        group.append(item)
        total += size(item)
        if total >= BATCH_CHARACTERS:
            yield group
            group, total = [], 0
    if group:
        yield group


def _target_segments(document: Document) -> list[Bounds]:
    return [segment[:2] for segment in document.segments if segment.side == "target"]
