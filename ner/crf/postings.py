"""Which documents hold a word, in eight bytes for each word of each document."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice

import numpy as np

from ner.crf.corpus import EncodedDocument, groups
from ner.crf.hashing import Hashes, distinct, hashes
from ner.crf.vocabulary import KEY, STEM, Vocabulary

#: A posting is the hash of a word, with the number of a document in these bits.
_NUMBER = np.uint64(2**28 - 1)


class Postings:
    """An inverted index of keys and stems. Hashes are cut short, so it may rarely find a document too many."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._numbers: dict[str, int] = {}
        #: By number. A document whose text changes gets a new one, and its old postings are passed over.
        self._names: list[str] = []
        #: Sorted arrays of postings, each less than half as long as the one before.
        self._runs: list[Hashes] = []
        #: The documents that are indexed when somebody next asks.
        self._waiting: dict[str, EncodedDocument] = {}

    def replace(self, name: str, entry: EncodedDocument | None) -> None:
        self._numbers.pop(name, None)
        self._waiting.pop(name, None)
        if entry:
            self._waiting[name] = entry

    def documents_with(self, names: Iterable[Sequence[str]]) -> set[str]:
        """The documents that contain every word of at least one of the names, each of which is given as its words."""
        if not (names := list(names)):
            return set()
        self._index_waiting()
        lowest = hashes(list(chain.from_iterable(names))) & ~_NUMBER
        ranges = [(run, run.searchsorted(lowest), run.searchsorted(lowest | _NUMBER, "right")) for run in self._runs]
        found = np.zeros(len(self._names), bool)
        words = iter(range(len(lowest)))
        for name in names:
            counts = np.zeros(len(found), np.int8)
            for word in islice(words, len(name)):
                for run, starts, stops in ranges:
                    counts[(run[starts[word] : stops[word]] & _NUMBER).view(np.int64)] += 1
            found |= counts == len(name)
        named = ((self._names[number], number) for number in np.flatnonzero(found).tolist())
        return {name for name, number in named if self._numbers.get(name) == number}

    def _index_waiting(self) -> None:
        if not self._waiting:
            return
        columns = [self._vocabulary.hashed(value) for value in (KEY, STEM)]
        parts = []
        for group in groups(self._waiting.items(), lambda item: len(item[1].document.text)):
            numbers = range(len(self._names), len(self._names) + len(group))
            self._names += (name for name, _ in group)
            self._numbers.update(zip((name for name, _ in group), numbers, strict=True))
            ids = [entry.tokens.ids for _, entry in group]
            owners, words = np.repeat(np.array(numbers, np.uint64), list(map(len, ids))), np.concatenate(ids)
            parts.append(distinct(np.concatenate([column.take(words) & ~_NUMBER | owners for column in columns])))
        self._waiting = {}
        while self._runs and len(self._runs[-1]) <= 2 * sum(map(len, parts)):
            parts.append(self._runs.pop())
        self._runs.append(np.concatenate(parts))
        self._runs[-1].sort()
