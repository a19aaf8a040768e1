"""The observed documents, as tokens."""

import hashlib
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TypeVar

import numpy as np

from ner.crf.batch import Batch
from ner.crf.features.counts import Counts, TextCounts, count_statistic
from ner.crf.features.phrases import GazetteerIndex
from ner.crf.hashing import Hashes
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
        #: Documents that hold no human work, and that nothing has needed as tokens yet.
        self.unread: dict[str, Document] = {}
        #: The hash of each document's name and text, with the document that it was made from.
        self._text_hashes: dict[str, tuple[Document, int]] = {}

    def read(self, documents: Sequence[Document]) -> Iterator[EncodedDocument]:
        for group in groups(documents, lambda document: len(document.text)):
            texts = [(document.text, _target_segments(document)) for document in group]
            yield from map(EncodedDocument, group, self.vocabulary.encode_each(texts))

    def examples(self) -> list[EncodedDocument]:
        """The documents that the CRF learns from, in order of name."""
        return [entry for _, entry in sorted(self.entries.items()) if entry.is_example]

    def has_texts(self, hashes: Hashes) -> bool:
        return set(self._hash_texts().values()).issuperset(hashes.tolist())

    def count(self, statistics: Sequence[CorpusStatistic], earlier: TextCounts) -> TextCounts:
        """The `earlier` counts, with those of every text that they lack."""
        texts, counted, counts = self._hash_texts(), set(earlier.texts.tolist()), dict(earlier.counts)
        new = [name for name, text in texts.items() if text not in counted] if statistics else []
        parts = [[count_statistic(each, batch) for each in statistics] for batch in self._batches_of(new)]
        for each, part in zip(statistics, zip(*parts, strict=True), strict=bool(parts)):
            counts[each.name] = Counts.total(part) + counts.get(each.name)
        return TextCounts(np.array(sorted(texts.values()), np.uint64), counts)

    def _hash_texts(self) -> dict[str, int]:
        documents = self.unread | {name: entry.document for name, entry in self.entries.items()}
        known = self._text_hashes
        self._text_hashes = {
            name: known[name] if name in known and known[name][0] is document else (document, _hash_text(document))
            for name, document in documents.items()
        }
        return {name: text for name, (_, text) in self._text_hashes.items()}

    def _batches_of(self, names: Sequence[str]) -> Iterator[Batch]:
        """Unread documents stay so, and their words are forgotten afterwards."""
        yield from (batch for _, batch in self.batches(self.entries[name] for name in names if name in self.entries))
        unread = (self.unread[name] for name in names if name in self.unread)
        vocabulary = Vocabulary(self.vocabulary.language)
        for group in groups(unread, lambda document: len(document.text)):
            vocabulary = vocabulary.bounded()
            yield Batch(
                vocabulary, self.lists, *vocabulary.encode([(one.text, _target_segments(one)) for one in group])
            )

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


def _hash_text(document: Document) -> int:
    bounds = array("q", chain.from_iterable(_target_segments(document)))
    content = f"{document.name}\n{len(bounds)}\n{document.text}".encode("utf-16-le", "surrogatepass")
    return int.from_bytes(hashlib.sha256(content + bounds.tobytes()).digest()[:8])


def _target_segments(document: Document) -> list[Bounds]:
    return [segment[:2] for segment in document.segments if segment.side == "target"]
