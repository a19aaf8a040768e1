"""Verses of like length side by side in padded arrays, so that each step works on hundreds at once.

Shapes, here and in the modules that take a batch: B verses, I source tokens, J target tokens, M mentions.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ner.crf.hashing import Hashes, chain
from projector.tally import Flags, Ints
from projector.words import END, FORM, START, Tokens, Vocabulary

#: The most pairs of tokens, and the most verses, in a batch.
_CELLS, _VERSES = 250_000, 1000


class Pair(NamedTuple):
    """A verse with both its sides, and the token ranges of the names in its source."""

    source: Tokens
    target: Tokens
    mentions: Sequence[tuple[int, int]]


class Grid:
    """One side of a batch. Every array is (B, tokens)."""

    def __init__(self, texts: Sequence[Tokens], vocabulary: Vocabulary) -> None:
        self.lengths: Ints = np.array(list(map(len, texts)))
        self.real: Flags = np.arange(self.lengths.max()) < self.lengths[:, None]
        self._tokens = np.zeros((*self.real.shape, 3), np.intp)
        self._tokens[self.real] = np.concatenate(texts)
        self.forms = self._tokens[:, :, FORM]
        self.traits = vocabulary.traits.take(self.forms)

    @cached_property
    def attached(self) -> Flags:
        """Whether the token follows the one before with no space."""
        attached: Flags = (self._tokens[:, :, START] == shifted(self._tokens[:, :, END], -1)) & self.real
        return attached

    @cached_property
    def opening(self) -> Flags:
        """Whether the token starts a sentence or a quotation, where a capital says little."""
        return shifted(self.traits["stop"] & ~self.glued, True)

    @cached_property
    def capitals(self) -> Flags:
        """Whether the token has a capital that its place does not explain."""
        capitals: Flags = self.traits["capital"] & ~self.opening
        return capitals

    @cached_property
    def glued(self) -> Flags:
        """Whether the token continues a word, as its hyphen or apostrophe or as the part after one."""
        joiner = self.traits["joiner"] & self.attached & np.roll(self.attached, -1, axis=1)
        glued: Flags = joiner | shifted(joiner, False)
        return glued

    def phrases(self, longest: int) -> Hashes:
        """(B, tokens, longest): the key of the phrase of each length that starts at each token."""
        words = np.pad(self.traits["stem"], ((0, 0), (0, longest)))
        keys = [words[:, :-longest]]
        for extra in range(1, longest):
            keys.append(chain(keys[-1], words[:, extra : extra - longest]))
        return np.stack(keys, axis=2)


def shifted(values: np.ndarray, first: object) -> np.ndarray:
    """What the token before each one has."""
    moved = np.empty_like(values)
    moved[:, 0], moved[:, 1:] = first, values[:, :-1]
    return moved


class Batch:
    """`members` are the pairs' places in the caller's list. `verse`, `first` and `after` (M) locate the mentions."""

    def __init__(self, pairs: Sequence[Pair], members: list[int], vocabulary: Vocabulary) -> None:
        self.members = members
        self.spellings = vocabulary.spellings
        self.source = Grid([pairs[member].source for member in members], vocabulary)
        self.target = Grid([pairs[member].target for member in members], vocabulary)
        rows = [(row, *mention) for row, member in enumerate(members) for mention in pairs[member].mentions]
        self.verse, self.first, self.after = np.array(rows, np.intp).reshape(-1, 3).T

    @cached_property
    def inside(self) -> Flags:
        """(M, I): the tokens of each mention."""
        index = np.arange(self.source.real.shape[1])
        return (self.first[:, None] <= index) & (index < self.after[:, None])

    @cached_property
    def named(self) -> Flags:
        """(B, I): the tokens of any mention."""
        named = np.zeros(self.source.real.shape, np.bool_)
        mention, token = np.nonzero(self.inside)
        named[self.verse[mention], token] = True
        return named

    @cached_property
    def names(self) -> Hashes:
        """(M): a key that the mentions of one name share."""
        keys = np.zeros(len(self.verse), np.uint64)
        for extra in range((self.after - self.first).max(initial=0)):
            longer = self.first + extra < self.after
            words = self.source.traits["key"][self.verse[longer], self.first[longer] + extra]
            keys[longer] = chain(keys[longer], words)
        return keys


def batches(pairs: Sequence[Pair], vocabulary: Vocabulary) -> Iterator[Batch]:
    """Every pair once, in batches of bounded size."""
    sizes = [(len(pair.source), len(pair.target)) for pair in pairs]
    members: list[int] = []
    rows = columns = 0
    for member in sorted(range(len(pairs)), key=lambda member: (sizes[member][0] // 6, sizes[member][1])):
        height, width = sizes[member]
        cells = (len(members) + 1) * max(rows, height) * max(columns, width)
        if members and (cells > _CELLS or len(members) == _VERSES):
            yield Batch(pairs, members, vocabulary)
            members, rows, columns = [], 0, 0
        members.append(member)
        rows, columns = max(rows, height), max(columns, width)
    if members:
        yield Batch(pairs, members, vocabulary)
