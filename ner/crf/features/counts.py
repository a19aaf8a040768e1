"""What a model knows of its whole collection: the habits of words, and the names seen in done documents."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ner.crf.batch import Batch
from ner.crf.hashing import Hashes, Index, runs
from ner.crf.labels import labels_of
from ner.crf.language import Habit, Indices, SeenNames
from ner.crf.phrases import LONGEST_NAME, Found, longest, search, spell
from ner.crf.vocabulary import KEY, STEM

_BY = {"key": KEY, "stem": STEM}
#: The name of the counts of all words in the documents that were learnt, beside those of the features.
LEARNT = "learnt words"
#: A long document is held out in parts of this many segments, or a collection of one would teach no trust in names.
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


def count_habit(habit: Habit, batch: Batch) -> tuple[Hashes, Indices]:
    """For the words of a batch, how often each counts and how often the habit holds of it."""
    counted, holds = habit.evidence(batch)
    columns = [np.bincount(batch.local[mask], minlength=len(batch.distinct)) for mask in (counted, counted & holds)]
    used = columns[0] > 0
    return batch.hashed(_BY[habit.by])[used], np.stack(columns, axis=1)[used]


def count_words(batch: Batch) -> Counts:
    """How often each key occurs."""
    return Counts.total([(batch.hashed(KEY), np.bincount(batch.local, minlength=len(batch.distinct))[:, None])])


def habit_codes(habit: Habit, counts: Counts, batch: Batch) -> Indices:
    """For each of the batch's distinct words: 0 if little is known, else from 1 (never) to 5 (always)."""
    known, rows = counts.index.held(batch.hashed(_BY[habit.by]))
    counted, holds = counts.table[rows].T
    codes = np.zeros(len(batch.distinct), np.intp)
    codes[known] = (1 + np.digitize(holds / counted, (0.02, 0.3, 0.7, 0.95))) * (counted >= 2)
    return codes


@dataclass(frozen=True)
class Sightings:
    """Known names in a batch, in order and apart. `tallies[i]`: how often it was unmarked, then of each type."""

    found: Found
    tallies: Indices

    @staticmethod
    def among(found: Found, tallies: Indices, size: int) -> "Sightings":
        marked = np.flatnonzero(tallies[:, 1:].any(axis=1))
        kept = marked[longest(found.take(marked), size)]
        return Sightings(found.take(kept), tallies[kept])

    def codes(self, size: int) -> Indices:
        """For each token: its place in a known name, that name's usual type, and whether people agree on it."""
        if not len(self.tallies):
            return np.zeros(size, np.intp)
        marks = self.tallies[:, 1:]
        agreement = np.digitize(marks.max(axis=1) / self.tallies.sum(axis=1), (0.3, 0.75))
        return labels_of(self.found._replace(row=3 * marks.argmax(axis=1) + agreement), size)


def _search(feature: SeenNames, index: Index, batch: Batch) -> Found:
    keys = batch.hashed(KEY)
    return search(index, keys, keys if feature.by == "key" else batch.hashed(STEM), batch.local, batch.first)


def sight(feature: SeenNames, counts: Counts, batch: Batch) -> Sightings:
    found = _search(feature, counts.index, batch)
    return Sightings.among(found, counts.table[found.row], len(batch))


def count_names(
    feature: SeenNames, batch: Batch, names: Found, types: int, inherited: Counts | None
) -> tuple[Counts, Sightings]:
    """Count the names of done documents, and sight in each document those that only the others tell of."""
    short = names.take(names.stop - names.first <= LONGEST_NAME)
    keys, lasts = (batch.hashed(by)[batch.local] for by in (KEY, _BY[feature.by]))
    _, index = spell(keys, lasts, short.first, short.stop)
    counts = Counts(index, np.zeros((len(index), 1 + types), np.int32)) + inherited
    found = _search(feature, counts.index, batch)

    lengths = names.stop - names.first
    owner = np.full(len(batch), -1)
    owner[runs(names.first, lengths)] = np.repeat(np.arange(len(lengths)), lengths)
    holder = owner[found.first]
    within = (holder >= 0) & (holder == owner[found.stop - 1])
    whole = within & (np.append(lengths, 0)[holder] == found.stop - found.first)
    outcome = np.where(whole, 1 + np.append(names.row, 0)[holder], 0)
    # Part of a longer name was not left unmarked.
    telling = whole | ~within

    segments = np.searchsorted(batch.openers, batch.limits)
    part_starts = np.concatenate([batch.openers[a:b:_PART] for a, b in pairwise(segments)])
    _, pair = np.unique(np.searchsorted(part_starts, found.first, "right") << 32 | found.row, return_inverse=True)
    own = np.zeros((len(pair), 1 + types), np.int32)
    np.add.at(own, (pair[telling], outcome[telling]), 1)
    np.add.at(counts.table, (found.row[telling], outcome[telling]), 1)
    return counts, Sightings.among(found, counts.table[found.row] - own[pair], len(batch))
