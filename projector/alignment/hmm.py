"""Soft word alignment: an HMM in each direction (Vogel et al. 1996), trained to agree (Liang et al. 2006).

Both directions read one table of lifts, p(source word, target word) / (p(source word) p(target word)). A link's first
occurrence is discounted, so a verse is never evidence for itself, and unseen verses score like seen ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ner.crf.hashing import Hashes, Index
from projector.alignment.batches import Batch, PaddedTokens, map_batches
from projector.alignment.spelling import CHANCE_SIMILARITY
from projector.arrays import Arrays, Floats, Ints

_DISCOUNT = 0.8
#: Rounds of expectation-maximisation. The initial links are good enough that more gain nothing.
_ROUNDS = 2
#: The lift of leaving a token without a link, and the weight of a jump of any length.
_UNLINKED = 0.3
_FAR_JUMP = 0.02
#: The lifts between unknown tokens of three kinds: punctuation, plain words, and words with a capital.
_CLASS_LIFTS = np.array([[1.5, 0.05, 0.025], [0.05, 0.5, 0.3], [0.025, 0.25, 1.5]], np.float32)
#: How fast the log of the lift grows with the similarity of two spellings.
_SPELLING_WEIGHT = 17


class Links(NamedTuple):
    """(B, I, J) each. `forward` sums to at most 1 for a target token, `backward` for a source token."""

    forward: Floats
    backward: Floats


@dataclass(frozen=True)
class Stems:
    """One side's stems, sorted, and the share of each that no lift explains. The last share is for unknown stems."""

    keys: Hashes = field(default_factory=lambda: np.zeros(0, np.uint64))
    unexplained: Floats = field(default_factory=lambda: np.ones(1, np.float32))

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)

    def find(self, side: PaddedTokens) -> Ints:
        """(B, tokens): each token's index among the stems. That of an unknown stem is the one after the last."""
        places = self._index.find(side.attributes["stem"].ravel()).reshape(side.mask.shape)
        return np.where(places < 0, len(self.keys), places).astype(np.intp)


@dataclass(frozen=True)
class Lexicon:
    """`lifts` is (source stems, target stems), with a last, empty row and column for unknown stems."""

    source: Stems = field(default_factory=Stems)
    target: Stems = field(default_factory=Stems)
    lifts: sparse.csr_array = field(default_factory=lambda: sparse.csr_array((1, 1), dtype=np.float32))

    def align(self, batch: Batch, similarity: Floats) -> Links:
        return self.align_stems(batch, similarity, self.source.find(batch.source), self.target.find(batch.target))

    def align_stems(self, batch: Batch, similarity: Floats, rows: Ints, columns: Ints) -> Links:
        """`rows` (B, I) and `columns` (B, J) are the tokens' indices in `lifts`."""
        source, target = batch.source, batch.target
        used_rows, row = np.unique(rows, return_inverse=True)
        used_columns, column = np.unique(columns, return_inverse=True)
        table = self.lifts[used_rows][:, used_columns].toarray()
        lift = table.ravel().take(row[:, :, None] * len(used_columns) + column[:, None, :])
        source_classes, target_classes = (
            _token_classes(source, self.source.unexplained[rows]),
            _token_classes(target, self.target.unexplained[columns]),
        )
        lift += source_classes @ _CLASS_LIFTS @ target_classes.mT
        verse, i, j = alike = np.nonzero(similarity > CHANCE_SIMILARITY)
        # Short words are alike by probability, and nearly the same is as good as the same.
        letters = np.minimum(source.attributes["letters"][verse, i], target.attributes["letters"][verse, j])
        excess_similarity = (np.minimum(similarity[alike], 0.9) - CHANCE_SIMILARITY) * np.minimum(letters / 5, 1)
        lift[alike] += np.expm1(_SPELLING_WEIGHT * excess_similarity) / 2
        lift *= source.mask[:, :, None] & target.mask[:, None, :]
        forward = _posteriors(np.ascontiguousarray(lift.transpose(2, 0, 1)), source)
        backward = _posteriors(np.ascontiguousarray(lift.transpose(1, 0, 2)), target)
        return Links(forward.transpose(1, 2, 0), backward.transpose(1, 0, 2))

    @classmethod
    def learn(cls, batches: Sequence[tuple[Batch, Floats]]) -> "Lexicon":
        """Expectation-maximisation over (batch, similarity), starting from which stems share verses."""
        source_keys, rows, source_counts = _index_stems([batch.source for batch, _ in batches])
        target_keys, columns, target_counts = _index_stems([batch.target for batch, _ in batches])
        shape = len(source_counts), len(target_counts)

        def estimate(links: sparse.coo_array) -> Lexicon:
            links.sum_duplicates()
            kept = links.data > _DISCOUNT
            row, column, count = links.row[kept], links.col[kept], links.data[kept] - _DISCOUNT
            lifts = count * target_counts.sum() / (source_counts[row] * target_counts[column])
            return cls(
                Stems(source_keys, _unexplained_share(row, count, source_counts)),
                Stems(target_keys, _unexplained_share(column, count, target_counts)),
                sparse.csr_array((lifts.astype(np.float32), (row, column)), shape),
            )

        lexicon = estimate(_initial_links(_incidence(rows, shape[0]), _incidence(columns, shape[1])))
        for _ in range(_ROUNDS):
            aligned = ((*compared, row, column) for compared, row, column in zip(batches, rows, columns, strict=True))
            found = map_batches(partial(_agreed_links, lexicon), aligned)
            counts, *cells = map(np.concatenate, zip(*found, strict=True))
            lexicon = estimate(sparse.csr_array((counts, tuple(cells)), shape).tocoo())
        return lexicon

    def arrays(self) -> Arrays:
        stems = (self.source.keys, self.source.unexplained, self.target.keys, self.target.unexplained)
        parts: tuple[np.ndarray, ...] = (*stems, self.lifts.data, self.lifts.indices, self.lifts.indptr)
        return {f"lexicon.{index}": part for index, part in enumerate(parts)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Lexicon":
        parts = [arrays[f"lexicon.{index}"] for index in range(7)]
        source, target = Stems(*parts[:2]), Stems(*parts[2:4])
        return cls(
            source, target, sparse.csr_array(tuple(parts[4:]), (len(source.unexplained), len(target.unexplained)))
        )


def _agreed_links(lexicon: Lexicon, indexed: tuple[Batch, Floats, Ints, Ints]) -> tuple[Floats, Ints, Ints]:
    """The weight, row and column of each link that both directions find in the arguments of `align_stems`."""
    links, (rows, columns) = lexicon.align_stems(*indexed), indexed[2:]
    agreed = links.forward * links.backward
    verse, i, j = likely = np.nonzero(agreed > 0.003)
    return agreed[likely], rows[verse, i], columns[verse, j]


def _token_classes(side: PaddedTokens, unexplained: Floats) -> Floats:
    """(B, tokens, 3): the part of each token that the lexicon does not explain, by the kinds of `_CLASS_LIFTS`."""
    word, name = side.attributes["word"], side.attributes["capital"] * np.where(side.starts_sentence, 0.3, 1)
    return np.asarray(np.stack([~word, word - name, name], axis=2) * unexplained[:, :, None], np.float32)


def _unexplained_share(stem: Ints, explained: Floats, counts: Floats) -> Floats:
    left = np.maximum(counts - np.bincount(stem, explained, len(counts)), 0)
    return np.asarray((left + 1) / (counts + 1), np.float32)


def _index_stems(sides: list[PaddedTokens]) -> tuple[Hashes, list[Ints], Floats]:
    """The stems of these sides, each token's index among them, and their counts. Padding is an unknown stem."""
    keys, counts = np.unique(np.concatenate([side.attributes["stem"][side.mask] for side in sides]), return_counts=True)
    return keys, list(map(Stems(keys).find, sides)), np.append(counts, 0).astype(np.float32)


def _incidence(stems: list[Ints], size: int) -> sparse.csr_array:
    """(verses, stems): 1 where the verse has the stem. A column is the paper's binary signature."""
    widths = np.concatenate([np.full(len(side), side.shape[1]) for side in stems])
    columns = np.concatenate([side.ravel() for side in stems])
    mask = (columns < size - 1).astype(np.float32)
    matrix = sparse.csr_array((mask, columns, np.append(0, widths.cumsum())), (len(widths), size))
    matrix.sum_duplicates()
    return matrix.sign()


def _initial_links(source: sparse.csr_array, target: sparse.csr_array) -> sparse.coo_array:
    """Links between stems that share verses, in proportion to how well their signatures agree."""
    shared = (source.T @ target).tocoo()
    repeated = shared.data > 1
    row, column, count = shared.row[repeated], shared.col[repeated], shared.data[repeated]
    dice = 2 * count / (source.sum(axis=0)[row] + target.sum(axis=0)[column])
    return sparse.coo_array((count * dice, (row, column)), shared.shape)


def _transitions(size: int) -> Floats:
    """(from, to): the weight of each jump. One step onward is likeliest, and going back is less likely than on."""
    jump = np.arange(size) - np.arange(size)[:, None]
    transitions: Floats = np.where(jump > 0, 0.45 ** np.abs(jump - 1), 0.2 * 0.65 ** np.abs(jump)).astype(np.float32)
    return transitions + _FAR_JUMP


def _posteriors(lift: Floats, states: PaddedTokens) -> Floats:
    """Forward-backward over (steps, B, states). A token without a link leaves the state where it was."""
    steps, count, size = lift.shape
    # State 0 lies before the verse, and no link leads to it.
    transitions = np.ascontiguousarray(_transitions(size + 1)[:, 1:])
    leaving = 1 / (states.mask.astype(np.float32) @ transitions.T)
    belief = np.zeros((count, size + 1), np.float32)
    belief[:, 0] = 1
    linked, scales = np.empty_like(lift), np.empty((steps, count, 1), np.float32)
    ones = np.ones((size, 1), np.float32)
    for step in range(steps):
        np.multiply((belief * leaving) @ transitions, lift[step], out=linked[step])
        scales[step] = 1 / (linked[step] @ ones + _UNLINKED)
        belief *= _UNLINKED
        belief[:, 1:] += linked[step]
        belief *= scales[step]
    future, onward, leaving = np.ones((count, size), np.float32), transitions[1:].T.copy(), leaving[:, 1:].copy()
    for step in reversed(range(steps)):
        future *= scales[step]
        linked[step] *= future
        future = ((future * lift[step]) @ onward) * leaving + _UNLINKED * future
    return linked
