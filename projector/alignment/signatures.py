"""Agreement of signatures: how often a source name and a target phrase are in the same verses."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ner.crf.hashing import Hashes, chain, scramble
from projector.alignment.batches import Batch, PaddedTokens, map_batches, previous_values
from projector.alignment.counts import HashCounts
from projector.arrays import Arrays, Floats

#: In tokens.
LONGEST_PHRASE = 4


@dataclass(frozen=True)
class Signatures:
    """Counts of verses. What occurs in one verse only is left out, so that a verse is never evidence for itself."""

    names: HashCounts = field(default_factory=HashCounts)
    phrases: HashCounts = field(default_factory=HashCounts)
    together: HashCounts = field(default_factory=HashCounts)
    #: Occurrences of target words that do not open a sentence, and of those with a capital.
    inner: HashCounts = field(default_factory=HashCounts)
    capitals: HashCounts = field(default_factory=HashCounts)

    @classmethod
    def learn(cls, batches: Iterable[Batch]) -> "Signatures":
        counted = list(map_batches(_occurrences, batches))
        names, phrases, together, inner, capitals = ([keys[kind] for keys in counted] for kind in range(5))
        repeated = partial(HashCounts.of, least=2)
        return cls(
            repeated(names), repeated(phrases), repeated(together), HashCounts.of(inner), HashCounts.of(capitals)
        )

    def shared(self, names: Hashes, phrases: Hashes) -> Floats:
        """How many verses each name shares with its phrase."""
        return self.together[_pair(names, phrases)]

    def agreement(self, names: Hashes, phrases: Hashes) -> tuple[Floats, Floats]:
        """The share of the name's other verses that have the phrase, and of the phrase's that have the name."""
        others = np.maximum(self.shared(names, phrases) - 1, 0)
        of_phrase = np.zeros_like(others)
        of_phrase[others > 0] = others[others > 0] / np.maximum(self.phrases[phrases[others > 0]], 1)
        return np.divide(others, np.maximum(self.names[names], 1), dtype=np.float32), of_phrase

    def cohesion(self, target: PaddedTokens) -> tuple[Floats, Floats]:
        """(B, J) each: the share of a token's other verses in which it has the same word before it, and after it."""
        counts = self.phrases[target.phrases(2)]
        alone, with_next = np.maximum(counts[:, :, 0], 1), np.maximum(counts[:, :, 1] - 1, 0)
        return np.divide(previous_values(with_next, 0), alone), np.divide(with_next, alone)

    def arrays(self) -> Arrays:
        return {key: part for name, counts in vars(self).items() for key, part in counts.arrays(name).items()}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Signatures":
        return cls(*(HashCounts.from_arrays(arrays, name) for name in cls.__dataclass_fields__))


def _occurrences(batch: Batch) -> tuple[Hashes, ...]:
    """The keys that a batch adds to each of the counts of `Signatures`."""
    target = batch.target
    keys = target.phrases(LONGEST_PHRASE)
    fits = np.arange(keys.shape[1])[:, None] + np.arange(LONGEST_PHRASE) < target.lengths[:, None, None]
    keys = np.sort((keys * fits).reshape(len(keys), -1), axis=1)
    first = np.diff(keys, axis=1, prepend=np.uint64(0)) != 0
    _, distinct = np.unique(chain(batch.names, batch.verse.astype(np.uint64)), return_index=True)
    name, verse = batch.names[distinct], batch.verse[distinct]
    together = _pair(name[:, None], keys[verse])[first[verse]]
    words = target.attributes["key"]
    return name, keys[first], together, words[target.mask & ~target.starts_sentence], words[target.capitals]


def _pair(names: Hashes, phrases: Hashes) -> Hashes:
    """Both are chains themselves, so unscrambled the name could swap places with the phrase's first word."""
    return chain(scramble(names), phrases)
