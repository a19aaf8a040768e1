"""Verses of similar length in padded arrays, so that each step works on hundreds at once.

Shapes, here and in the modules that take a batch: B verses, I source tokens, J target tokens, M mentions.
A range of tokens runs from `first` up to, but not including, `stop`.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from typing import TypeVar

import numpy as np

from ner.crf.hashing import Hashes, chain
from projector.arrays import Flags, Ints
from projector.corpus.vocabulary import END, FORM, START, TokenPair, Tokens, Vocabulary

#: The most pairs of tokens, and the most verses, in a batch.
_MAX_CELLS, _MAX_VERSES = 250_000, 1000
_THREADS = 2

_Batch = TypeVar("_Batch")
_T = TypeVar("_T")


class PaddedTokens:
    """One side of a batch. Every array is (B, tokens), and `mask` is false at the padding."""

    def __init__(self, texts: Sequence[Tokens], vocabulary: Vocabulary) -> None:
        self.lengths: Ints = np.array(list(map(len, texts)))
        self.mask: Flags = np.arange(self.lengths.max()) < self.lengths[:, None]
        self._tokens = np.zeros((*self.mask.shape, 3), np.intp)
        self._tokens[self.mask] = np.concatenate(texts)
        self.forms = self._tokens[:, :, FORM]
        self.attributes = vocabulary.attributes.take(self.forms)

    @cached_property
    def attached(self) -> Flags:
        """Whether the token follows the one before with no space."""
        attached: Flags = (self._tokens[:, :, START] == previous_values(self._tokens[:, :, END], -1)) & self.mask
        return attached

    @cached_property
    def starts_sentence(self) -> Flags:
        """Whether the token starts a sentence or a quotation, where a capital says little."""
        return previous_values(self.attributes["stop"] & ~self.continues_word, True)

    @cached_property
    def capitals(self) -> Flags:
        """Whether the token has a capital that its place does not explain."""
        capitals: Flags = self.attributes["capital"] & ~self.starts_sentence
        return capitals

    @cached_property
    def continues_word(self) -> Flags:
        """Whether the token continues a word, as its hyphen or apostrophe or as the part after one."""
        joiner = self.attributes["joiner"] & self.attached & np.roll(self.attached, -1, axis=1)
        continues_word: Flags = joiner | previous_values(joiner, False)
        return continues_word

    def phrases(self, longest: int) -> Hashes:
        """(B, tokens, longest): the key of the phrase of each length that starts at each token."""
        words = np.pad(self.attributes["stem"], ((0, 0), (0, longest)))
        keys = [words[:, :-longest]]
        for extra in range(1, longest):
            keys.append(chain(keys[-1], words[:, extra : extra - longest]))
        return np.stack(keys, axis=2)


def previous_values(values: np.ndarray, first: object) -> np.ndarray:
    """(B, tokens): the value of the token before each one, and `first` at the start."""
    moved = np.empty_like(values)
    moved[:, 0], moved[:, 1:] = first, values[:, :-1]
    return moved


class Batch:
    """`members` are the pairs' indices in the caller's list. `verse`, `first` and `stop` (M) locate the mentions."""

    def __init__(self, pairs: Sequence[TokenPair], members: list[int], vocabulary: Vocabulary) -> None:
        self.members = members
        self.spellings = vocabulary.spellings
        self.source = PaddedTokens([pairs[member].source for member in members], vocabulary)
        self.target = PaddedTokens([pairs[member].target for member in members], vocabulary)
        rows = [(row, *mention) for row, member in enumerate(members) for mention in pairs[member].mentions]
        self.verse, self.first, self.stop = np.array(rows, np.intp).reshape(-1, 3).T

    @cached_property
    def inside(self) -> Flags:
        """(M, I): the tokens of each mention."""
        index = np.arange(self.source.mask.shape[1])
        return (self.first[:, None] <= index) & (index < self.stop[:, None])

    @cached_property
    def named(self) -> Flags:
        """(B, I): the tokens of any mention."""
        named = np.zeros(self.source.mask.shape, np.bool_)
        mention, token = np.nonzero(self.inside)
        named[self.verse[mention], token] = True
        return named

    @cached_property
    def names(self) -> Hashes:
        """(M): a key that the mentions of one name share."""
        keys = np.zeros(len(self.verse), np.uint64)
        for extra in range((self.stop - self.first).max(initial=0)):
            longer = self.first + extra < self.stop
            words = self.source.attributes["key"][self.verse[longer], self.first[longer] + extra]
            keys[longer] = chain(keys[longer], words)
        return keys


def batches(pairs: Sequence[TokenPair], vocabulary: Vocabulary) -> Iterator[Batch]:
    """Every pair once, in batches of bounded size."""
    sizes = [(len(pair.source), len(pair.target)) for pair in pairs]
    members: list[int] = []
    rows = columns = 0
    for member in sorted(range(len(pairs)), key=lambda member: (sizes[member][0] // 6, sizes[member][1])):
        height, width = sizes[member]
        cells = (len(members) + 1) * max(rows, height) * max(columns, width)
        if members and (cells > _MAX_CELLS or len(members) == _MAX_VERSES):
            yield Batch(pairs, members, vocabulary)
            members, rows, columns = [], 0, 0
        members.append(member)
        rows, columns = max(rows, height), max(columns, width)
    if members:
        yield Batch(pairs, members, vocabulary)


def map_batches(work: Callable[[_Batch], _T], batches: Iterable[_Batch]) -> Iterator[_T]:
    """The work on each batch, in order. NumPy lets threads share the cores, and few batches are held at a time."""
    with ThreadPoolExecutor(_THREADS) as pool:
        started: deque[Future[_T]] = deque()
        for batch in batches:
            started.append(pool.submit(work, batch))
            if len(started) > _THREADS:
                yield started.popleft().result()
        yield from (future.result() for future in started)
