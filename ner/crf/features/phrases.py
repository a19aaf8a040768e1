"""Finds names of several words in a batch, all at once.

A name is the chained hash of its words. An index holds every name and every prefix of one, so the search extends
only the few places where something has matched so far.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ner.crf.hashing import Hashes, Index, chain, runs
from ner.crf.language import Indices, Language, Mask, Matches
from ner.crf.vocabulary import KEY, Vocabulary

#: Longer names are not looked for.
LONGEST_NAME = 30


class TokenSpans(NamedTuple):
    """Tokens `first[i]` up to `stop[i]` have the number `row[i]`."""

    first: Indices
    stop: Indices
    row: Indices

    def take(self, which: Indices | Mask) -> "TokenSpans":
        return TokenSpans(self.first[which], self.stop[which], self.row[which])

    @staticmethod
    def join(parts: "list[TokenSpans]") -> "TokenSpans":
        nothing = np.zeros(0, np.intp)
        return TokenSpans._make(map(np.concatenate, zip(TokenSpans(nothing, nothing, nothing), *parts, strict=True)))


def index_phrases(keys: Hashes, lasts: Hashes, first: Indices, stop: Indices) -> tuple[Hashes, Index]:
    """The hash of each name, whose last word is taken from `lasts`, and an index in which to search for them."""
    names = np.zeros(len(first), np.uint64)
    prefixes = [names[:0]]
    unfinished = np.arange(len(first))
    for step in range(LONGEST_NAME):
        tokens = first[unfinished] + step
        ending = tokens + 1 == stop[unfinished]
        names[unfinished] = chain(names[unfinished], np.where(ending, lasts[tokens], keys[tokens]))
        prefixes.append(names[unfinished])
        unfinished = unfinished[~ending]
    return names, Index(np.concatenate(prefixes))


def search(index: Index, keys: Hashes, lasts: Hashes, ids: Indices, opens: Mask) -> TokenSpans:
    """Every span in one segment that is in the index. Token `i` is `keys[ids[i]]`, or `lasts[ids[i]]` if last."""
    first = np.flatnonzero(((index.find(keys) >= 0) | (index.find(lasts) >= 0))[ids])
    continues = np.append(~opens, False)
    phrase_hashes = np.zeros(len(first), np.uint64)
    parts: list[TokenSpans] = []
    while len(first):
        stop = first + len(parts) + 1
        words = ids[stop - 1]
        rows = index.find(chain(phrase_hashes, lasts[words]))
        parts.append(TokenSpans(first, stop, rows).take(rows >= 0))
        phrase_hashes = chain(phrase_hashes, keys[words])
        alive = ((rows if lasts is keys else index.find(phrase_hashes)) >= 0) & continues[stop]
        first, phrase_hashes = first[alive], phrase_hashes[alive]
    return TokenSpans.join(parts)


def longest_matches(found: TokenSpans, size: int) -> Indices:
    """Which to keep, in text order, so that none overlap among `size` tokens. Longer ones win, then earlier ones."""
    lengths = found.stop - found.first
    taken = np.zeros(size, bool)
    kept = [np.zeros(0, np.intp)]
    for length in np.flatnonzero(np.bincount(lengths))[::-1]:
        free = np.flatnonzero((lengths == length) & ~taken[found.first] & ~taken[found.stop - 1])
        free = free[np.argsort(found.first[free], kind="stable")]
        while len(free):
            clear = np.diff(found.first[free], prepend=-length) >= length
            # Repeats of one word overlap in a chain, of which every `length`-th fits.
            chain_starts = np.maximum.accumulate(np.where(clear, found.first[free], 0))
            chosen = free[(found.first[free] - chain_starts) % length == 0]
            chosen = chosen[np.diff(found.first[chosen], prepend=-1) > 0]
            taken[runs(found.first[chosen], lengths[chosen])] = True
            kept.append(chosen)
            free = free[~taken[found.first[free]] & ~taken[found.stop[free] - 1]]
    chosen = np.concatenate(kept)
    return chosen[np.argsort(found.first[chosen])]


class GazetteerIndex:
    """A gazetteer's entries, ready to be searched for."""

    def __init__(self, language: Language, entries: Mapping[str, str]) -> None:
        vocabulary = Vocabulary(language)
        # Inside a sentence, a name may be left as it is where alone it would be rewritten.
        names = [(form, label) for name, label in entries.items() for form in {language.prepare(name), name}]
        encoded, limits = vocabulary.encode([(form, [(0, len(form))]) for form, _ in names], prepared=True)
        self.labels = sorted(set(entries.values()))
        numbers = {label: number for number, label in enumerate(self.labels)}
        listed = TokenSpans(limits[:-1], limits[1:], np.array([numbers[label] for _, label in names], np.intp))
        listed = listed.take((listed.first < listed.stop) & (listed.stop - listed.first <= LONGEST_NAME))
        keys = vocabulary.hashed(KEY)[encoded.ids]
        phrase_hashes, self._index = index_phrases(keys, keys, listed.first, listed.stop)
        self._label_of_row = np.full(len(self._index), -1)
        # Of entries that are spelt alike, the first gives the label.
        rows, firsts = np.unique(self._index.find(phrase_hashes), return_index=True)
        self._label_of_row[rows] = listed.row[firsts]

    def matches(self, keys: Hashes, stems: Hashes | None, ids: Indices, opens: Mask) -> Matches:
        found = TokenSpans.join(
            [search(self._index, keys, lasts, ids, opens) for lasts in (keys, stems) if lasts is not None]
        )
        found = found.take(self._label_of_row[found.row] >= 0)
        found = found.take(longest_matches(found, len(ids)))
        return Matches(found.first, found.stop, self._label_of_row[found.row], self.labels)
