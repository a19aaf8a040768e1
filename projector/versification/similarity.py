"""How much more two texts look like a verse and its translation than like two neighbouring verses.

Every score is a log-likelihood ratio: from lengths (Gale and Church, 1993), from names that are spelt alike, and from
the words that go together elsewhere in the same two Bibles.
"""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import regex
from anyascii import anyascii
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

Floats = NDArray[np.float64]

#: Of the log length ratio: the deviation among neighbouring verses, and among translations until pairs show their own.
_NEIGHBOUR_DEVIATION, _USUAL_DEVIATION = 0.55, 0.2
#: The share of right pairs whose lengths do not fit.
_OUTLIERS = 0.03
#: Words are learnt from at most this many pairs, and two must share this many and have this Dice coefficient.
_SAMPLE, _MIN_SHARED, _MIN_DICE = 4000, 3, 0.25
#: Names are one if their spellings are this alike, and then either stands with the other this often.
_MIN_SPELLING, _NAME_RECALL = 0.7, 0.85
#: Words are not independent of one another, so their evidence is discounted.
_WORD_WEIGHT = 0.6
_STEM = regex.compile(r"(\w{1,5})\w*")
_NAME = regex.compile(r"\p{Lu}\w{2,}|\d{2,}")

#: Consecutive verses of one side, as a start and a stop.
Run = tuple[int, int]


class _WordPair(NamedTuple):
    """A source word and a target word, the probability of either given the other, and how common each is."""

    source: str
    target: str
    target_given_source: float
    source_given_target: float
    source_share: float = 0
    target_share: float = 0


class Similarity:
    """It learns from `pairs` of a source and a translation, of which most must be right."""

    def __init__(self, pairs: Sequence[tuple[str, str]]) -> None:
        self._pairs = pairs
        source, target = (np.array([len(pair[side]) for pair in pairs]) for side in (0, 1))
        ratios = _log_ratios(source, target)
        self._ratio = float(np.median(ratios))
        deviation = 1.48 * float(np.median(abs(ratios - self._ratio) / _spread(source)))
        self._deviation = min(max((len(pairs) * deviation + 20 * _USUAL_DEVIATION) / (len(pairs) + 20), 0.1), 0.4)

    def by_length(self, source: Floats, target: Floats) -> Floats:
        """For lengths in characters, in arrays that broadcast."""
        ratios, deviation = _log_ratios(source, target) - self._ratio, self._deviation * _spread(source)
        deviation = np.minimum(deviation, _NEIGHBOUR_DEVIATION)
        odds = _NEIGHBOUR_DEVIATION / deviation * np.exp(ratios**2 / 2 * (_NEIGHBOUR_DEVIATION**-2 - deviation**-2))
        scores: Floats = np.log((1 - _OUTLIERS) * odds + _OUTLIERS)
        return scores

    def scores(self, texts: Sequence[Sequence[str]], runs: Sequence[Sequence[Run]]) -> Floats:
        """A row for each source run and a column for each target run. Both arguments have the source side first."""
        stems = [[_stems(text) for text in side] for side in texts]
        names = [[{anyascii(name).upper() for name in _NAME.findall(text)} for text in side] for side in texts]
        seen = set[str]().union(*stems[0]), set[str]().union(*stems[1])
        words = [pair for pair in self._word_pairs if pair.source in seen[0] or pair.target in seen[1]]
        lengths = [_sums(np.array([*map(len, texts[side])]), runs[side]).clip(1) for side in (0, 1)]
        by_words = _by_words(words, stems, runs) + _by_words(_name_pairs(*names), names, runs)
        return self.by_length(lengths[0][:, None], lengths[1]) + _WORD_WEIGHT * by_words

    @cached_property
    def _word_pairs(self) -> list[_WordPair]:
        """The words that are each other's best match by the Dice coefficient."""
        sample = self._pairs[:: len(self._pairs) // _SAMPLE + 1]
        numbers: list[dict[str, int]] = [{}, {}]
        source, target = (
            [[ids.setdefault(stem, len(ids)) for stem in sorted(_stems(pair[side])[:100])] for pair in sample]
            for side, ids in enumerate(numbers)
        )
        width = len(numbers[1]) + 1
        keys = [
            np.add.outer(np.array(s, int) * width, np.array(t, int)).ravel()
            for s, t in zip(source, target, strict=True)
        ]
        pairs, shared = np.unique(np.concatenate(keys), return_counts=True)
        (ones, others), shared = np.divmod(pairs[shared >= _MIN_SHARED], width), shared[shared >= _MIN_SHARED]
        counts = [np.bincount(np.fromiter(chain(*side), int))[ids] for side, ids in ((source, ones), (target, others))]
        dice = 2 * shared / (counts[0] + counts[1])
        dice[(dice < _MIN_DICE) | (shared * len(sample) < 2 * counts[0] * counts[1])] = 0
        stems, found, taken = [list(ids) for ids in numbers], [], set()
        for at in np.argsort(-dice, kind="stable")[: np.count_nonzero(dice)].tolist():
            one, other, totals = stems[0][ones[at]], stems[1][others[at]], (counts[0][at], counts[1][at])
            if (0, one) not in taken and (1, other) not in taken:
                taken |= {(0, one), (1, other)}
                given = (shared[at] / (total + 2) for total in totals)
                found.append(_WordPair(one, other, *given, *(total / len(sample) for total in totals)))
        return found


def _log_ratios(source: Floats, target: Floats) -> Floats:
    """Padded, since one word may say what takes four in the other language."""
    return np.log((target + 10) / (source + 10))


def _spread(lengths: Floats) -> Floats:
    """The ratio of lengths varies more in short verses."""
    return np.sqrt(0.5 + 50 / lengths)


def _stems(text: str) -> list[str]:
    return list(dict.fromkeys(_STEM.findall(text.lower())))


def _name_pairs(source: Sequence[set[str]], target: Sequence[set[str]]) -> list[_WordPair]:
    ones, others = (sorted(set[str]().union(*side)) for side in (source, target))
    if not (ones and others):
        return []
    alike = cdist(ones, others, scorer=Indel.normalized_similarity)
    return [
        _WordPair(ones[row], others[column], _NAME_RECALL, _NAME_RECALL)
        for row, column in enumerate(alike.argmax(1))
        if alike[row, column] >= _MIN_SPELLING and alike[:, column].argmax() == row
    ]


def _by_words(
    pairs: Sequence[_WordPair], words: Sequence[Sequence[Collection[str]]], runs: Sequence[Sequence[Run]]
) -> Floats:
    """A pair of words counts for two runs if both have theirs, and against them if only one has."""
    given = np.array([pair[2:4] for pair in pairs]).reshape(-1, 2).T
    held, shares = [], []
    for side in (0, 1):
        columns = {str(pair[side]): column for column, pair in enumerate(pairs)}
        present = np.zeros((len(words[side]), len(pairs)))
        for row, verse in enumerate(words[side]):
            present[row, [columns[word] for word in verse if word in columns]] = 1
        held.append(np.minimum(_sums(present, runs[side]), 1))
        # A word that is common in this passage says little here, however rare it is elsewhere.
        local = (present.sum(0) + 0.5) / (len(present) + 20)
        shares.append(np.maximum(local, np.array([pair[4 + side] for pair in pairs], float)))
    both = np.maximum(np.log(given[0] * given[1] / (shares[0] * shares[1])) / 2, 0)
    only_source, only_target = (np.minimum(np.log((1 - given[s]) / (1.01 - shares[1 - s])), 0) / 2 for s in (0, 1))
    scores: Floats = (held[0] * (both - only_source - only_target)) @ held[1].T
    scores += (held[0] @ only_source)[:, None] + held[1] @ only_target
    return scores


def _sums(rows: Floats, runs: Sequence[Run]) -> Floats:
    totals = np.concatenate([np.zeros((1, *rows.shape[1:])), rows.cumsum(0)])
    starts, stops = np.array(runs).T
    sums: Floats = totals[stops] - totals[starts]
    return sums
