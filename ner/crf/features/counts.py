"""Counts over the whole collection that a model stores: statistics of words, and the names in done documents."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ner.crf.batch import Batch
from ner.crf.features.phrases import LONGEST_NAME, TokenSpans, index_phrases, longest_matches, search
from ner.crf.hashing import Hashes, Index, runs
from ner.crf.labels import to_labels
from ner.crf.language import CorpusStatistic, Indices, SeenNames
from ner.crf.vocabulary import KEY, STEM

_BY = {"key": KEY, "stem": STEM}
#: The name of the counts of all words in the documents that were learnt, beside those of the features.
TRAINING_WORDS = "learnt words"
#: A long document is held out in parts of this many segments. Otherwise, in a collection of one document, the seen
#: names feature would never fire in training.
_PART = 50


@dataclass(frozen=True)
class Counts:
    """A row of counts for each hash of an index."""

    index: Index
    table: Indices

    @staticmethod
    def total(parts: "Iterable[tuple[Hashes, Indices]]") -> "Counts":
        """The sums of rows by hash. Narrower rows are padded with zeros."""
        keys, tables = zip(*parts, strict=True)
        index = Index(np.concatenate(keys))
        table = np.zeros((len(index), max(part.shape[1] for part in tables)), np.int32)
        rows = [index.find(part) for part in keys]
        for part_rows, part in zip(rows, tables, strict=True):
            for column in range(part.shape[1]):
                table[:, column] += np.bincount(part_rows, part[:, column], len(index)).astype(np.int32)
        return Counts(index, table)

    def __add__(self, other: "Counts | None") -> "Counts":
        return Counts.total((part.index.keys, part.table) for part in (self, other)) if other else self


class TextCounts(NamedTuple):
    """The counts of each `CorpusStatistic` by its name, and the sorted hashes of the texts that went into them."""

    texts: Hashes
    counts: Mapping[str, Counts]


def count_statistic(statistic: CorpusStatistic, batch: Batch) -> tuple[Hashes, Indices]:
    """For the words of a batch: how often each is counted, and how often the condition then holds."""
    counted, holds = statistic.masks(batch)
    columns = [np.bincount(batch.local[mask], minlength=len(batch.distinct)) for mask in (counted, counted & holds)]
    used = columns[0] > 0
    return batch.hashed(_BY[statistic.by])[used], np.stack(columns, axis=1)[used]


def count_words(batch: Batch) -> Counts:
    """How often each key occurs."""
    return Counts.total([(batch.hashed(KEY), np.bincount(batch.local, minlength=len(batch.distinct))[:, None])])


def statistic_codes(statistic: CorpusStatistic, counts: Counts, batch: Batch) -> Indices:
    """For each of the batch's distinct words: 0 if little is known, else from 1 (never) to 5 (always)."""
    known, rows = counts.index.held(batch.hashed(_BY[statistic.by]))
    counted, holds = counts.table[rows].T
    codes = np.zeros(len(batch.distinct), np.intp)
    codes[known] = (1 + np.digitize(holds / counted, (0.02, 0.3, 0.7, 0.95))) * (counted >= 2)
    return codes


@dataclass(frozen=True)
class SeenNameMatches:
    """Seen names in a batch, ordered and disjoint. `frequencies[i]` counts one unannotated, then by type."""

    found: TokenSpans
    frequencies: Indices

    @staticmethod
    def longest_annotated(found: TokenSpans, frequencies: Indices, size: int) -> "SeenNameMatches":
        annotated = np.flatnonzero(frequencies[:, 1:].any(axis=1))
        kept = annotated[longest_matches(found.take(annotated), size)]
        return SeenNameMatches(found.take(kept), frequencies[kept])

    def before(self, token: int) -> "SeenNameMatches":
        early = self.found.first < token
        return SeenNameMatches(self.found.take(early), self.frequencies[early])

    def codes(self, size: int) -> Indices:
        """For each token: its place in a known name, that name's usual type, and whether people agree on it."""
        if not len(self.frequencies):
            return np.zeros(size, np.intp)
        by_type = self.frequencies[:, 1:]
        agreement = np.digitize(by_type.max(axis=1) / self.frequencies.sum(axis=1), (0.3, 0.75))
        return to_labels(self.found._replace(row=3 * by_type.argmax(axis=1) + agreement), size)


def _search(feature: SeenNames, index: Index, batch: Batch) -> TokenSpans:
    keys = batch.hashed(KEY)
    return search(index, keys, keys if feature.by == "key" else batch.hashed(STEM), batch.local, batch.first)


def match_seen_names(feature: SeenNames, counts: Counts, batch: Batch) -> SeenNameMatches:
    found = _search(feature, counts.index, batch)
    return SeenNameMatches.longest_annotated(found, counts.table[found.row], len(batch))


def count_names(
    feature: SeenNames, batch: Batch, names: TokenSpans, types: int, inherited: Counts | None
) -> tuple[Counts, SeenNameMatches]:
    """Count the names of done documents, and match each document against the counts of the others (leave-one-out)."""
    short = names.take(names.stop - names.first <= LONGEST_NAME)
    keys, lasts = (batch.hashed(by)[batch.local] for by in (KEY, _BY[feature.by]))
    _, index = index_phrases(keys, lasts, short.first, short.stop)
    counts = Counts(index, np.zeros((len(index), 1 + types), np.int32)) + inherited
    found = _search(feature, counts.index, batch)

    lengths = names.stop - names.first
    name_of_token = np.full(len(batch), -1)
    name_of_token[runs(names.first, lengths)] = np.repeat(np.arange(len(lengths)), lengths)
    enclosing = name_of_token[found.first]
    within = (enclosing >= 0) & (enclosing == name_of_token[found.stop - 1])
    whole = within & (np.append(lengths, 0)[enclosing] == found.stop - found.first)
    outcome = np.where(whole, 1 + np.append(names.row, 0)[enclosing], 0)
    # A match inside a longer name does not count as unannotated.
    counted = whole | ~within

    segments = np.searchsorted(batch.segment_starts, batch.limits)
    part_starts = np.concatenate([batch.segment_starts[a:b:_PART] for a, b in pairwise(segments)])
    _, pair = np.unique(np.searchsorted(part_starts, found.first, "right") << 32 | found.row, return_inverse=True)
    own = np.zeros((len(pair), 1 + types), np.int32)
    np.add.at(own, (pair[counted], outcome[counted]), 1)
    np.add.at(counts.table, (found.row[counted], outcome[counted]), 1)
    return counts, SeenNameMatches.longest_annotated(found, counts.table[found.row] - own[pair], len(batch))
