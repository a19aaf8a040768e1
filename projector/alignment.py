"""Soft word alignment: an HMM in each direction (Vogel et al. 1996), trained to agree (Liang et al. 2006).

Both directions read one table of lifts, p(source word, target word) / (p(source word) p(target word)). A link's first
occurrence is discounted, so a verse never vouches for itself, and verses that were never learnt from are treated alike.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ner.crf.hashing import Hashes, Index
from projector.batches import Batch, Grid
from projector.spelling import CHANCE
from projector.tally import Arrays, Floats, Ints

_DISCOUNT = 0.8
#: The first guess is good enough that more rounds gain nothing.
_ROUNDS = 2
#: The lift of leaving a token without a link, and the weight of a jump of any length.
_UNLINKED = 0.3
_FAR_JUMP = 0.02
#: The lifts between unknown tokens of three kinds: punctuation, plain words, and words with a capital.
_KIND_LIFTS = np.array([[1.5, 0.05, 0.025], [0.05, 0.5, 0.3], [0.025, 0.25, 1.5]], np.float32)
#: How fast the log of the lift grows with the likeness of two spellings.
_SPELLING = 17


class Links(NamedTuple):
    """(B, I, J) each. `forward` sums to at most 1 for a target token, `backward` for a source token."""

    forward: Floats
    backward: Floats


@dataclass(frozen=True)
class Stems:
    """One side's stems, sorted. `novelty` is the share of each that no lift explains, and ends with a stranger's."""

    keys: Hashes = field(default_factory=lambda: np.zeros(0, np.uint64))
    novelty: Floats = field(default_factory=lambda: np.ones(1, np.float32))

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)

    def find(self, grid: Grid) -> Ints:
        """(B, tokens): each token's place among the stems. A stranger's is the one after the last."""
        places = self._index.find(grid.traits["stem"].ravel()).reshape(grid.real.shape)
        return np.where(places < 0, len(self.keys), places).astype(np.intp)


@dataclass(frozen=True)
class Lexicon:
    """`lifts` has a row for each source stem and a column for each target stem, and an empty one for strangers."""

    source: Stems = field(default_factory=Stems)
    target: Stems = field(default_factory=Stems)
    lifts: sparse.csr_array = field(default_factory=lambda: sparse.csr_array((1, 1), dtype=np.float32))

    def align(self, batch: Batch, similarity: Floats) -> Links:
        return self._align(batch, similarity, self.source.find(batch.source), self.target.find(batch.target))

    def _align(self, batch: Batch, similarity: Floats, rows: Ints, columns: Ints) -> Links:
        source, target = batch.source, batch.target
        used_rows, row = np.unique(rows, return_inverse=True)
        used_columns, column = np.unique(columns, return_inverse=True)
        table = self.lifts[used_rows][:, used_columns].toarray()
        lift = table.ravel().take(row[:, :, None] * len(used_columns) + column[:, None, :])
        source_kinds, target_kinds = (
            _kinds(source, self.source.novelty[rows]),
            _kinds(target, self.target.novelty[columns]),
        )
        lift += source_kinds @ _KIND_LIFTS @ target_kinds.mT
        verse, i, j = alike = np.nonzero(similarity > CHANCE)
        # Short words are alike by chance, and nearly the same is as good as the same.
        letters = np.minimum(source.traits["letters"][verse, i], target.traits["letters"][verse, j])
        likeness = (np.minimum(similarity[alike], 0.9) - CHANCE) * np.minimum(letters / 5, 1)
        lift[alike] += np.expm1(_SPELLING * likeness) / 2
        lift *= source.real[:, :, None] & target.real[:, None, :]
        forward = _posteriors(np.ascontiguousarray(lift.transpose(2, 0, 1)), source)
        backward = _posteriors(np.ascontiguousarray(lift.transpose(1, 0, 2)), target)
        return Links(forward.transpose(1, 2, 0), backward.transpose(1, 0, 2))

    @classmethod
    def learn(cls, lessons: Sequence[tuple[Batch, Floats]]) -> "Lexicon":
        """Expectation-maximisation over (batch, similarity), starting from which stems share verses."""
        source_keys, rows, source_counts = _index([batch.source for batch, _ in lessons])
        target_keys, columns, target_counts = _index([batch.target for batch, _ in lessons])
        shape = len(source_counts), len(target_counts)

        def estimate(links: sparse.coo_array) -> Lexicon:
            links.sum_duplicates()
            kept = links.data > _DISCOUNT
            row, column, count = links.row[kept], links.col[kept], links.data[kept] - _DISCOUNT
            lifts = count * target_counts.sum() / (source_counts[row] * target_counts[column])
            return cls(
                Stems(source_keys, _novelty(row, count, source_counts)),
                Stems(target_keys, _novelty(column, count, target_counts)),
                sparse.csr_array((lifts.astype(np.float32), (row, column)), shape),
            )

        lexicon = estimate(_first_guess(_incidence(rows, shape[0]), _incidence(columns, shape[1])))
        for _ in range(_ROUNDS):
            found = []
            for (batch, similarity), row, column in zip(lessons, rows, columns, strict=True):
                links = lexicon._align(batch, similarity, row, column)
                agreed = links.forward * links.backward
                verse, i, j = likely = np.nonzero(agreed > 0.003)
                found.append((agreed[likely], row[verse, i], column[verse, j]))
            counts, *cells = map(np.concatenate, zip(*found, strict=True))
            lexicon = estimate(sparse.csr_array((counts, tuple(cells)), shape).tocoo())
        return lexicon

    def arrays(self) -> Arrays:
        stems = (self.source.keys, self.source.novelty, self.target.keys, self.target.novelty)
        parts: tuple[np.ndarray, ...] = (*stems, self.lifts.data, self.lifts.indices, self.lifts.indptr)
        return {f"lexicon.{index}": part for index, part in enumerate(parts)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Lexicon":
        parts = [arrays[f"lexicon.{index}"] for index in range(7)]
        source, target = Stems(*parts[:2]), Stems(*parts[2:4])
        return cls(source, target, sparse.csr_array(tuple(parts[4:]), (len(source.novelty), len(target.novelty))))


def _kinds(grid: Grid, novelty: Floats) -> Floats:
    """(B, tokens, 3): the part of each token that the lexicon does not explain, by the kinds of `_KIND_LIFTS`."""
    word, name = grid.traits["word"], grid.traits["capital"] * np.where(grid.opening, 0.3, 1)
    return np.asarray(np.stack([~word, word - name, name], axis=2) * novelty[:, :, None], np.float32)


def _novelty(stem: Ints, explained: Floats, counts: Floats) -> Floats:
    left = np.maximum(counts - np.bincount(stem, explained, len(counts)), 0)
    return np.asarray((left + 1) / (counts + 1), np.float32)


def _index(grids: list[Grid]) -> tuple[Hashes, list[Ints], Floats]:
    """The stems of these grids, each token's place among them, and their counts. Padding is a stranger."""
    keys, counts = np.unique(np.concatenate([grid.traits["stem"][grid.real] for grid in grids]), return_counts=True)
    return keys, list(map(Stems(keys).find, grids)), np.append(counts, 0).astype(np.float32)


def _incidence(stems: list[Ints], size: int) -> sparse.csr_array:
    """(verses, stems): 1 where the verse has the stem. A column is the paper's binary signature."""
    widths = np.concatenate([np.full(len(grid), grid.shape[1]) for grid in stems])
    columns = np.concatenate([grid.ravel() for grid in stems])
    real = (columns < size - 1).astype(np.float32)
    matrix = sparse.csr_array((real, columns, np.append(0, widths.cumsum())), (len(widths), size))
    matrix.sum_duplicates()
    return matrix.sign()


def _first_guess(source: sparse.csr_array, target: sparse.csr_array) -> sparse.coo_array:
    """Links between stems that share verses, in proportion to how well their signatures agree."""
    shared = (source.T @ target).tocoo()
    repeated = shared.data > 1
    row, column, count = shared.row[repeated], shared.col[repeated], shared.data[repeated]
    dice = 2 * count / (source.sum(axis=0)[row] + target.sum(axis=0)[column])
    return sparse.coo_array((count * dice, (row, column)), shared.shape)


def _moves(size: int) -> Floats:
    """(from, to): the weight of each jump. One step onward is likeliest, and going back is less likely than on."""
    jump = np.arange(size) - np.arange(size)[:, None]
    moves: Floats = np.where(jump > 0, 0.45 ** np.abs(jump - 1), 0.2 * 0.65 ** np.abs(jump)).astype(np.float32)
    return moves + _FAR_JUMP


def _posteriors(lift: Floats, states: Grid) -> Floats:
    """Forward-backward over (steps, B, states). A token without a link leaves the state where it was."""
    steps, count, size = lift.shape
    # State 0 lies before the verse, and no link leads to it.
    moves = np.ascontiguousarray(_moves(size + 1)[:, 1:])
    leaving = 1 / (states.real.astype(np.float32) @ moves.T)
    belief = np.zeros((count, size + 1), np.float32)
    belief[:, 0] = 1
    linked, scales = np.empty_like(lift), np.empty((steps, count, 1), np.float32)
    ones = np.ones((size, 1), np.float32)
    for step in range(steps):
        np.multiply((belief * leaving) @ moves, lift[step], out=linked[step])
        scales[step] = 1 / (linked[step] @ ones + _UNLINKED)
        belief *= _UNLINKED
        belief[:, 1:] += linked[step]
        belief *= scales[step]
    future, onward, leaving = np.ones((count, size), np.float32), moves[1:].T.copy(), leaving[:, 1:].copy()
    for step in reversed(range(steps)):
        future *= scales[step]
        linked[step] *= future
        future = ((future * lift[step]) @ onward) * leaving + _UNLINKED * future
    return linked
